"""What the gateway offers: DRMSs, machines and queues."""

import click

from app.cli.client import gateway
from app.cli.failures import Json
from app.cli.options import json_option, on_drms
from app.cli.output import Columns, print_fields, print_json, print_list
from app.cli.places import Place
from app.cli.quantities import spell_instant, spell_kib, spell_span

_QUEUE_FACTS = ("default", "maxWallclockTime", "waitingJobs")


def _scheduler(drms: Json) -> str:
    version = drms.get("version")
    return f"{drms['drmsName']} {version['major']}.{version['minor']}" if version else str(drms["drmsName"])


_DRMS_COLUMNS: Columns = {
    "NAME": lambda drms: drms["name"],
    "SCHEDULER": _scheduler,
    "STATE": lambda drms: "down" if not drms["health"]["available"] else "up" if drms["accepting"] else "closed",
    "CATEGORIES": lambda drms: drms["jobCategories"],
    "APPLICATIONS": lambda drms: [f"{app['name']} {app.get('version', '')}".strip() for app in drms["applications"]],
    "REMARK": lambda drms: drms["health"].get("detail"),
}
_MACHINE_COLUMNS: Columns = {
    "NAME": lambda machine: machine["name"],
    "STATE": lambda machine: "up" if machine["available"] else "down",
    "CORES": lambda machine: machine["sockets"] * machine["coresPerSocket"],
    "SLOTS": lambda machine: machine["attributes"].get("slots"),
    "LOAD": lambda machine: f"{machine['load']:.2f}" if "load" in machine else None,
    "MEMORY": lambda machine: spell_kib(machine.get("physMemory")),
    "ARCH": lambda machine: machine.get("machineArch"),
    "GPUS": lambda machine: machine["attributes"].get("gpus") or None,
    "QUEUES": lambda machine: machine["attributes"].get("queues"),
    "FEATURES": lambda machine: machine["attributes"].get("features"),
}
_QUEUE_COLUMNS: Columns = {
    "NAME": lambda queue: queue["name"],
    "DEFAULT": lambda queue: queue["attributes"].get("default"),
    "TIME LIMIT": lambda queue: spell_span(queue["attributes"].get("maxWallclockTime")),
    "WAITING": lambda queue: queue["attributes"].get("waitingJobs"),
    "MORE": lambda queue: {name: fact for name, fact in queue["attributes"].items() if name not in _QUEUE_FACTS},
}


@click.command()
@json_option
def drms(as_json: bool) -> None:
    """List the batch systems. The first is the default."""
    print_list(gateway().get("/v1/drms")["items"], _DRMS_COLUMNS, as_json, "No batch systems.")


@click.command()
@click.argument("names", nargs=-1)
@on_drms
@json_option
def machines(place: Place, names: list[str], as_json: bool) -> None:
    """List a batch system's machines."""
    found = gateway().get(f"{place.drms}/machines", name=names)["items"]
    print_list(found, _MACHINE_COLUMNS, as_json, "No machines.")


@click.command()
@click.argument("names", nargs=-1)
@on_drms
@json_option
def queues(place: Place, names: list[str], as_json: bool) -> None:
    """List the queues that you may use."""
    print_list(gateway().get(f"{place.drms}/queues", name=names)["items"], _QUEUE_COLUMNS, as_json, "No queues.")


@click.command()
@json_option
def whoami(as_json: bool) -> None:
    """Show the gateway, and who it takes you for."""
    me = gateway().get("/v1/me")
    if as_json:
        print_json(me)
        return
    print_fields(
        {
            "Gateway": gateway().url,
            "User": me["user"],
            "Account": me.get("account") or f"none. {me['explanation']}",
            "Scopes": me["scopes"],
            "Token expires": spell_instant(me["expiresAt"]),
        }
    )
