"""What a DRMS has on offer, as JSDL resource descriptions."""

from collections.abc import Sequence

from app.translate.jsdl.writer import exactly, platform
from schemas.jsdl import JsdlResources
from schemas.machines import MachineInfo


def describe_resources(machines: Sequence[MachineInfo]) -> list[JsdlResources]:
    """One description for each kind of machine, which lists the hosts of that kind."""
    kinds: dict[object, list[MachineInfo]] = {}
    for machine in machines:
        platform_key = (machine.machine_os, _version(machine), machine.machine_arch)
        key = (platform_key, _cpus(machine), machine.phys_memory, machine.virt_memory)
        kinds.setdefault(key, []).append(machine)
    return [_describe(alike) for alike in kinds.values()]


def _describe(alike: list[MachineInfo]) -> JsdlResources:
    one = alike[0]
    resources = platform(one.machine_os, one.machine_arch)
    if version := _version(one):
        resources["OperatingSystem"] = (resources["OperatingSystem"] or {}) | {"OperatingSystemVersion": version}
    return JsdlResources.model_validate(
        resources
        | {
            "CandidateHosts": {"HostName": [machine.name for machine in alike]},
            "IndividualCPUCount": exactly(_cpus(one)),
            "IndividualPhysicalMemory": exactly(one.phys_memory * 1024) if one.phys_memory else None,
            "IndividualVirtualMemory": exactly(one.virt_memory * 1024) if one.virt_memory else None,
            "TotalCPUCount": exactly(_cpus(one) * len(alike)),
            "TotalResourceCount": exactly(len(alike)),
        }
    )


def _version(machine: MachineInfo) -> str | None:
    version = machine.machine_os_version
    return f"{version.major}.{version.minor}".rstrip(".") if version else None


def _cpus(machine: MachineInfo) -> int:
    slots = machine.attributes.get("slots")
    return slots if isinstance(slots, int) else machine.sockets * machine.cores_per_socket * machine.threads_per_core
