"""Starts, finds and signals the processes of local jobs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

import psutil

from adapters.accounts import Account, find_account
from adapters.launch.script import PROCESS_FUNCTIONS
from adapters.local.job import LocalJob
from adapters.runner import Runner
from adapters.words import parts
from schemas.errors import DeniedByDrms, TryLater
from schemas.states import JobState

_SHELL = ["/bin/sh", "-s", "batchgate-job"]
_JOBS_PER_COMMAND = 2000


def launch_argv(job: LocalJob) -> list[str]:
    """It holds all that a later gateway process needs in order to adopt the job."""
    return [
        *_SHELL,
        job.native_id,
        job.job_id,
        job.account,
        str(job.slots),
        job.reservation or "-",
        str(job.wallclock or 0),
    ]


def find_running(instance: str) -> Iterator[LocalJob]:
    for process in psutil.process_iter():
        with suppress(psutil.Error, ProcessLookupError, ValueError, DeniedByDrms):
            *shell, native_id, job_id, account, slots, reservation, wallclock = process.cmdline()
            if shell != _SHELL or not native_id.startswith(instance) or not job_id.isalnum():
                continue
            leader = psutil.Process(os.getsid(process.pid))
            if process.uids().real != find_account(account).uid or leader.status() == psutil.STATUS_ZOMBIE:
                continue
            state = JobState.SUSPENDED if process.status() == psutil.STATUS_STOPPED else JobState.RUNNING
            job = LocalJob(job_id, native_id, account, int(slots), state, pid=leader.pid)
            job.reservation, job.wallclock = None if reservation == "-" else reservation, int(wallclock)
            job.started_at = leader.create_time()
            if job.task:
                yield job


async def signal_trees(
    runner: Runner, account: Account, jobs: Sequence[tuple[str, int]], commands: Sequence[str]
) -> None:
    """Run functions of `processes.sh` on jobs, given by id and the pid of their session, or 0."""
    calls = "".join(f'{command} "$1" "$2"\n' for command in commands)
    for part in parts(jobs, _JOBS_PER_COMMAND):
        roots = " ".join(str(pid) for _, pid in part if pid)
        argv = ["/bin/sh", "-s", roots, " ".join(job_id for job_id, _ in part)]
        result = await runner.run(argv, account, input=f"{PROCESS_FUNCTIONS}{calls}exit 0\n".encode())
        if result.status:
            raise TryLater(f"Cannot signal the processes of {account.name}: {result.words}")
