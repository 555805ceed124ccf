"""Advance reservations: qrsub, qrstat and qrdel."""

import html
import re
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from adapters.accounts import Account
from adapters.contract import Context
from adapters.gridengine import commands, jobs
from adapters.gridengine.client import Client
from adapters.gridengine.cluster import Queue
from adapters.gridengine.output import NO_QUEUE, Element, document, failure, instant, seconds
from adapters.reservations import Booking, Reserved, Reserving, Unavailable
from schemas.errors import DeniedByDrms, DrmCommunication, InvalidArgument

_SHARED_WITH_QSUB = ("l", "q", "pe", "masterq", "ckpt", "A")


class GridEngineReservations(Reserving):
    """Grid Engine kills a reservation's jobs some time before its end, so each is booked that much longer."""

    context: Context
    client: Client
    settings: commands.GridEngineOptions

    async def reserve(self, booking: Booking) -> None:
        margin, queues = await self._margin(), await self.client.queues()
        # Left to itself, it may choose a queue whose time limit would cut the reservation's jobs short.
        roomy = roomy_queues(queues, booking.end - (booking.start or time.time()))
        for choice in (roomy, []) if roomy and "q" not in dict(booking.native_options) else ([],):
            try:
                await self._as_permitted(qrsub_argv(booking, self.settings, margin, choice), booking.account)
            except InvalidArgument as error:
                if NO_QUEUE not in error.detail:
                    raise
            else:
                return
        raise Unavailable("Grid Engine has no queue with that many slots free for all of that time.")

    async def reservation_ids(self) -> list[str]:
        return await self.client.read(["qrstat", "-xml", "-u", "*"], parse_ids)

    async def reservations(self) -> list[Reserved]:
        ids = await self.reservation_ids()
        if not ids:
            return []
        margin = await self._margin()
        argv = ["qrstat", "-xml", "-u", "*", "-ar", ",".join(ids)]
        result = await self.client.run(argv)
        if result.status and "<ar_unknown>" not in result.text:
            raise failure("qrstat", result)
        return parse_reservations(result.text, margin)

    async def unreserve(self, account: Account, native_id: str) -> None:
        await self._as_permitted(["qrdel", native_id], account, fine="does not exist")

    async def job_ends(self) -> list[float]:
        """The scheduler plans with the margin after each job, and after the end that we report of a reservation."""
        limits = {name: queue.wallclock for name, queue in (await self.client.queues()).items()}
        argv = ["qstat", "-xml", "-f", "-ne", "-r", "-s", "rs", "-u", "*"]
        ends = await self.client.read(argv, lambda output: jobs.parse_ends(output, limits))
        margin = await self._margin()
        return [end + margin for end in ends + [reserved.end for reserved in await self.reservations()]]

    async def _margin(self) -> int:
        return await self.client.read(["qconf", "-ssconf"], parse_margin)

    async def _as_permitted(self, argv: Sequence[str], account: Account, fine: str = "") -> None:
        """As the owner, so that the site's list `arusers` decides, unless the site has named an operator."""
        operator = self.context.operator if self.context.operator_account else None
        result = await self.client.run(argv, operator or account)
        if result.status and not (fine and fine in result.words):
            error = failure(argv[0], result)
            if "arusers" in error.detail:
                raise DeniedByDrms(f"{error.detail}. Ask the site to add the account there.")
            raise error


def roomy_queues(queues: Mapping[str, Queue], duration: float) -> list[str]:
    """Those in which one job could use all of the time, unless all are such."""
    roomy = sorted(name for name, queue in queues.items() if queue.wallclock >= duration)
    return roomy if len(roomy) < len(queues) else []


def qrsub_argv(booking: Booking, options: commands.GridEngineOptions, margin: int, queues: Sequence[str]) -> list[str]:
    if others := [key for key, _ in booking.native_options if key not in _SHARED_WITH_QSUB]:
        raise InvalidArgument(f"A reservation cannot have the option {others[0]} of this jobCategory. Choose another.")
    parallel = (booking.max_slots or booking.slots) > 1
    environment = dict(booking.native_options).get("pe") or (options.parallel_environment if parallel else "")
    argv = ["qrsub", *commands.site_options(booking.native_options), "-N", booking.tag, "-u", ",".join(booking.users)]
    if booking.start and booking.start > time.time() + 1:  # It refuses a start that has just passed.
        argv += ["-a", commands.date_time(booking.start, "startTime")]
    argv += ["-e", commands.date_time(booking.end + margin, "endTime")]
    argv += commands.slot_options(environment, booking.slots, booking.max_slots)
    return argv + commands.place_options(queues, booking.hosts)


def parse_margin(output: str) -> int:
    found = re.search(r"\bDURATION_OFFSET=([0-9:]+)", output, re.IGNORECASE)
    return int(seconds(found[1])) if found else 60


def parse_ids(output: str) -> list[str]:
    return [summary.findtext("id", "") for summary in _summaries(output)]


def _summaries(output: str) -> Iterator[Element]:
    """qrstat escapes nothing, so names are escaped here, and the other lines that hold users' text are dropped."""
    output = re.sub(r"<(resource|mail|account|message|parallel_environment)[ >].*", "", output)
    output = re.sub(r"(?<=<name>).*(?=</name>)", lambda name: html.escape(name[0]), output)
    return document(output, "qrstat").iter("ar_summary")


def parse_reservations(output: str, margin: int) -> list[Reserved]:
    """One that is being deleted stays listed until its jobs are dead, but is of no more use."""
    return [_reserved(summary, margin) for summary in _summaries(output) if summary.findtext("state") != "d"]


def _reserved(summary: Element, margin: int) -> Reserved:
    start, end = instant(summary.findtext("start_time")), instant(summary.findtext("end_time"))
    if start is None or end is None:
        raise DrmCommunication(f"qrstat shows no times that we can read for reservation {summary.findtext('id')}.")
    slots: Counter[str] = Counter()
    for granted in summary.iter("granted_slots", "exec_queue"):  # Version 9.1 has the second, with child elements.
        place, count = (granted.get(key) or granted.findtext(key, "") for key in ("queue_instance", "slots"))
        slots[place.partition("@")[2]] += int(count or 0)
    return Reserved(
        native_id=summary.findtext("id", ""),
        name=summary.findtext("name", ""),
        start=start,
        end=max(end - margin, start),
        users=tuple(entry.get("user", "") for entry in summary.iterfind("acl_list/acl")),
        slots=slots.total() or None,
        machines=tuple(slots.items()),
    )
