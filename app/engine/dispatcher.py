"""Decides which ready jobs go to the scheduler next, and in which groups."""

import asyncio
import bisect
import itertools
import math
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from adapters.accounts import find_account
from adapters.contract import SchedulerInfo
from app.engine import lifecycle
from app.engine.grouping import Group, by_shape, groups_of, resolve_request
from app.engine.handover import Handover
from app.engine.lanes import serve_lanes
from app.engine.table_share import FEW, TableShare
from app.engine.term import Term
from app.store import arrays, sessions, work
from app.store.hub import Bell, work_of
from app.store.rows import JobRow
from app.store.sql import Values
from app.store.tables import Phase
from schemas.errors import DeniedByDrms, InvalidArgument
from schemas.states import SubState

_SINGLES_PER_ROUND = 32
_MEMBERS_PER_ROUND = 1000
_BYTES_PER_ROUND = 8 * 2**20
_SUBMITS_PER_ACCOUNT = 12
_LINGER = 0.01


class _Lane(NamedTuple):
    id: int
    account: str
    packs: bool
    """Whether its jobs may share native arrays."""
    max_parallel: int | None
    changed: Bell


class _Round(NamedTuple):
    groups: list[Group]
    limit: int | None
    """How many of their jobs may run at once."""


class Dispatcher:
    def __init__(self, term: Term) -> None:
        self._term = term
        self._site = term.site
        self._handover = Handover(term)
        self._share = TableShare(term)
        self._turns: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(_SUBMITS_PER_ACCOUNT))

    async def run(self) -> None:
        await serve_lanes(self._term, Phase.READY, self._drain)

    async def _drain(self, lane: int) -> None:
        db = self._term.db
        with self._term.hub.listen(lane) as changed:
            if session := await db.peek(sessions.get_session, lane):
                await self._feed_session(_Lane(lane, session.account, session.pack_jobs, None, changed))
            elif (array := await db.peek(arrays.get_array, lane)) and array.building_at is None:
                await self._feed_array(_Lane(lane, array.account, True, array.max_parallel, changed))

    async def _feed_session(self, lane: _Lane) -> None:
        while due := await self._next_round(lane):
            submits = await self._hand_over(due)
            if lane.packs:  # The jobs that arrive meanwhile make the next group.
                await asyncio.gather(*submits, return_exceptions=True)
                await self._linger(lane, answered=sum(len(group.jobs) for group in due.groups))

    async def _feed_array(self, lane: _Lane) -> None:
        """Under maxParallel each group goes alone. So does the first: if that is refused, no other need be tried."""
        alone = True
        earlier: list[asyncio.Task[None]] = []
        while due := await self._next_round(lane):
            submits = await self._hand_over(due._replace(groups=due.groups[:1]) if alone else due)
            # Otherwise the next round is prepared while the scheduler takes this one.
            await asyncio.gather(*(submits if alone else earlier), return_exceptions=True)
            alone, earlier = bool(lane.max_parallel), submits

    async def _hand_over(self, due: _Round) -> list[asyncio.Task[None]]:
        return [await self._start(group) for group in await self._handover.mark(due.groups, due.limit)]

    async def _linger(self, lane: _Lane, answered: int) -> None:
        """Clients that have just been answered mostly submit again at once, and can join those who wait."""
        db, ready = self._term.db, work.Ready(self._site.name, lane.id, with_held=True)
        with self._term.hub.listen(work_of(ready.drms, Phase.READY)) as arrivals:
            expected = min(answered + await db.peek(ready.count, FEW), FEW)
            until = time.monotonic() + _LINGER
            while await db.peek(ready.count, FEW) < expected and await arrivals.wait(until - time.monotonic()):
                pass

    async def _next_round(self, lane: _Lane) -> _Round | None:
        """Waits until any job may go. None if the lane is empty."""
        term, db, throttled = self._term, self._term.db, 0
        while True:
            resting = self._handover.resting_queues(lane.id)
            # Under maxParallel, held members would take up the places of those that may run.
            ready = work.Ready(self._site.name, lane.id, not lane.max_parallel, resting)
            count = await (db.read if lane.max_parallel or resting else db.peek)(ready.count, _MEMBERS_PER_ROUND)
            if not (count or resting):
                return None
            if not count or self._site.outage or not term.leads():
                await asyncio.sleep(0.2)
                continue
            scheduler = (await self._site.scheduler.get()).value
            most = self._handover.largest_group(lane.id) if lane.packs else _SINGLES_PER_ROUND
            room = self._share.room(lane.account, count, scheduler)
            size, limit = await self._allowance(ready, lane.max_parallel, min(room, most))
            if size:
                rows = await (db.read if size > FEW or resting else db.peek)(ready.oldest, size)
                return _Round(await self._groups(_first_bytes(rows), scheduler, size if lane.packs else 1), limit)
            if not room and throttled != count:
                throttled = count
                await term.amend(await db.read(work.on_their_way, ready.drms, lane.id), _throttle)
            await lane.changed.wait(1)
            await asyncio.sleep(0.05)  # Let more of the running ones end, for a larger group.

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
        self._share.note_taken(group.submission.account.name, len(group.jobs))
        await turns.acquire()
        task = self._term.submits.spawn(self._handover.submit(group))
        task.add_done_callback(lambda _: turns.release())
        return task


def _first_bytes(rows: list[tuple[JobRow, str]]) -> list[tuple[JobRow, str]]:
    """Each job's script is built in memory, so a round of large templates has fewer jobs."""
    sizes = list(itertools.accumulate(len(text) for _, text in rows))
    return rows[: max(bisect.bisect(sizes, _BYTES_PER_ROUND), 1)]


def _throttle(job: JobRow) -> Values | None:
    if job.phase != Phase.READY or job.sub_state != SubState.SUBMITTING:
        return None
    return lifecycle.because(SubState.THROTTLED) | {"unannounced": None}
