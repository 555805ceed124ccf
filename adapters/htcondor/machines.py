"""Reads what condor_status says of machines. It has an ad for each slot."""

from collections import defaultdict
from collections.abc import Sequence

from adapters.hardware import architecture, operating_system
from adapters.htcondor.ads import Ad, number, parse_ads, text
from schemas.machines import MachineInfo, Version

ATTRIBUTES = (
    "Machine,State,Offline,Cpus,TotalCpus,TotalGPUs,TotalMemory,TotalVirtualMemory,TotalLoadAvg,"
    "Arch,OpSys,OpSysAndVer,UtsnameRelease,Microarch,HasDocker,HasSingularity"
)
_BUSY = ("Claimed", "Preempting")
_OPEN = ("Unclaimed", "Matched", "Backfill", *_BUSY)


def parse_machines(output: str) -> list[MachineInfo]:
    slots = defaultdict(list)
    for ad in parse_ads(output):
        if name := text(ad, "Machine"):
            slots[name].append(ad)
    return [_machine(name, slots[name]) for name in sorted(slots)]


def _machine(name: str, slots: Sequence[Ad]) -> MachineInfo:
    ad = slots[0]
    cpus = number(ad, "TotalCpus") or 0
    used = sum(number(slot, "Cpus") or 0 for slot in slots if slot.get("State") in _BUSY)
    states = {"Offline" if slot.get("Offline") is True else text(slot, "State") or "Unknown" for slot in slots}
    closed = sorted(states.difference(_OPEN))
    available = "Drained" not in states and len(closed) < len(states)
    system, release, arch, load = (
        text(ad, "OpSys"),
        text(ad, "UtsnameRelease"),
        text(ad, "Arch"),
        ad.get("TotalLoadAvg"),
    )
    features = [text(ad, "OpSysAndVer"), text(ad, "Microarch")]
    features += [tool.lower() for tool in ("Docker", "Singularity") if ad.get(f"Has{tool}") is True]
    return MachineInfo(
        name=name,
        available=available,
        cores_per_socket=cpus or 1,
        load=load if isinstance(load, int | float) else None,
        phys_memory=(number(ad, "TotalMemory") or 0) * 1024 or None,
        virt_memory=number(ad, "TotalVirtualMemory"),
        machine_os=operating_system(system) if system else None,
        machine_os_version=Version.parse(release) if release else None,
        machine_arch=architecture(arch) if arch else None,
        attributes={
            "slots": cpus,
            "usedSlots": used,
            "queues": [],
            "features": [feature for feature in features if feature],
            "gpus": number(ad, "TotalGPUs") or 0,
            "state": _occupancy(used, cpus) if available else closed[0].lower(),
        },
    )


def _occupancy(used: int, cpus: int) -> str:
    return "idle" if not used else "mixed" if used < cpus else "allocated"
