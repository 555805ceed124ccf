"""Finds adapters by name: ours, and those that other packages register."""

from importlib.metadata import entry_points
from pkgutil import resolve_name

from adapters.contract import Adapter

ENTRY_POINT_GROUP = "batchgate.adapters"
BUILT_IN = {
    "local": "adapters.local.adapter:LocalAdapter",
    "slurm": "adapters.slurm.adapter:SlurmAdapter",
    "gridengine": "adapters.gridengine.adapter:GridEngineAdapter",
    "htcondor": "adapters.htcondor.adapter:HTCondorAdapter",
}


def adapter_class(name: str) -> type[Adapter]:
    known = {entry.name: entry.value for entry in entry_points(group=ENTRY_POINT_GROUP)} | BUILT_IN
    if name not in known:
        raise ValueError(f"there is no adapter {name!r}: choose one of {', '.join(sorted(known))}")
    found: type[Adapter] = resolve_name(known[name])
    return found
