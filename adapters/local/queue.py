"""Decides which waiting job starts next."""

import heapq
import math
import time
from collections import Counter, defaultdict

from adapters.local.capacity import Capacity
from adapters.local.job import LocalJob
from schemas.states import JobState

_Entry = tuple[int, int, LocalJob]
_Line = tuple[str, str | None, int, int]


class Queue:
    """The account that uses the fewest slots goes first; within an account, priority and then age.

    A job that does not fit holds back the jobs behind it, so that large jobs do not starve. One that a
    reservation keeps out holds back only the jobs of its line, which are about as large and as long.
    """

    def __init__(self, slots: int) -> None:
        self.capacity = Capacity(slots)
        self._used: Counter[str] = Counter()
        self._running_by_tag: Counter[str] = Counter()
        self._waiting: dict[_Line, list[_Entry]] = defaultdict(list)
        self._throttled: dict[str, list[_Entry]] = defaultdict(list)
        self._listed: set[LocalJob] = set()

    def add(self, job: LocalJob) -> None:
        assert job.submission
        if job not in self._listed:
            self._listed.add(job)
            heapq.heappush(self._waiting[_line(job)], (-job.submission.request.priority, job.order, job))

    def take(self) -> LocalJob | None:
        """The job to start now, if there is one."""
        now, capacity = time.time(), self.capacity
        firsts: dict[tuple[str, str | None], LocalJob] = {}
        for *_, job in sorted(head for line in list(self._waiting) if (head := self._head(line))):
            if not self.is_kept_out(job, now):
                firsts.setdefault((job.account, job.reservation), job)
        full = set()
        for job in sorted(firsts.values(), key=lambda job: (self._used[job.account], job.order)):
            if job.reservation:
                own = (capacity.reservations[job.reservation].slots or 0) - capacity.used(job.reservation)
                room = min(own, capacity.slots - capacity.used())
            else:
                room = capacity.free(now, now)
            if job.reservation not in full and job.slots <= room:
                heapq.heappop(self._waiting[_line(job)])
                self._listed.remove(job)
                return job
            full.add(job.reservation)
        return None

    def is_kept_out(self, job: LocalJob, now: float) -> bool:
        """Whether its own reservation is not on, or it would need the slots of another."""
        capacity = self.capacity
        if job.reservation:
            held = capacity.reservations.get(job.reservation)
            return not (held and held.start <= now < held.end)
        if not capacity.reservations:
            return False
        turns = capacity.turns(now, now + (job.wallclock or math.inf))
        if job.slots > min(map(capacity.unreserved, turns)):
            return True
        return capacity.free(now, now) >= job.slots > min(capacity.free(at, now) for at in turns)

    def occupy(self, job: LocalJob) -> None:
        self.capacity.running.add(job)
        self._used[job.account] += job.slots
        self._running_by_tag[job.tag] += 1

    def vacate(self, job: LocalJob) -> None:
        self.capacity.running.discard(job)
        self._used -= {job.account: job.slots}
        self._running_by_tag -= {job.tag: 1}
        throttled = self._throttled.pop(job.tag, [])
        while throttled:
            entry = heapq.heappop(throttled)
            if entry[2].state == JobState.QUEUED:
                heapq.heappush(self._waiting[_line(entry[2])], entry)
                break
            self._listed.remove(entry[2])
        if throttled and self._running_by_tag[job.tag]:
            self._throttled[job.tag] = throttled
        else:  # No sibling is left whose end would wake them.
            for entry in throttled:
                heapq.heappush(self._waiting[_line(entry[2])], entry)

    def _head(self, line: _Line) -> _Entry | None:
        waiting = self._waiting[line]
        while waiting:
            job = waiting[0][2]
            limit = job.submission and job.submission.max_parallel
            if job.state != JobState.QUEUED:
                self._listed.remove(heapq.heappop(waiting)[2])
            elif limit and self._running_by_tag[job.tag] >= limit:
                heapq.heappush(self._throttled[job.tag], heapq.heappop(waiting))
            else:
                return waiting[0]
        del self._waiting[line]
        return None


def _line(job: LocalJob) -> _Line:
    return job.account, job.reservation, job.slots, (job.wallclock or 0).bit_length()
