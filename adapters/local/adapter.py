import math
import os
import time
from collections.abc import Sequence

from pydantic import PositiveInt

from adapters.accounts import Account
from adapters.contract import (
    Adapter,
    Context,
    JobRef,
    Leader,
    Observation,
    Options,
    SchedulerInfo,
    Submission,
    Traits,
)
from adapters.launch.records import CLAIM_LOST
from adapters.launch.script import Dialect
from adapters.local.executor import Executor
from adapters.local.job import LocalJob
from adapters.local.machine import HOST, QUEUE, describe_host
from adapters.local.processes import launch_argv
from adapters.reservations import Booking, Reserved, Reserving, Unavailable
from schemas.drms import NativeSubmission
from schemas.errors import InvalidArgument, TryLater
from schemas.machines import MachineInfo, QueueInfo
from schemas.states import EFFECT, EXECUTING, Action, JobState, SubState

_NO_MAIL = "The local executor sends no mail."


class LocalOptions(Options):
    slots: PositiveInt = len(os.sched_getaffinity(0))


class LocalAdapter(Adapter, Reserving):
    options = LocalOptions
    traits = Traits(
        drms_name="batchgate local executor",
        dialect=Dialect("${2##*.}", "$2", f"{HOST} $5 {QUEUE}", reserved_statuses=(CLAIM_LOST,)),
        unsupported={
            "email": _NO_MAIL,
            "emailOnStarted": _NO_MAIL,
            "emailOnTerminated": _NO_MAIL,
            "nativeOptions": "The local executor has no options.",
        },
        free_queries=True,
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._slots = LocalOptions(**context.options).slots
        self._running: Executor | None = None

    def start(self, leader: Leader) -> None:
        self._running = Executor(self.runner, self.context.instance, self._slots, leader)

    def stop(self) -> None:
        self._executor.close()
        self._running = None

    @property
    def _executor(self) -> Executor:
        if self._running is None:
            raise TryLater("The local executor runs in another replica, or has yet to start.")
        return self._running

    async def describe(self) -> SchedulerInfo:
        started_at = self._running.started_at if self._running else None
        return SchedulerInfo("1.0", 1000, 16 * 2**20, max_jobs=30_000, started_at=started_at)

    def native(self, submission: Submission) -> NativeSubmission:
        job = self._job(submission, 1)
        return NativeSubmission(command=launch_argv(job), input=submission.script.text(only=1))

    async def check(self, submission: Submission) -> None:
        self._job(submission, 1)

    async def submit(self, submission: Submission) -> list[str]:
        jobs = [self._job(submission, task) for task in range(1, submission.script.size + 1)]
        self._executor.enqueue(jobs)
        return [job.native_id for job in jobs]

    def _job(self, submission: Submission, task: int) -> LocalJob:
        request = submission.request
        if request.slots > self._slots:
            raise InvalidArgument(f"There are only {self._slots} slots here. Ask for fewer in minSlots.")
        if request.queue not in (None, QUEUE):
            raise InvalidArgument(f"There is no queue {request.queue!r}. Set queueName to {QUEUE}.")
        held = self._running and self._running.queue.capacity.reservations.get(request.reservation or "")
        return LocalJob(
            job_id=submission.script.job_ids[task - 1],
            native_id=f"{submission.tag}.{task}",
            account=submission.account.name,
            slots=((held and held.slots) or self._slots) if request.exclusive else request.slots,
            state=JobState.QUEUED_HELD if submission.hold else JobState.QUEUED,
            submission=submission,
            reservation=request.reservation,
            reserved_from=held.start if held else 0,
            wallclock=request.wallclock,
            submitted_at=time.time(),
        )

    async def list_jobs(self, accounts: Sequence[str]) -> list[Observation]:
        return [_observe(job) for job in self._running.jobs.values()] if self._running else []

    async def look_up(self, jobs: Sequence[JobRef]) -> list[Observation]:
        return [_observe(job) for job in self._live(jobs)]

    async def recall(self, jobs: Sequence[JobRef]) -> list[Observation]:
        executor = self._executor
        if any(job.native_id not in executor.ended for job in jobs):
            executor.adopt()  # A deposed leader may have started one after we first looked.
            gone = [job for job in jobs if job.native_id not in executor.ended and job.native_state == "RUNNING"]
            await executor.kill(
                [
                    LocalJob(job.job_id, job.native_id, job.account, 0, JobState.DONE)
                    for job in gone
                    if job.native_id not in executor.jobs
                ]
            )
        found = (executor.jobs.get(job.native_id) or executor.ended.get(job.native_id) for job in jobs)
        # How an adopted job ended is known only to its record.
        return [_observe(job) for job in found if job and (job.state != JobState.DONE or job.wait_status is not None)]

    async def control(self, action: Action, account: Account, jobs: Sequence[JobRef]) -> None:
        executor = self._executor
        chosen = [job for job in self._live(jobs) if job.account == account.name and job.state in EFFECT[action]]
        if action == Action.TERMINATE:
            await executor.terminate(chosen)
            return
        if action == Action.SUSPEND:
            await executor.signal(chosen, "_bg_repeat STOP")
        elif action == Action.RESUME:
            await executor.signal(chosen, "_bg_signal CONT")
        for job in chosen:
            job.state = EFFECT[action].get(job.state, job.state)
        executor.enqueue(chosen if action == Action.RELEASE else [])

    def _live(self, jobs: Sequence[JobRef]) -> list[LocalJob]:
        known = self._executor.jobs
        return [known[job.native_id] for job in jobs if job.native_id in known]

    async def machines(self) -> list[MachineInfo]:
        return [describe_host(self._slots, self._running.queue.capacity.used() if self._running else None)]

    async def queues(self) -> list[QueueInfo]:
        return [QueueInfo(name=QUEUE, attributes={"default": True, "slots": self._slots, "machines": 1})]

    async def reserve(self, booking: Booking) -> None:
        now = time.time()
        start = booking.start or math.floor(now)
        free = self._executor.queue.capacity.free_throughout(max(start, now), booking.end, now)
        if free < booking.slots:
            raise Unavailable(f"Reservations and running jobs leave {max(free, 0)} of the {self._slots} slots free.")
        slots = min(free, booking.max_slots or booking.slots)
        held = Reserved(booking.tag, booking.tag, start, booking.end, booking.users, slots, ((HOST, slots),))
        self._executor.hold_slots([held])

    async def reservations(self) -> list[Reserved]:
        return list(self._running.queue.capacity.reservations.values()) if self._running else []

    async def unreserve(self, account: Account, native_id: str) -> None:
        self._executor.free_slots(native_id)

    async def job_ends(self) -> list[float]:
        return self._executor.queue.capacity.job_ends()

    def restore(self, reservations: Sequence[Reserved]) -> None:
        self._executor.hold_slots(reservations)


def _observe(job: LocalJob) -> Observation:
    sub_state, annotation = _reason(job)
    status = None if job.wait_status is None else os.waitstatus_to_exitcode(job.wait_status)
    started = job.state in EXECUTING or job.started_at is not None
    return Observation(
        job.native_id,
        job.account,
        job.tag,
        job.task,
        job.state,
        job.state.value,
        sub_state,
        annotation,
        queue=QUEUE,
        slots=job.slots if started else None,
        machines=((HOST, job.slots),) if started else (),
        submitted_at=job.submitted_at,
        started_at=job.started_at,
        finished_at=job.finished_at,
        exit_status=status if status is not None and status >= 0 else None,
        signal=-status if status is not None and status < 0 else None,
    )


def _reason(job: LocalJob) -> tuple[SubState | None, str | None]:
    if job.state == JobState.QUEUED_HELD:
        return SubState.USER_HOLD, None
    if job.state == JobState.QUEUED and job.submission:
        if (job.submission.request.start_time or 0) > time.time():
            return SubState.START_TIME, None
        return SubState.RESERVATION if job.reserved_from > time.time() else SubState.RESOURCES, None
    if job.state == JobState.FAILED:
        if job.terminated:
            return SubState.TERMINATED, None
        return SubState.SIGNAL if os.WIFSIGNALED(job.wait_status or 0) else SubState.EXIT_STATUS, None
    return None, None
