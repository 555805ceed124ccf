"""Runs local jobs.

Its queue lives in memory. After a restart it adopts the processes that it finds, and the engine submits
the waiting jobs again, as for any scheduler that forgets.
"""

import asyncio
import logging
import os
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from signal import SIGCONT

from cachetools import TTLCache

from adapters.accounts import find_account
from adapters.contract import Leader
from adapters.launch.records import CLAIM_LOST
from adapters.linux import open_process
from adapters.local.job import LocalJob
from adapters.local.processes import find_running, launch_argv, signal_trees
from adapters.local.queue import Queue
from adapters.reservations import Reserved
from adapters.runner import Runner
from adapters.tasks import Tasks
from schemas.errors import GatewayError
from schemas.states import EXECUTING, JobState

log = logging.getLogger(__name__)

KILL_AFTER = 2


class Executor:
    def __init__(self, runner: Runner, instance: str, slots: int, leader: Leader) -> None:
        self.started_at = time.time()
        self.jobs: dict[str, LocalJob] = {}
        self.ended: TTLCache[str, LocalJob] = TTLCache(20_000, ttl=120)
        self.queue = Queue(slots)
        self._runner = runner
        self._instance = instance
        self._leader = leader
        self._loop = asyncio.get_running_loop()
        self._watches: set[int] = set()
        self._tasks = Tasks()
        self._exited: list[LocalJob] = []
        self._sweeping = False
        self._open = True
        self._knows_reservations = False
        self._alarm: asyncio.TimerHandle | None = None
        self.adopt()

    def close(self) -> None:
        self._open = False
        for watch in self._watches:
            self._loop.remove_reader(watch)
            os.close(watch)
        self._tasks.cancel()

    def adopt(self) -> None:
        for job in find_running(self._instance):
            if job.native_id not in self.jobs and job.native_id not in self.ended:
                with suppress(ProcessLookupError):
                    self._watch(job)
                    self.jobs[job.native_id] = job

    def enqueue(self, jobs: Iterable[LocalJob]) -> None:
        for job in jobs:
            assert job.submission
            self.jobs[job.native_id] = job
            if job.state != JobState.QUEUED:
                continue
            if (delay := (job.submission.request.start_time or 0) - time.time()) > 0:
                self._loop.call_later(delay, self._enqueue_if_waiting, job)
            else:
                self.queue.add(job)
        self._loop.call_soon(self._schedule)

    def hold_slots(self, reservations: Iterable[Reserved]) -> None:
        """No job starts before the first call."""
        self._knows_reservations = True
        for held in reservations:
            self.queue.capacity.reservations[held.native_id] = held
        self._reconsider()

    def free_slots(self, native_id: str) -> None:
        self.queue.capacity.reservations.pop(native_id, None)
        self._reconsider()

    def _reconsider(self) -> None:
        """Now, and whenever a reservation begins or ends."""
        if self._alarm:
            self._alarm.cancel()
        now, capacity = time.time(), self.queue.capacity
        capacity.reservations = {name: held for name, held in capacity.reservations.items() if held.end > now}
        turns = [at for held in capacity.reservations.values() for at in (held.start, held.end) if at > now]
        if turns and self._open:
            self._alarm = self._loop.call_later(min(turns) - now, self._reconsider)
        self._schedule()

    async def signal(self, jobs: Sequence[LocalJob], *commands: str) -> None:
        by_account = defaultdict(list)
        for job in jobs:
            by_account[job.account].append((job.job_id, job.pid))
        for account, own in by_account.items():
            await signal_trees(self._runner, find_account(account), own, commands)
        if not commands[-1].endswith("STOP"):
            # sudo stops when its command does, and the job's owner has no right to wake it.
            for job in jobs:
                if job.pid and job.finished_at is None:
                    with suppress(ProcessLookupError, PermissionError):
                        os.kill(job.pid, SIGCONT)

    async def terminate(self, jobs: Sequence[LocalJob]) -> None:
        running = [job for job in jobs if job.state in EXECUTING and job.finished_at is None]
        for job in jobs:
            job.terminated = job.finished_at is None
            if job.state not in EXECUTING:
                self._retire(job)
        self._schedule()
        await self.signal(running, "_bg_signal TERM", "_bg_signal CONT")
        self._tasks.spawn(self._kill_survivors(running))

    def _enqueue_if_waiting(self, job: LocalJob) -> None:
        if job.state == JobState.QUEUED:
            self.enqueue([job])

    def _schedule(self) -> None:
        if not (self._open and self._knows_reservations) or not (job := self.queue.take()):
            return
        assert job.submission
        try:
            if not self._leader.leads():
                raise InterruptedError("this replica may no longer lead")
            script = job.submission.script.text(only=job.task).encode()
            job.pid = self._runner.detach(launch_argv(job), job.submission.account, script)
        except (OSError, GatewayError) as error:
            log.warning("Cannot start job %s yet: %s", job.job_id, error)
            self.queue.add(job)
            self._loop.call_later(1, self._schedule)
            return
        job.state, job.started_at = JobState.RUNNING, time.time()
        self._watch(job)
        self._leader.hint(job.job_id)
        self._loop.call_soon(self._schedule)  # One at a time, so that requests are served in between.

    def _watch(self, job: LocalJob) -> None:
        watch = open_process(job.pid)
        self._watches.add(watch)
        self._loop.add_reader(watch, self._on_exit, job, watch)
        self.queue.occupy(job)

    def _on_exit(self, job: LocalJob, watch: int) -> None:
        self._loop.remove_reader(watch)
        self._watches.remove(watch)
        os.close(watch)
        with suppress(ChildProcessError):  # An adopted job is not our child.
            job.wait_status = os.waitpid(job.pid, 0)[1]
        job.finished_at = time.time()
        self.queue.vacate(job)
        self._schedule()
        self._exited.append(job)
        if not self._sweeping:
            self._sweeping = True
            self._tasks.spawn(self._sweep())

    async def _sweep(self) -> None:
        """End what jobs left running. That means reading all of /proc, so it is done for many at once."""
        while self._exited:
            jobs, self._exited = self._exited, []
            began = time.monotonic()
            # The processes with the id of a copy that lost the claim are those of the copy that won it.
            await self.kill([job for job in jobs if os.WEXITSTATUS(job.wait_status or 0) != CLAIM_LOST])
            for job in jobs:
                self._retire(job)
            await asyncio.sleep(min(5 * (time.monotonic() - began), 0.25))
        self._sweeping = False

    async def _kill_survivors(self, jobs: Sequence[LocalJob]) -> None:
        await asyncio.sleep(KILL_AFTER)
        await self.kill([job for job in jobs if job.finished_at is None])

    async def kill(self, jobs: Sequence[LocalJob]) -> None:
        try:
            await self.signal(jobs, "_bg_repeat KILL")
        except GatewayError as error:
            log.warning("%s", error)

    def _retire(self, job: LocalJob) -> None:
        job.state = JobState.FAILED if job.terminated or job.wait_status else JobState.DONE
        job.submission = None
        self.ended[job.native_id] = self.jobs.pop(job.native_id)
        self._leader.hint(job.job_id)
