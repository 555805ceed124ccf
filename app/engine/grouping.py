"""Turns stored jobs into groups for the scheduler."""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from adapters.accounts import Account
from adapters.contract import Request, SchedulerInfo, Submission
from adapters.launch.script import Task
from adapters.reservations import Reserved
from app.engine.site import Site
from app.ids import Kind
from app.store.reservations import get_reservation, granted_as, users_of
from app.store.rows import JobRow, job_folder, session_folder
from app.translate.needs import needs_machines, parts_of, request_of, shape_of
from app.translate.program import places_of, task_of
from schemas.errors import DeniedByDrms, InvalidArgument
from schemas.reservations import ReservationState
from schemas.states import HELD
from schemas.template import JobTemplate

Planned = tuple[JobRow, JobTemplate]


class Group(NamedTuple):
    submission: Submission
    jobs: list[JobRow]
    """In the order of their tasks. A group without tasks holds one job that is too large to submit."""


def by_shape(rows: Sequence[tuple[JobRow, str]]) -> list[list[Planned]]:
    """Jobs that could share a native array, the oldest first."""
    templates: dict[str, tuple[JobTemplate, str]] = {}
    alike = defaultdict(list)
    for job, text in rows:
        if text not in templates:
            template = JobTemplate.model_validate_json(text)
            templates[text] = template, shape_of(template)
        template, shape = templates[text]
        alike[shape, job.state in HELD].append((job, template))
    return list(alike.values())


async def resolve_request(site: Site, template: JobTemplate) -> Request:
    """Raises InvalidArgument if the request cannot be met, and TryLater if that cannot be told now."""
    survey = reservation = None
    if needs_machines(template):
        survey = await site.survey(parts_of(template), (await site.machines.get(max_age=60)).value)
    if template.reservation_id:
        reservation = (await usable_reservation(site, template.reservation_id, max_age=60)).native_id
    return request_of(template, site.settings, survey, reservation)


async def usable_reservation(site: Site, reservation_id: str, max_age: float, account: str | None = None) -> Reserved:
    """One of ours by its id, or by its native id one that was made elsewhere, whose users the scheduler checks."""
    if not (number := Kind.RESERVATION.read(reservation_id)):
        for other in (await site.foreign_reservations(max_age)).value:
            if other.native_id == reservation_id:
                return other
    row = await site.db.peek(get_reservation, number)
    if row is None or row.drms != site.name:
        raise InvalidArgument(f"reservationId: {site.name} has no reservation {reservation_id!r}. Check the id.")
    if account and account not in users_of(row):
        raise DeniedByDrms(f"reservationId: {account} is not in the reservation's usersACL. Use another, or none.")
    if row.state != ReservationState.GRANTED or not (granted := granted_as(row)):
        raise InvalidArgument(f"reservationId: the reservation is {row.state}, and jobs need it to be GRANTED.")
    return granted


def new_tag(site: Site) -> str:
    return f"{site.instance}-{secrets.token_hex(6)}"


def groups_of(
    site: Site,
    account: Account,
    request: Request,
    planned: Sequence[Planned],
    scheduler: SchedulerInfo,
    most: int,
) -> Iterator[Group]:
    """Split jobs of one shape at the scheduler's limits."""
    most = 1 if request.components else min(most, scheduler.max_group_size)
    group = None
    for job, template in planned:
        task = _task(site, account, job, template)
        if group and len(group.jobs) < most and group.submission.script.add(task, scheduler.max_script_bytes):
            group.jobs.append(job)
            continue
        if group:
            yield _named(group)
        submission = site.new_submission(new_tag(site), account, job.work_root, request)
        group = Group(submission._replace(hold=job.state in HELD), [job])
        if not submission.script.add(task, scheduler.max_script_bytes):
            yield group
            group = None
    if group:
        yield _named(group)


def _task(site: Site, account: Account, job: JobRow, template: JobTemplate) -> Task:
    folder = job_folder(job)
    session = session_folder(job.work_root, job.session_id)
    places = places_of(template, account.home, session, folder, job.array_index)
    return task_of(template, site.settings, Kind.JOB.spell(job.id), folder, places, job.array_index)


def _named(group: Group) -> Group:
    names = {job.job_name for job in group.jobs}
    return Group(group.submission._replace(name=names.pop()), group.jobs) if len(names) == 1 else group
