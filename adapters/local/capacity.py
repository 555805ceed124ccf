"""Who has the host's slots, now and later."""

import math
from collections.abc import Iterable

from adapters.local.job import LocalJob
from adapters.reservations import Reserved


class Capacity:
    def __init__(self, slots: int) -> None:
        self.slots = slots
        self.running: set[LocalJob] = set()
        self.reservations: dict[str, Reserved] = {}

    def used(self, reservation: str | None = None) -> int:
        """By all jobs, or by those in one reservation."""
        return sum(job.slots for job in self.running if reservation in (None, job.reservation))

    def unreserved(self, at: float) -> int:
        return self.slots - sum(held.slots or 0 for held in self._current(at))

    def free(self, at: float, now: float) -> int:
        """What neither a reservation nor a running job has at some time. A job with no limit never ends."""
        current = {held.native_id for held in self._current(now)}
        outside = (job for job in self.running if job.reservation not in current and (at <= now or self._end(job) > at))
        return self.unreserved(at) - sum(job.slots for job in outside)

    def free_throughout(self, start: float, end: float, now: float) -> int:
        return min(self.free(at, now) for at in self.turns(start, end))

    def turns(self, start: float, end: float) -> list[float]:
        """The instants of a span at which the least may be free."""
        return [start, *(held.start for held in self.reservations.values() if start < held.start < end)]

    def job_ends(self) -> list[float]:
        return [self._end(job) for job in self.running]

    def _current(self, at: float) -> Iterable[Reserved]:
        return (held for held in self.reservations.values() if held.start <= at < held.end)

    def _end(self, job: LocalJob) -> float:
        if held := self.reservations.get(job.reservation or ""):
            return held.end
        return (job.started_at or 0) + (job.wallclock or math.inf)
