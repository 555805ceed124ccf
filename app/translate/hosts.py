"""Which machines will do for a job."""

from collections.abc import Callable, Sequence

from schemas.errors import InvalidArgument
from schemas.machines import MachineInfo
from schemas.template import Component


def filters_hosts(part: Component) -> bool:
    return bool(part.candidate_machines or part.machine_os or part.machine_arch or part.requirements)


def suitable_hosts(part: Component, queue: str | None, machines: Sequence[MachineInfo]) -> list[str]:
    """Raises, naming the demand, if too few are left. A machine that is down today still counts."""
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
        ("queueName", queue, lambda machine: _serves(machine, queue)),
    ]
    demands = []
    for name, asked, test in tests:
        if asked:
            machines = list(filter(test, machines))
            demands.append(name)
            if not machines:
                raise InvalidArgument(
                    f"No machine can meet the job's {' and '.join(demands)}. The list of machines shows what there is."
                )
    if (part.nodes or 1) > len(machines):
        raise InvalidArgument(f"nodes is {part.nodes}, but only {len(machines)} machines will do. Ask for fewer.")
    return [machine.name for machine in machines]


def _serves(machine: MachineInfo, queue: str | None) -> bool:
    queues = machine.attributes.get("queues")
    return not isinstance(queues, list) or queue in queues
