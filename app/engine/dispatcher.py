"""Decides which ready jobs go to the scheduler next, and in which groups."""

import asyncio
import bisect
import itertools
import math
from collections import defaultdict
from collections.abc import Sequence

from adapters.accounts import find_account
from adapters.contract import SchedulerInfo
from app.engine.grouping import Group, by_shape, groups_of, resolve_request
from app.engine.handover import Handover
from app.engine.lanes import serve_lanes
from app.engine.term import Term
from app.store import arrays, sessions, work
from app.store.rows import JobRow
from app.store.tables import Phase
from schemas.errors import DeniedByDrms, InvalidArgument

SMALL_FEED = 100
_SINGLES_PER_ROUND = 32
_MEMBERS_PER_ROUND = 1000
_BYTES_PER_ROUND = 8 * 2**20
_SUBMITS_PER_ACCOUNT = 8
# Large arrays leave this much of our share of the job table to single jobs and small arrays.
_HEADROOM = 0.1


class Dispatcher:
    def __init__(self, term: Term) -> None:
        self._term = term
        self._site = term.site
        self._handover = Handover(term)
        self._turns: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(_SUBMITS_PER_ACCOUNT))

    async def run(self) -> None:
        await serve_lanes(self._term, Phase.READY, self._drain)

    async def _drain(self, lane: int) -> None:
        db = self._term.db
        if session := await db.peek(sessions.get_session, lane):
            await self._feed(lane, as_arrays=session.pack_jobs, max_parallel=None)
        elif (array := await db.peek(arrays.get_array, lane)) and array.building_at is None:
            await self._feed(lane, as_arrays=True, max_parallel=array.max_parallel)

    async def _feed(self, lane: int, as_arrays: bool, max_parallel: int | None) -> None:
        term = self._term
        # Under maxParallel, held members would take up the places of those that may run.
        ready = work.Ready(self._site.name, lane, with_held=not max_parallel)
        previous: list[asyncio.Task[None]] = []
        first_round = True
        with term.hub.listen(lane) as changed:
            while count := await (term.db.read if max_parallel else term.db.peek)(ready.count, _MEMBERS_PER_ROUND):
                if self._site.outage or not term.leads() or self._handover.is_resting(lane):
                    await asyncio.sleep(0.2)
                    continue
                scheduler = (await self._site.scheduler.get()).value
                most = self._handover.largest_group(lane) if as_arrays else _SINGLES_PER_ROUND
                size, limit = await self._allowance(ready, max_parallel, min(self._room(count, scheduler), most))
                if not size:
                    await changed.wait(1)
                    await asyncio.sleep(0.05)  # Let more of the running ones end, for a larger group.
                    continue
                rows = await (term.db.read if size > SMALL_FEED else term.db.peek)(ready.oldest, size)
                groups = await self._groups(_first_bytes(rows), scheduler, size if as_arrays else 1)
                is_array = bool(rows and rows[0][0].array_id)
                if max_parallel or (first_round and is_array):
                    groups = groups[:1]  # If an array's first group is refused, the others need not be tried.
                started = [await self._start(group) for group in await self._handover.mark(groups, limit)]
                if as_arrays:  # Submits that arrive meanwhile are packed; an array's next group is prepared.
                    overlap = is_array and not (first_round or max_parallel)
                    await asyncio.gather(*(previous if overlap else started), return_exceptions=True)
                previous, first_round = started, False

    async def _allowance(self, ready: work.Ready, max_parallel: int | None, most: int) -> tuple[int, int | None]:
        """How many jobs may go now, and how many of them may run at once."""
        if not (max_parallel and most):
            return most, None
        db = self._term.db
        free = max(max_parallel - await db.read(work.may_be_running, ready.drms, ready.lane), 0)
        if not free or not self._site.adapter.traits.throttles:
            return min(free, most), None
        # Each part gets the share of the work that matches its share of the limit, so all end together.
        waiting = await db.read(ready.count, most * max_parallel)
        return min(math.ceil(waiting * free / max_parallel), most), free

    def _room(self, count: int, scheduler: SchedulerInfo) -> int:
        """How many of so many jobs fit into our share of the job table."""
        share = max(int(scheduler.max_jobs * self._site.settings.job_table_share), 1)
        used = self._term.table_use + sum(self._term.in_flight.values())
        room = share - used - (int(share * _HEADROOM) if count > SMALL_FEED else 0)
        self._term.crowded |= room < count
        return max(min(room, count), 0)

    async def _groups(self, rows: Sequence[tuple[JobRow, str]], scheduler: SchedulerInfo, most: int) -> list[Group]:
        groups: list[Group] = []
        for planned in by_shape(rows):
            try:
                account = find_account(planned[0][0].account)
                request = await resolve_request(self._site, planned[0][1])
                groups += groups_of(self._site, account, request, planned, scheduler, most)
            except (InvalidArgument, DeniedByDrms) as error:
                await self._handover.reject([job for job, _ in planned], error)
        return groups

    async def _start(self, group: Group) -> asyncio.Task[None]:
        turns = self._turns[group.submission.account.name]
        await turns.acquire()
        task = self._term.submits.spawn(self._handover.submit(group))
        task.add_done_callback(lambda _: turns.release())
        return task


def _first_bytes(rows: list[tuple[JobRow, str]]) -> list[tuple[JobRow, str]]:
    """Each job's script is built in memory, so a round of large templates has fewer jobs."""
    sizes = list(itertools.accumulate(len(text) for _, text in rows))
    return rows[: max(bisect.bisect(sizes, _BYTES_PER_ROUND), 1)]
