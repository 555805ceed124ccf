"""Decides which waiting job starts next."""

import heapq
import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from adapters.contract import Submission
from schemas.states import JobState


@dataclass(eq=False, slots=True)
class LocalJob:
    job_id: str
    native_id: str
    account: str
    slots: int
    state: JobState
    submission: Submission | None = None
    """None for a job that an earlier gateway process started."""
    submitted_at: float | None = None
    started_at: float | None = None
    finished_at: float | None = None
    pid: int = 0
    wait_status: int | None = None
    terminated: bool = False
    order: int = field(default_factory=itertools.count().__next__)

    @property
    def tag(self) -> str:
        return self.native_id.rpartition(".")[0]

    @property
    def task(self) -> int:
        return int(self.native_id.rpartition(".")[2])


_Entry = tuple[int, int, LocalJob]


class Queue:
    """The account that uses the fewest slots goes first; within an account, priority and then age.

    A job that does not fit holds back the jobs behind it, so that large jobs do not starve.
    """

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._used: Counter[str] = Counter()
        self._running_by_tag: Counter[str] = Counter()
        self._waiting: dict[str, list[_Entry]] = defaultdict(list)
        self._throttled: dict[str, list[_Entry]] = defaultdict(list)
        self._listed: set[LocalJob] = set()

    def add(self, job: LocalJob) -> None:
        assert job.submission
        if job not in self._listed:
            self._listed.add(job)
            heapq.heappush(self._waiting[job.account], (-job.submission.request.priority, job.order, job))

    def take(self) -> LocalJob | None:
        """The job to start now, if there is one."""
        heads = [head for account in list(self._waiting) if (head := self._head(account))]
        if not heads:
            return None
        job = min(heads, key=lambda head: (self._used[head.account], head.order))
        if self._used.total() + job.slots > self.slots:
            return None
        heapq.heappop(self._waiting[job.account])
        self._listed.remove(job)
        return job

    def occupy(self, job: LocalJob) -> None:
        self._used[job.account] += job.slots
        self._running_by_tag[job.tag] += 1

    def vacate(self, job: LocalJob) -> None:
        self._used -= {job.account: job.slots}
        self._running_by_tag -= {job.tag: 1}
        throttled = self._throttled.pop(job.tag, [])
        while throttled:
            entry = heapq.heappop(throttled)
            if entry[2].state == JobState.QUEUED:
                heapq.heappush(self._waiting[job.account], entry)
                break
            self._listed.remove(entry[2])
        if throttled and self._running_by_tag[job.tag]:
            self._throttled[job.tag] = throttled
        else:  # No sibling is left whose end would wake them.
            for entry in throttled:
                heapq.heappush(self._waiting[job.account], entry)

    def _head(self, account: str) -> LocalJob | None:
        waiting = self._waiting[account]
        while waiting:
            job = waiting[0][2]
            limit = job.submission and job.submission.max_parallel
            if job.state != JobState.QUEUED:
                self._listed.remove(heapq.heappop(waiting)[2])
            elif limit and self._running_by_tag[job.tag] >= limit:
                heapq.heappush(self._throttled[job.tag], heapq.heappop(waiting))
            else:
                return job
        del self._waiting[account]
        return None
