"""Keeps the store's reservations and the scheduler's in step."""

import time
from collections.abc import Sequence

from adapters.accounts import find_account
from adapters.reservations import Reserved, Reserving
from adapters.tasks import report
from app.engine import lifecycle
from app.engine.booking import book
from app.engine.term import Term
from app.store import hub, reservations
from app.store.reservations import Reservation, columns_of, ending, granted_as
from app.store.rows import JobRow
from app.store.sql import Values
from app.store.tables import Phase
from schemas.errors import DeniedByDrms, GatewayError, InvalidArgument, TryLater
from schemas.reservations import ReservationState as State
from schemas.states import SubState

_LATE_GRANTS_WITHIN = 600
_KEEP_DELETED = 86_400
_RETRY = 1
_WHILE_JOBS_END = 0.1
_IDLE = 3600


class Reservations:
    def __init__(self, term: Term) -> None:
        self._term = term
        self._site = term.site
        self._scheduler = term.site.reserving()
        self._listed_at = 0.0

    async def run(self) -> None:
        term, name = self._term, self._site.name
        rows = await term.db.read(reservations.live, name)
        self._scheduler.restore([granted for row in rows if (granted := granted_as(row))])
        with term.hub.listen(hub.work_of(name, reservations.WORK)) as bell:
            while True:
                rows = await term.db.read(reservations.live, name, time.time() - _LATE_GRANTS_WITHIN)
                if not await bell.wait(await self._round(rows) if rows else _IDLE) and not rows:
                    await term.write(reservations.prune_deleted, name, time.time() - _KEEP_DELETED)

    async def _round(self, rows: Sequence[Reservation]) -> float:
        """Returns the seconds until the next is due."""
        now, interval = time.time(), self._site.settings.poll_interval
        ends = {row.id: row.end_time for row in rows if row.state == State.GRANTED and row.end_time}
        for row in rows:
            if ends.get(row.id, now + 1) <= now:
                await self._change(row, ending(State.EXPIRED, "It has reached its end."))
        over = [row for row in rows if row.state not in (State.REQUESTED, State.GRANTED)]
        occupied = {row.id for row in over if await self._end_jobs(row)}
        pause = min(interval, _WHILE_JOBS_END if occupied else interval, *(end - now for end in ends.values()))
        if self._site.outage or not self._term.leads():
            return _RETRY
        free = [row for row in rows if row.id not in occupied and ends.get(row.id, now + 1) > now]
        urgent = any(row.state in (State.REQUESTED, State.TERMINATING) for row in free)
        if not urgent and now < self._listed_at + interval:
            return min(pause, self._listed_at + interval - now)
        try:
            existing = await self._list()
        except GatewayError as error:
            report(error)
            return _RETRY
        for row in sorted(free, key=lambda row: row.state == State.REQUESTED):  # Removals make room.
            try:
                existing = await self._attend(row, existing)
            except GatewayError as error:
                pause = min(pause, _RETRY)
                if not row.ended_at and row.annotation != error.detail:
                    await self._change(row, {"annotation": error.detail})
        return pause

    async def _list(self) -> list[Reserved]:
        began = time.time()
        existing = await self._scheduler.reservations()
        self._listed_at = began
        self._site.reservations.put(existing, began)
        return existing

    async def _attend(self, row: Reservation, existing: list[Reserved]) -> list[Reserved]:
        """Returns what exists afterwards."""
        found = [other for other in existing if other.name == row.tag]
        if row.state == State.REQUESTED:
            return await self._request(row, existing)
        if row.state == State.GRANTED:
            own = next((other for other in found if other.native_id == row.native_id), None)
            if own is None:
                await self._change(row, ending(State.TERMINATED, "It was removed at the scheduler."))
            elif columns_of(own) != {name: getattr(row, name) for name in columns_of(own)}:
                await self._change(row, columns_of(own))
            found = [twin for twin in found if twin is not own]
        for surplus in found:
            await self._scheduler.unreserve(find_account(row.account), surplus.native_id)
        if row.state == State.TERMINATING:
            await self._change(row, ending(State.TERMINATED, "It was terminated on request.") | {"deleted": True})
        return await self._list() if found else existing

    async def _request(self, row: Reservation, existing: list[Reserved]) -> list[Reserved]:
        refusal = None
        if all(other.name != row.tag for other in existing):
            try:
                await book(self._term, row, existing)
            except (InvalidArgument, DeniedByDrms) as error:
                refusal = error
            # Also after a refusal: what stood in the way may be our own earlier request, granted late.
            existing = await self._list()
        if own := next((other for other in existing if other.name == row.tag), None):
            await self._change(row, {"state": State.GRANTED, "annotation": None, **columns_of(own)})
        elif refusal:
            await self._change(row, ending(State.REFUSED, refusal.detail) | {"denied": refusal.status == 403})
        else:
            raise TryLater("The scheduler granted it, but does not list it.")
        return existing

    async def _end_jobs(self, row: Reservation) -> bool:
        """Whether it still had any."""
        ids = await self._term.db.read(reservations.jobs_inside, row.id)
        await self._term.amend(ids, _stopping)
        return bool(ids)

    async def _change(self, row: Reservation, values: Values) -> None:
        await self._term.write(reservations.change, row, values)


def _stopping(job: JobRow) -> Values | None:
    if job.stop_cause or job.phase == Phase.STAGE_OUT:
        return None
    return lifecycle.stopping(job, SubState.RESERVATION_ENDED)


async def run_reservations(term: Term) -> None:
    if isinstance(term.site.adapter, Reserving):
        await Reservations(term).run()
