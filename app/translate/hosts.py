"""Which machines will do for a job."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from schemas.errors import InvalidArgument
from schemas.machines import MachineInfo
from schemas.template import Component


class Survey(NamedTuple):
    machines: Sequence[MachineInfo]
    meeting: Mapping[str, frozenset[str]]
    """For each expression in `requirements`, the names of the machines that meet it."""


def filters_hosts(part: Component) -> bool:
    return bool(part.candidate_machines or part.machine_os or part.machine_arch or part.requirements)


def suitable_hosts(part: Component, queue: str | None, survey: Survey) -> list[str]:
    """Raises, naming the demand, if too few are left. A machine that is down today still counts."""
    machines = survey.machines
    meeting = survey.meeting[part.requirements] if part.requirements else frozenset()
    known = {machine.name for machine in machines}
    if unknown := [name for name in part.candidate_machines or () if name not in known]:
        examples = ", ".join(sorted(known)[:10])
        raise InvalidArgument(f"candidateMachines names {unknown[0]!r}, which is not here. There are {examples}.")
    candidates = set(part.candidate_machines or ())
    memory = part.min_phys_memory or 0
    tests: list[tuple[str, object, Callable[[MachineInfo], bool]]] = [
        ("candidateMachines", candidates, lambda machine: machine.name in candidates),
        ("machineOS", part.machine_os, lambda machine: machine.machine_os == part.machine_os),
        ("machineArch", part.machine_arch, lambda machine: machine.machine_arch == part.machine_arch),
        ("minPhysMemory", memory, lambda machine: (machine.phys_memory or memory) >= memory),
        ("requirements", part.requirements, lambda machine: machine.name in meeting),
        ("queueName", queue, lambda machine: serves(machine, queue)),
    ]
    demands = []
    for name, asked, test in tests:
        if asked:
            machines = list(filter(test, machines))
            demands.append(name)
            if not machines:
                raise InvalidArgument(
                    f"No machine can meet the {' and '.join(demands)} given. The list of machines shows what there is."
                )
    if (part.nodes or 1) > len(machines):
        raise InvalidArgument(f"nodes is {part.nodes}, but only {len(machines)} machines will do. Ask for fewer.")
    return [machine.name for machine in machines]


def serves(machine: MachineInfo, queue: str | None) -> bool:
    queues = machine.attributes.get("queues")
    return not isinstance(queues, list) or queue in queues
