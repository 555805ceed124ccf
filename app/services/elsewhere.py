"""The jobs in a scheduler's queue that did not come through this gateway."""

import time
from collections.abc import Iterator, Sequence

from adapters.contract import Observation
from app.engine.lifecycle import signal_name
from app.engine.site import Site
from app.ids import first_id_at
from schemas.jobs import JobFilter, JobInfo, Order
from schemas.machines import SlotInfo
from schemas.states import JobState

_EQUAL = (
    *("job_id", "job_name", "job_sub_state", "exit_status", "terminating_signal"),
    *("submission_machine", "job_owner", "slots", "queue_name"),
)
_AT_LEAST = ("wallclock_time", "cpu_time", "submission_time", "dispatch_time", "finish_time")
_TASKS = 100_000
_NUMBERS = 10_000


def jobs_from_elsewhere(
    site: Site, listing: Sequence[Observation], at: float, account: str, wanted: JobFilter, after: int | None
) -> Iterator[tuple[int, JobInfo]]:
    """An account's that match, in the order asked for, each with its position among our own."""
    newest = wanted.order == Order.NEWEST
    own = (job for job in listing if job.account == account and not (job.tag or "").startswith(site.instance))
    for position, job in sorted(((_position(job), job) for job in own), key=lambda pair: pair[0], reverse=newest):
        is_ahead = after is None or (position < after if newest else position > after)
        if is_ahead and _matches(info := _describe(site, job, at), wanted):
            yield position, info


def _position(job: Observation) -> int:
    """By the second of its submission, and within that by its number. That leaves room for 10**9."""
    number = job.native_id.replace(".", "_").partition("_")[0]
    within = (int(number) % _NUMBERS if number.isdecimal() else 0) * _TASKS + job.task % _TASKS
    return max(first_id_at(int(job.submitted_at or 0)), 1) + within


def _describe(site: Site, job: Observation, at: float) -> JobInfo:
    return JobInfo(
        job_id=job.native_id,
        job_state=job.state or JobState.UNDETERMINED,
        job_sub_state=job.sub_state,
        annotation=job.annotation,
        job_name=job.name,
        exit_status=job.exit_status,
        terminating_signal=signal_name(job.signal) if job.signal else None,
        drms=site.name,
        job_owner=job.account,
        queue_name=job.queue,
        slots=job.slots,
        allocated_machines=[SlotInfo(machine_name=name, slots=slots) for name, slots in job.machines] or None,
        wallclock_time=job.started_at and round(max((job.finished_at or time.time()) - job.started_at, 0), 3),
        submission_time=job.submitted_at,
        dispatch_time=job.started_at,
        finish_time=job.finished_at,
        confirmed_at=at,
        native_id=job.native_id,
        native_state=job.native_state,
    )


def _matches(job: JobInfo, wanted: JobFilter) -> bool:
    if wanted.label or wanted.in_array or (wanted.job_state and job.job_state not in wanted.job_state):
        return False
    if any(getattr(wanted, name) not in (None, getattr(job, name)) for name in _EQUAL):
        return False
    for name in _AT_LEAST:
        if (least := getattr(wanted, name)) and not ((value := getattr(job, name)) and value >= least):
            return False
    slots = {machine.machine_name: machine.slots or 0 for machine in job.allocated_machines or ()}
    demands = (machine.partition(":") for machine in wanted.allocated_machines or ())
    return all(slots.get(host, -1) >= int(count or 0) for host, _, count in demands)
