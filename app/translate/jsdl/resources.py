"""Resources other than CPUs: hosts, platforms, memory and time."""

import json

from app.translate.jsdl.draft import Draft
from app.translate.jsdl.platforms import ANY_SYSTEM, PROCESSOR_BY_NAME, SYSTEM_BY_NAME
from app.translate.jsdl.ranges import divide_up, read_amount
from app.translate.jsdl.reader import NAME, Reader
from app.translate.jsdl.report import quoted
from app.translate.jsdl.tree import Node
from schemas.machines import Version
from schemas.template import Limit

_UNSUPPORTED = {
    "IndividualCPUSpeed": "The speed of CPUs",
    "IndividualNetworkBandwidth": "Network bandwidth",
    "IndividualDiskSpace": "Free disk space",
    "TotalDiskSpace": "Free disk space",
}


def read_resources(reader: Reader, resources: Node, draft: Draft) -> None:
    """`draft` must already have its host count."""
    hosts = reader.one(resources, "CandidateHosts")
    names = [reader.checked(host, NAME) for host in reader.all(hosts, "HostName")]
    draft.put("candidate_machines", list(filter(None, names)) or None, hosts)
    draft.put("exclusive", reader.flag(reader.one(resources, "ExclusiveExecution")))
    _read_system(reader, reader.one(resources, "OperatingSystem"), draft)
    _read_processor(reader, reader.one(resources, "CPUArchitecture"), draft)
    _read_amounts(reader, resources, draft)
    for name, what in _UNSUPPORTED.items():
        node = reader.one(resources, name)
        if node and (amount := read_amount(reader, node)) and (amount.least or amount.most):
            reader.refuse(node, f"{what} cannot be promised.")


def _read_system(reader: Reader, system: Node | None, draft: Draft) -> None:
    if system is None:
        return
    reader.skip(system, "Description")
    kind = reader.one(system, "OperatingSystemType") or system
    node = reader.one(kind, "OperatingSystemName") or kind
    if (name := reader.word(node)) and name.lower() not in ANY_SYSTEM:
        draft.put("machine_os", SYSTEM_BY_NAME.get(name.lower()))
        if name.lower() not in SYSTEM_BY_NAME:
            cause = f"{quoted(name)} is none of JSDL's operating systems, such as LINUX."
            reader.report.waivable(node, cause, "OperatingSystem")
    if text := reader.checked(reader.one(system, "OperatingSystemVersion"), NAME):
        draft.put("requirements", _requirement(Version.parse(text.strip())))


def _requirement(version: Version) -> str:
    """CEL for a version and all below it: 5.14 admits 5.14.0, and not 5.140."""
    major, minor = (json.dumps(part, ensure_ascii=False) for part in (version.major, f"{version.minor}."))
    same_major = f"machineOSVersion.major == {major}"
    return f'{same_major} && (machineOSVersion.minor + ".").startsWith({minor})' if version.minor else same_major


def _read_processor(reader: Reader, processor: Node | None, draft: Draft) -> None:
    node = reader.one(processor, "CPUArchitectureName") or processor
    if node and (name := reader.word(node)):
        draft.put("machine_arch", PROCESSOR_BY_NAME.get(name.lower()))
        if name.lower() not in PROCESSOR_BY_NAME:
            cause = f"{quoted(name)} is none of JSDL's processors, such as x86_64."
            reader.report.waivable(node, cause, "CPUArchitecture")


def _read_amounts(reader: Reader, resources: Node, draft: Draft) -> None:
    hosts = draft.fields.get("nodes", 1)
    for name, sharers in (("IndividualPhysicalMemory", 1), ("TotalPhysicalMemory", hosts)):
        node = reader.one(resources, name)
        # With only an upper bound, that is what the writer wants to be given.
        if (amount := read_amount(reader, node)) and (wanted := amount.least or amount.most):
            each = divide_up(wanted, 1024 * sharers)
            draft.put("min_phys_memory", max(each, draft.fields.get("min_phys_memory", 0)), node)
    for name, limit, factor, unit in (
        ("IndividualVirtualMemory", Limit.VIRTUAL_MEMORY, 1, 1024),
        ("TotalVirtualMemory", Limit.VIRTUAL_MEMORY, 1, 1024 * hosts),
        ("IndividualCPUTime", Limit.CPU_TIME, hosts, 1),
        ("TotalCPUTime", Limit.CPU_TIME, 1, 1),
        # Genesis II's extension.
        ("WallclockTime", Limit.WALLCLOCK_TIME, 1, 1),
    ):
        node = reader.one(resources, name, vendors=limit is Limit.WALLCLOCK_TIME)
        if (amount := read_amount(reader, node)) and amount.most:
            draft.limit(limit, divide_up(amount.most * factor, unit), node)
        elif node and amount and amount.least:
            reader.report.warn(node, f"{name} has no upper bound, so it sets no limit and the site's applies.")
