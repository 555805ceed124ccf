"""What the gateway needs of a scheduler.

Errors are those of `schemas.errors`: `InvalidArgument` and `DeniedByDrms` are final refusals, `TryLater`
means that nothing happened, and `DrmCommunication` that nobody knows.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict

from adapters.accounts import Account, find_account, own_account
from adapters.launch.script import Dialect, LaunchScript
from adapters.runner import Runner
from schemas.drms import NativeSubmission
from schemas.machines import MachineInfo, QueueInfo
from schemas.states import Action, JobState, SubState


class Request(NamedTuple):
    """What each job of a group asks of the scheduler."""

    slots: int = 1
    max_slots: int | None = None
    slots_per_process: int = 1
    nodes: int | None = None
    exclusive: bool = False
    memory: int | None = None
    """KiB on each host."""
    queue: str | None = None
    hosts: tuple[str, ...] | None = None
    """The only hosts that will do, if some will not. `excluded_hosts` then lists the others."""
    excluded_hosts: tuple[str, ...] = ()
    native_options: tuple[tuple[str, str], ...] = ()
    wallclock: int | None = None
    """Seconds, for planning: the launch script enforces it."""
    start_time: float | None = None
    priority: int = 0
    accounting_id: str | None = None
    reservation: str | None = None
    """The native id."""
    rerunnable: bool = False
    email: tuple[str, ...] = ()
    email_on_started: bool = False
    email_on_terminated: bool = False
    components: tuple["Request", ...] = ()


class Submission(NamedTuple):
    """A group of jobs, numbered from 1, that share one request and one script."""

    tag: str
    """Letters, digits and hyphens. Observations must bring it back."""
    account: Account
    request: Request
    script: LaunchScript
    name: str | None = None
    """The user's own text, from which to derive a legal name."""
    hold: bool = False
    max_parallel: int | None = None


class JobRef(NamedTuple):
    job_id: str
    account: str
    native_id: str
    native_state: str | None = None


class Observation(NamedTuple):
    """What the scheduler says of one native job."""

    native_id: str
    account: str
    tag: str | None
    task: int
    state: JobState | None
    """None for a native state that we do not know. The engine turns QUEUED into REQUEUED where due."""
    native_state: str
    sub_state: SubState | None = None
    """For FAILED: EXIT_STATUS if the script ended by itself, and else the scheduler's verdict."""
    annotation: str | None = None
    name: str | None = None
    queue: str | None = None
    slots: int | None = None
    machines: tuple[tuple[str, int | None], ...] = ()
    submitted_at: float | None = None
    started_at: float | None = None
    finished_at: float | None = None
    restarts: int = 0
    exit_status: int | None = None
    signal: int | None = None
    parked: bool = False
    """It has FAILED, but stays in the queue until somebody removes it."""


class SchedulerInfo(NamedTuple):
    version: str
    max_group_size: int
    max_script_bytes: int
    max_jobs: int
    """The size of its job table."""
    started_at: float | None = None
    """Set it if a restart can lose accepted jobs: those that vanish across one are submitted again."""


@dataclass(frozen=True)
class Traits:
    drms_name: str
    dialect: Dialect
    unsupported: Mapping[str, str] = field(default_factory=dict)
    """JobTemplate attributes that are refused, each with the reason."""
    throttles: bool = True
    """Whether `Submission.max_parallel` works. If not, the gateway submits no more than may run."""
    spans_hosts: bool = True
    """Whether one job can have slots on several hosts."""
    suspends_while_starting: bool = True
    """If False, a suspension waits until the job's record shows that its script has started."""
    always_recall: bool = True
    """If False, `recall` is spared for jobs whose exit record shows a natural end."""
    free_queries: bool = False
    """Whether asking costs nothing, so that the rate of queries needs no bound."""


class Options(BaseModel):
    """An adapter's own keys in its `[drms.NAME]` table."""

    model_config = ConfigDict(extra="forbid", frozen=True)


@dataclass(frozen=True)
class Context:
    runner: Runner
    instance: str
    """Unique to this DRMS of this gateway, and the start of each of its tags."""
    options: Mapping[str, Any] = field(default_factory=dict)
    operator_account: str | None = None

    @property
    def operator(self) -> Account | None:
        """Who may do what owners may not, if anybody."""
        if self.operator_account:
            return find_account(self.operator_account)
        return own_account() if os.geteuid() == 0 else None

    @property
    def observer(self) -> Account:
        """Who asks about everybody's jobs."""
        return self.operator or own_account()


class Leader(NamedTuple):
    """The engine, as an adapter that schedules by itself sees it."""

    leads: Callable[[], bool]
    """False as soon as another replica may have taken over."""
    hint: Callable[[str], None]
    """Says that something happened to the job with this id."""


class Adapter(ABC):
    traits: ClassVar[Traits]
    options: ClassVar[type[Options]] = Options

    def __init__(self, context: Context) -> None:
        self.context = context
        self.runner = context.runner

    @abstractmethod
    async def describe(self) -> SchedulerInfo: ...

    @abstractmethod
    def native(self, submission: Submission) -> NativeSubmission:
        """The command that submits the group. It raises for a request that cannot be expressed."""

    @abstractmethod
    async def submit(self, submission: Submission) -> list[str]:
        """Hand over a group, whole or not at all, and return the native id of each task."""

    @abstractmethod
    async def list_jobs(self, accounts: Sequence[str]) -> list[Observation]:
        """All jobs in the queue, of these accounts at least. It raises rather than leave any out."""

    @abstractmethod
    async def control(self, action: Action, account: Account, jobs: Sequence[JobRef]) -> None:
        """Act on jobs of one account. A hold must not harm a job that has started meanwhile."""

    @abstractmethod
    async def machines(self) -> list[MachineInfo]: ...

    @abstractmethod
    async def queues(self) -> list[QueueInfo]:
        """All queues. The gateway reads the attributes `default` and `maxWallclockTime`."""

    async def may_use(self, account: Account, queue: QueueInfo) -> bool:
        """Whether the account may submit to a queue, as far as can be told without asking again."""
        return True

    async def look_up(self, jobs: Sequence[JobRef]) -> list[Observation]:
        """Like `list_jobs`, but only these jobs need to be in the answer."""
        return await self.list_jobs(sorted({job.account for job in jobs}))

    async def recall(self, jobs: Sequence[JobRef]) -> list[Observation]:
        """What accounting knows of jobs that have left the queue."""
        return []

    async def check(self, submission: Submission) -> None:  # noqa: B027
        """Raise what `submit` would raise, where the scheduler can tell without taking the group."""

    def start(self, leader: Leader) -> None:  # noqa: B027
        """This replica has become the one that submits and controls."""

    def stop(self) -> None:  # noqa: B027
        """It no longer is."""
