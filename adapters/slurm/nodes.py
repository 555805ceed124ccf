"""Reads what scontrol says of the cluster: its settings, nodes and partitions."""

import itertools
import re

from adapters.hardware import architecture, operating_system
from schemas.machines import Attributes, MachineInfo, QueueInfo, Version

Release = tuple[int, ...]
"""Its year and month."""

_PAIR = re.compile(r"(?:^| )([A-Z][A-Za-z_:/]*)=")
_UNAVAILABLE = re.compile(r"DOWN|DRAIN|FAIL|FUTURE|MAINT|NOT_RESPONDING|UNKNOWN|INVAL|\*")
_GPUS = re.compile(r"(?:^|,)gpu(?::[^:,(]*)??:([0-9]+)(?=[,(]|$)")


def expand_hosts(hosts: str) -> list[str]:
    """`n[01-03,7],gpu1` and the like."""
    names: list[str] = []
    for pattern in re.findall(r"(?:\[[^]]*]|[^,[])+", hosts):
        pieces = re.split(r"\[([^]]*)]", pattern)
        choices = [_numbers(piece) if at % 2 else [piece] for at, piece in enumerate(pieces)]
        names += map("".join, itertools.product(*choices))
    return names


def _numbers(ranges: str) -> list[str]:
    numbers: list[str] = []
    for span in ranges.split(","):
        first, _, last = span.partition("-")
        numbers += (str(number).zfill(len(first)) for number in range(int(first), int(last or first) + 1))
    return numbers


def parse_settings(output: str) -> dict[str, str]:
    pairs = (line.partition("=") for line in output.splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def release_of(version: str) -> Release:
    return tuple(map(int, re.findall(r"[0-9]+", version)[:2]))


def parse_objects(output: str, first_key: str) -> list[dict[str, str]]:
    """The lines of `scontrol --oneliner`. Values may hold spaces, and free text comes last."""
    objects = []
    for line in output.splitlines():
        if line.startswith(f"{first_key}="):
            pieces = _PAIR.split(line)
            pairs = list(zip(pieces[1::2], pieces[2::2], strict=True))
            objects.append({key: value.strip() for key, value in reversed(pairs) if value != "(null)"})
    return objects


def split_list(text: str | None) -> list[str]:
    return text.split(",") if text else []


def parse_machines(output: str) -> list[MachineInfo]:
    return [_machine(node) for node in parse_objects(output, "NodeName")]


def _machine(node: dict[str, str]) -> MachineInfo:
    def count(key: str) -> int:
        return int(node[key]) if node.get(key, "").isdigit() else 0

    system, release, *_ = [*node.get("OS", "").split(), "", ""]
    load = node.get("CPULoad", "")
    return MachineInfo(
        name=node["NodeName"],
        available=not _UNAVAILABLE.search(node.get("State", "UNKNOWN")),
        sockets=count("Sockets") or 1,
        cores_per_socket=count("CoresPerSocket") or 1,
        threads_per_core=count("ThreadsPerCore") or 1,
        load=float(load) if load.replace(".", "", 1).isdigit() else None,
        phys_memory=count("RealMemory") * 1024 or None,
        virt_memory=count("RealMemory") * 1024 or None,
        machine_os=operating_system(system) if system else None,
        machine_os_version=Version.parse(release) if release else None,
        machine_arch=architecture(node["Arch"]) if "Arch" in node else None,
        attributes={
            "slots": count("CPUTot"),
            "usedSlots": count("CPUAlloc"),
            "usedMemory": count("AllocMem") * 1024,
            "queues": split_list(node.get("Partitions")),
            "features": split_list(node.get("AvailableFeatures")),
            "gpus": sum(map(int, _GPUS.findall(node.get("Gres", "")))),
            "state": node.get("State", "UNKNOWN").lower(),
        },
    )


def parse_queues(output: str) -> list[QueueInfo]:
    return [_queue(partition) for partition in parse_objects(output, "PartitionName")]


def _queue(partition: dict[str, str]) -> QueueInfo:
    attributes: Attributes = {
        "default": partition.get("Default") == "YES",
        "state": partition.get("State", "").lower(),
    }
    if found := re.fullmatch(r"(?:([0-9]+)-)?([0-9]+):([0-9]+):([0-9]+)", partition.get("MaxTime", "")):
        days, hours, minutes, seconds = (int(part or 0) for part in found.groups())
        attributes["maxWallclockTime"] = ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    for name, key in (("slots", "TotalCPUs"), ("machines", "TotalNodes"), ("maxNodes", "MaxNodes")):
        if partition.get(key, "").isdigit():
            attributes[name] = int(partition[key])
    if partition.get("AllowGroups", "ALL") != "ALL":
        attributes["allowedGroups"] = split_list(partition["AllowGroups"])
    return QueueInfo(name=partition["PartitionName"], attributes=attributes)
