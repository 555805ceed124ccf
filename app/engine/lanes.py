"""Works through the jobs of one phase, each array or session beside the others."""

import time
from collections.abc import Awaitable, Callable

from adapters.tasks import persevere
from app.engine.term import Term
from app.store import hub, work
from app.store.tables import Phase

_RESCAN = 10


async def serve_lanes(term: Term, phase: Phase, drain: Callable[[int], Awaitable[None]]) -> None:
    """Call `drain` for each lane that has jobs in the phase, and again if more arrive meanwhile."""
    again: dict[int, bool] = {}

    async def serve(lane: int) -> None:
        while again[lane]:
            again[lane] = False
            await persevere(lambda: drain(lane))
        del again[lane]

    async def every_lane() -> list[int]:
        return await persevere(lambda: term.db.read(work.lanes, term.site.name, phase))

    with term.hub.listen(hub.work_of(term.site.name, phase)) as bell:
        rescan_at = 0.0
        while True:
            lanes, bell.details = bell.details, set()
            # A notice is lost with its database connection, and those of other lanes must not put off the rescan.
            if not lanes or time.monotonic() >= rescan_at:
                lanes, rescan_at = lanes.union(await every_lane()), time.monotonic() + _RESCAN
            for lane in lanes:
                if lane not in again:
                    term.tasks.spawn(serve(lane))
                again[lane] = True
            await bell.wait(_RESCAN)
