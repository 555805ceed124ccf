"""Reads jobs and arrays."""

import json
import re
from collections.abc import Callable, Sequence

from app.gateway import Gateway
from app.ids import Kind
from app.services.access import no_such_job
from app.services.views import array_info, cut_page, job_info, position_of
from app.store import arrays, jobs, search
from app.store.arrays import ArrayRow
from app.store.rows import JobRow
from app.store.tables import Session
from app.translate.masking import masked
from schemas.arrays import ArrayInfo
from schemas.base import Page
from schemas.errors import InvalidArgument
from schemas.jobs import JobFilter, JobInfo, Order, OrderedPaging, Paging, StateChange
from schemas.template import JobTemplate


def check_filter(wanted: JobFilter) -> int | None:
    """Returns the position of its cursor."""
    for machine in wanted.allocated_machines or ():
        if not re.fullmatch(r"[^:]+(:[0-9]{1,9})?", machine):
            raise InvalidArgument(f"allocatedMachines: {machine!r} is neither HOST nor HOST:SLOTS.")
    return position_of(wanted)


def job_page(
    gateway: Gateway,
    rows: Sequence[JobRow],
    paging: Paging,
    position: Callable[[JobRow], int | None] = lambda job: job.id,
) -> Page[JobInfo]:
    page, cursor = cut_page(rows, paging, position)
    return Page[JobInfo].model_construct(items=[job_info(gateway, job) for job in page], next=cursor)


async def list_session_jobs(gateway: Gateway, session: Session, wanted: JobFilter) -> Page[JobInfo]:
    return job_page(
        gateway, await gateway.db.read(search.session_jobs, session.id, wanted, check_filter(wanted)), wanted
    )


async def list_array_jobs(gateway: Gateway, array: ArrayRow, wanted: JobFilter) -> Page[JobInfo]:
    rows = await gateway.db.read(search.array_jobs, array.id, wanted, check_filter(wanted))
    return job_page(gateway, rows, wanted, lambda job: job.array_index)


async def shown_template(gateway: Gateway, job: JobRow) -> JobTemplate:
    for text in (await gateway.db.peek(jobs.get_templates, [job.id])).values():
        return masked(JobTemplate.model_validate_json(text))
    raise no_such_job(Kind.JOB.spell(job.id))


async def history_of(gateway: Gateway, job: JobRow) -> Page[StateChange]:
    lines = map(json.loads, (await gateway.db.peek(jobs.get_history, job.id) or "").splitlines())
    return Page[StateChange](
        items=[
            StateChange(time=at, job_state=state, job_sub_state=sub_state, annotation=annotation)
            for at, state, sub_state, annotation in lines
        ]
    )


async def describe_array(gateway: Gateway, array: ArrayRow) -> ArrayInfo:
    return array_info(array, await gateway.db.read(arrays.count_members, array.id))


async def list_arrays(gateway: Gateway, session: Session, paging: OrderedPaging) -> Page[ArrayInfo]:
    newest = paging.order == Order.NEWEST
    rows = await gateway.db.read(arrays.list_arrays, session.id, position_of(paging), newest, paging.limit + 1)
    page, cursor = cut_page(rows, paging, lambda array: array.id)
    return Page[ArrayInfo](items=[await describe_array(gateway, array) for array in page], next=cursor)
