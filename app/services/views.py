"""From rows to the documents that clients see."""

import json
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from app.gateway import Gateway
from app.ids import Kind
from app.store.arrays import ArrayRow
from app.store.rows import JobRow, array_folder, job_folder
from schemas.arrays import ArrayInfo
from schemas.errors import InvalidArgument
from schemas.jobs import JobInfo, Paging
from schemas.states import JobState

Row = TypeVar("Row")

_validate_job = JobInfo.__pydantic_validator__.validate_python


def job_info(gateway: Gateway, job: JobRow) -> JobInfo:
    site = gateway.sites.get(job.drms)
    document: dict[str, object] = {
        "jobId": Kind.JOB.spell(job.id),
        "jobState": job.state,
        "jobSubState": job.sub_state,
        "annotation": job.annotation,
        "jobName": job.job_name,
        "drms": job.drms,
        "sessionName": job.session_name,
        "jobOwner": job.account,
        "submissionMachine": job.submission_machine,
        "queueName": job.queue_name,
        "submissionTime": job.submission_time,
        "finishTime": None if job.phase else job.finish_time,
        "confirmedAt": (site and site.confirmation_of(job)) or job.confirmed_at,
        "nativeId": job.native_id,
        "nativeState": job.native_state,
        "workingDirectory": job.working_directory or job_folder(job),
    }
    if job.dispatch_time:
        current = time.time() - job.running_since if job.running_since else 0
        machines = json.loads(job.machines).items() if job.machines else ()
        document |= {
            "dispatchTime": job.dispatch_time,
            "wallclockTime": round((job.wallclock_time or 0) + current, 3),
            "cpuTime": job.cpu_time,
            "exitStatus": job.exit_status,
            "terminatingSignal": job.terminating_signal,
            "slots": job.slots,
            "allocatedMachines": [{"machineName": name, "slots": slots} for name, slots in machines] or None,
        }
    if job.array_id:
        document |= {"jobArrayId": Kind.ARRAY.spell(job.array_id), "arrayIndex": job.array_index}
    if job.labels:
        document["labels"] = json.loads(job.labels)
    if job.sweep_values:
        document["sweepValues"] = json.loads(job.sweep_values)
    if job.retry_of:
        document["retryOf"] = Kind.JOB.spell(job.retry_of)
    info: JobInfo = _validate_job(document)
    return info


def array_info(array: ArrayRow, counts: dict[JobState, int]) -> ArrayInfo:
    return ArrayInfo(
        job_array_id=Kind.ARRAY.spell(array.id),
        drms=array.drms,
        session_name=array.session_name,
        job_name=array.job_name,
        size=sum(counts.values()),
        counts=counts,
        directory=array_folder(array.work_root, array.id),
        max_parallel=array.max_parallel,
        submission_time=array.submission_time,
    )


def position_of(paging: Paging) -> int | None:
    if paging.cursor is None:
        return None
    if position := Kind.CURSOR.read(paging.cursor):
        return position
    raise InvalidArgument("The cursor is not one of ours. Pass the `next` of the page before.")


def cut_page(
    rows: Sequence[Row], paging: Paging, position: Callable[[Row], int | None]
) -> tuple[Sequence[Row], str | None]:
    """From rows that were read with one to spare: the page, and the cursor for the next."""
    if len(rows) <= paging.limit:
        return rows, None
    return rows[: paging.limit], Kind.CURSOR.spell(position(rows[paging.limit - 1]) or 0)
