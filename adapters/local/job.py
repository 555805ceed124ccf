"""A job of the local executor."""

import itertools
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
    reservation: str | None = None
    reserved_from: float = 0
    wallclock: int | None = None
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
