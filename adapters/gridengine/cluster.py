"""Reads what qhost, qconf and qstat say of the cluster: its hosts, queues and access lists."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from adapters.gridengine.output import Element, document, number, objects, seconds
from adapters.hardware import architecture, operating_system
from schemas.machines import Attributes, MachineInfo, QueueInfo

_UNLIMITED = float("inf")
# The letters of a queue instance that takes no jobs. One that is merely loaded (a, A, S) still counts.
_OUT_OF_SERVICE = {"u": "unreachable", "E": "error", "co": "misconfigured", "dD": "disabled", "sC": "suspended"}


class Queue(NamedTuple):
    """A queue's settings. Where its hosts differ, those of the most generous."""

    name: str
    wallclock: float = _UNLIMITED
    cpu: float = _UNLIMITED
    allowed: tuple[str, ...] = ()
    """Access lists. With none, everybody is allowed."""
    denied: tuple[str, ...] = ()
    environments: tuple[str, ...] = ()


def parse_queues(output: str) -> dict[str, Queue]:
    return {queue["qname"]: _queue(queue) for queue in objects(output, "qname")}


def _queue(settings: Mapping[str, str]) -> Queue:
    def values(key: str) -> list[str]:
        """The default, then each `[host=value]`."""
        text = settings.get(key, "NONE")
        return [text.partition("[")[0].strip(", "), *re.findall(r"\[[^]=]*=([^]]*)]", text)]

    def most(key: str) -> float:
        return max(map(seconds, values(key)))

    def lists(key: str) -> list[set[str]]:
        return [set(names(value)) for value in values(key)]

    allowed = lists("user_lists")
    return Queue(
        settings["qname"],
        min(most("h_rt"), most("s_rt")),
        most("h_cpu"),
        tuple(sorted(set.union(*allowed))) if all(allowed) else (),
        tuple(sorted(set.intersection(*lists("xuser_lists")))),
        tuple(sorted(set.union(*lists("pe_list")))),
    )


def names(text: str) -> list[str]:
    return [name for name in text.replace(",", " ").split() if name != "NONE"]


def parse_access_lists(output: str) -> dict[str, set[str]]:
    """The members of each: accounts, and groups with an `@` in front."""
    return {found["name"]: set(names(found.get("entries", ""))) for found in objects(output, "name")}


def queue_infos(summary: str, queues: Mapping[str, Queue]) -> list[QueueInfo]:
    """With the output of `qstat -xml -g c`. No queue is the default: a job goes to any that fits."""
    rows = {row.findtext("name"): row for row in document(summary, "job_info").iter("cluster_queue_summary")}
    infos = []
    for name, queue in sorted(queues.items()):
        counts = {field.tag: int(number(field.text) or 0) for field in rows.get(name, ())}
        attributes: Attributes = {
            "default": False,
            "state": "up" if counts.get("total", 0) > counts.get("manual_intervention", 0) else "down",
            "slots": counts.get("total", 0),
            "usedSlots": counts.get("used", 0),
            "parallelEnvironments": list(queue.environments),
        }
        if queue.wallclock < _UNLIMITED:
            attributes["maxWallclockTime"] = int(queue.wallclock)
        if queue.allowed:
            attributes["accessLists"] = list(queue.allowed)
        infos.append(QueueInfo(name=name, attributes=attributes))
    return infos


def parse_machines(output: str, host_groups: Mapping[str, Collection[str]]) -> list[MachineInfo]:
    """From `qhost -xml -q -F`."""
    hosts = ((host.get("name", ""), host) for host in document(output, "qhost").iter("host"))
    return [
        _machine(name, host, [group for group, members in host_groups.items() if name in members])
        for name, host in hosts
        if name != "global"
    ]


def _machine(name: str, host: Element, groups: list[str]) -> MachineInfo:
    # The resources come last, and have more digits than the summary.
    values = {value.get("name"): value.text or "" for value in host.iterchildren("hostvalue", "resourcevalue")}
    own = [value for value in host.iterchildren("resourcevalue") if value.get("dominance") in ("hf", "hc")]
    fixed = {value.get("name", ""): value.text or "" for value in own if value.get("dominance") == "hf"}
    consumable = {value.get("name", "") for value in own} - fixed.keys()
    queues = {queue.get("name", ""): _values(queue) for queue in host.iterchildren("queue")}

    def count(key: str) -> int:
        return int(number(values.get(key)) or 0)

    def over_queues(key: str) -> int:
        return sum(int(number(queue.get(key)) or 0) for queue in queues.values())

    slots, used = over_queues("slots"), over_queues("slots_used")
    state = _state([queue.get("state_string", "") for queue in queues.values()])
    system, _, cpu = values.get("arch_string", "").partition("-")
    resources = {key: text if (amount := number(text)) is None else amount for key, text in fixed.items()}
    attributes: Attributes = {
        **resources,
        "slots": min(slots, count("slots") + used) if "slots" in consumable else slots,  # It shows what is left.
        "usedSlots": used,
        "queues": sorted(queues),
        "hostGroups": groups,
        "features": sorted({key for key, value in resources.items() if value} | consumable - {"slots"}),
        "state": state or ("allocated" if used else "idle"),
    }
    if count("mem_total"):
        attributes["usedMemory"] = count("mem_used") // 1024
    return MachineInfo(
        name=name,
        available=not state,
        sockets=count("m_socket") or 1,
        cores_per_socket=count("m_core") // (count("m_socket") or 1) or 1,
        threads_per_core=count("m_thread") // (count("m_core") or 1) or 1,
        load=number(values.get("load_short")),  # load_avg is over five minutes.
        phys_memory=count("mem_total") // 1024 or None,
        virt_memory=(count("mem_total") + count("swap_total")) // 1024 or None,
        machine_os=operating_system(system.removeprefix("u").rstrip("0123456789")) if system else None,
        machine_arch=architecture(cpu) if cpu else None,
        attributes=attributes,
    )


def _values(queue: Element) -> dict[str | None, str]:
    return {value.get("name"): value.text or "" for value in queue}


def _state(queue_states: Sequence[str]) -> str | None:
    """Why a host takes no jobs, if none of its queues does."""
    causes = [
        next((word for letters, word in _OUT_OF_SERVICE.items() if set(letters) & set(state)), None)
        for state in queue_states
    ]
    if not causes:
        return "no_queue"
    return causes[0] if all(causes) else None
