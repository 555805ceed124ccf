"""Slurm's reservations, of cores. Only an operator may make and remove them."""

import math
import re
import time
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from adapters.accounts import Account
from adapters.contract import Adapter
from adapters.reservations import Booking, Reserved, Reserving, Unavailable
from adapters.runner import Overrides
from adapters.slurm.nodes import Release, expand_hosts, parse_objects, release_of, split_list
from schemas.errors import InvalidArgument, TryLater
from schemas.machines import MachineInfo

# The options of a job that mean something for a reservation, by their names there.
_OPTIONS = {"partition": "PartitionName", "constraint": "Features", "licenses": "Licenses"}
_TAKEN = re.compile(r"nodes are busy|overlaps with another|not available|unavailable")
_SPREADS_CORES_ITSELF = (23, 11)
_RUNNING = ["squeue", "--all", "--noheader", "--states=R,S,ST,CG,CF", "--format=%N %C %e %v"]


class Use(NamedTuple):
    """Slots that are taken until some time. Slurm does not say how they are spread over the hosts."""

    hosts: Sequence[str]
    slots: int
    end: float


class SlurmReservations(Adapter, Reserving):
    @abstractmethod
    async def ask(self, argv: Sequence[str], account: Account | None = None, env: Overrides | None = None) -> str: ...

    def why_no_reservations(self) -> str | None:
        if self.context.operator_account or self.context.operator:
            return None
        return "Slurm lets only operators reserve. Ask the site to set operator_account."

    async def reservations(self) -> list[Reserved]:
        return parse_reservations(await self.ask(["scontrol", "--oneliner", "show", "reservation"]))

    async def job_ends(self) -> list[float]:
        return [job.end for job in parse_running(await self.ask(_RUNNING))]

    async def reserve(self, booking: Booking) -> None:
        refusal = "The machines that would do have too few free slots."
        for place in await self._places(booking):
            try:
                await self.ask([*create_argv(booking), *place], env={"TZ": "UTC"})
                return
            except InvalidArgument as error:
                if not _TAKEN.search(error.detail):
                    raise
                refusal = error.detail.partition(" Note, ")[0]
        raise Unavailable(refusal)

    async def _places(self, booking: Booking) -> Iterable[tuple[str, ...]]:
        """Slurm picks among all hosts of a partition, or takes exactly those given, but never a subset."""
        machines = await self.machines()
        if booking.hosts is None:
            threads = min((machine.threads_per_core for machine in machines), default=1)
            return [(f"CoreCnt={math.ceil(booking.slots / threads)}",)]
        start = booking.start or time.time()
        uses = parse_running(await self.ask(_RUNNING)) + [
            Use([host for host, _ in other.machines], other.slots or 0, other.end)
            for other in await self.reservations()
            if other.start < booking.end
        ]
        uses = [use for use in uses if use.end > start]
        named, allowed = dict(booking.native_options).get("partition"), set(booking.hosts)
        partitions = [queue.name for queue in await self.queues() if queue.attributes.get("default")]
        machines = [machine for machine in machines if machine.name in allowed and machine.available]
        # Jobs go to the default partition unless they name another, so its hosts are tried first.
        usual = [machine for machine in machines if _in_partition(machine, [named] if named else partitions)]
        choices = [usual] if named else [usual, machines]
        release = release_of((await self.describe()).version)
        return dict.fromkeys(
            place_words(cores, release) for choice in choices for cores in placements(booking.slots, choice, uses)
        )

    async def unreserve(self, account: Account, native_id: str) -> None:
        try:
            await self.ask(["scontrol", "delete", f"ReservationName={native_id}"])
        except InvalidArgument as error:
            if "in use" in error.detail:  # By jobs that were submitted elsewhere.
                with suppress(InvalidArgument):
                    await self.ask(["scancel", f"--reservation={native_id}"])
                raise TryLater("Its jobs have yet to end.") from None
            if "reservation is invalid" not in error.detail:
                raise


def create_argv(booking: Booking) -> list[str]:
    """Times are in UTC."""

    def spell(instant: int) -> str:
        return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(instant))

    argv = ["scontrol", "create", "reservation", f"ReservationName={booking.tag}", f"Users={','.join(booking.users)}"]
    argv += [f"StartTime={spell(booking.start) if booking.start else 'now'}", f"EndTime={spell(booking.end)}"]
    for key, value in booking.native_options:
        if key not in _OPTIONS:
            raise InvalidArgument(
                f"Slurm cannot reserve by the jobCategory's option {key!r}. Choose machines with requirements instead."
            )
        argv.append(f"{_OPTIONS[key]}={value}")
    return argv


def placements(slots: int, machines: Sequence[MachineInfo], uses: Sequence[Use]) -> Iterator[dict[str, int]]:
    """Cores on as few hosts as possible: first those that are surely free, and then those that may be."""
    for surely in (True, False):
        taken: Counter[str] = Counter()
        for use in uses:
            others = len(use.hosts) - 1
            taken.update(dict.fromkeys(use.hosts, use.slots - others if surely else use.slots // (others + 1)))
        free = {machine.name: _slots(machine) - taken[machine.name] for machine in machines}
        cores, missing = {}, slots
        for machine in sorted(machines, key=lambda machine: -free[machine.name]):
            threads = machine.threads_per_core
            if (count := min(math.ceil(missing / threads), free[machine.name] // threads)) > 0:
                cores[machine.name] = count
                missing -= count * threads
        if missing <= 0:
            yield {machine.name: cores[machine.name] for machine in machines if machine.name in cores}  # Slurm's order.


def place_words(cores: Mapping[str, int], release: Release) -> tuple[str, ...]:
    counts = [sum(cores.values())] if release >= _SPREADS_CORES_ITSELF else cores.values()
    return f"Nodes={','.join(cores)}", f"CoreCnt={','.join(map(str, counts))}"


def _slots(machine: MachineInfo) -> int:
    slots = machine.attributes.get("slots")
    return slots if isinstance(slots, int) else 0


def _in_partition(machine: MachineInfo, partitions: Sequence[str]) -> bool:
    own = machine.attributes.get("queues")
    return isinstance(own, list) and not set(own).isdisjoint(partitions)


def parse_running(output: str) -> list[Use]:
    """The jobs that run outside reservations."""
    rows = (line.split() for line in output.splitlines())
    return [
        Use(expand_hosts(row[0]), int(row[1]), float(row[2]) if row[2].isdigit() else math.inf)
        for row in rows
        if len(row) == 4 and row[1].isdigit() and row[3] == "(null)"
    ]


def parse_reservations(output: str) -> list[Reserved]:
    found = []
    for fields in parse_objects(output, "ReservationName"):
        name, hosts = fields["ReservationName"], expand_hosts(fields.get("Nodes", ""))
        cpus = re.search(r"\bcpu=([0-9]+)", fields.get("TRES", ""))
        slots = int(cpus[1]) if cpus else None
        machines = tuple((host, slots if len(hosts) == 1 else None) for host in hosts)
        start, end = float(fields["StartTime"]), float(fields["EndTime"])
        found.append(Reserved(name, name, start, end, tuple(split_list(fields.get("Users"))), slots, machines))
    return found
