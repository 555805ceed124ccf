"""Forgets jobs that ended long ago. It deletes rows only: the files are their owner's."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import ColumnElement, exists, or_, select

from app.ids import time_of
from app.store import arrays
from app.store.jobs import arrays as array_table
from app.store.jobs import delete_jobs, dependencies
from app.store.rows import jobs
from app.store.sql import Tx, among
from schemas.states import JobState


def _is_awaited(parent_id: ColumnElement[int]) -> ColumnElement[bool]:
    waiting = jobs.alias()
    return exists().where(
        dependencies.c.parent_id == parent_id, waiting.c.id == dependencies.c.job_id, waiting.c.phase.is_not(None)
    )


def _is_spent(before: float) -> list[ColumnElement[bool]]:
    awaited = or_(_is_awaited(jobs.c.id), _is_awaited(jobs.c.array_id))
    return [jobs.c.phase.is_(None), jobs.c.finish_time < before, ~awaited]


def spent_jobs(tx: Tx, before: float, after_id: int, most: int) -> tuple[list[int], int | None]:
    """Those to forget among the next jobs, and the id to go on from. An array is kept or forgotten whole."""
    page = tx.values(select(jobs.c.id).where(jobs.c.id > after_id).order_by(jobs.c.id).limit(most))
    spent = tx.rows(select(jobs.c.id, jobs.c.array_id).where(among(jobs.c.id, page), *_is_spent(before)))
    kept = {array_id for array_id in {row.array_id for row in spent} if array_id and _is_in_use(tx, array_id, before)}
    more = len(page) == most and time_of(page[-1]) < before  # Ids sort by age.
    return [row.id for row in spent if row.array_id not in kept], page[-1] if more else None


def _is_in_use(tx: Tx, array_id: int, before: float) -> bool:
    recent = or_(jobs.c.phase.is_not(None), jobs.c.finish_time >= before, _is_awaited(jobs.c.id))
    return tx.value(select(jobs.c.id).where(jobs.c.member_of == array_id, recent).limit(1)) is not None


def forget_jobs(tx: Tx, ids: Sequence[int], before: float) -> None:
    spent = tx.rows(select(jobs.c.id, jobs.c.member_of, jobs.c.state).where(among(jobs.c.id, ids), *_is_spent(before)))
    failures = Counter(job.member_of for job in spent if job.member_of and job.state != JobState.DONE)
    for array_id, count in failures.items():
        arrays.note_reaped_failures(tx, array_id, count)
    delete_jobs(tx, [job.id for job in spent])


def forget_empty_arrays(tx: Tx, before: float, most: int) -> int:
    empty = select(array_table.c.id).where(
        array_table.c.submission_time < before,
        array_table.c.building_at.is_(None),
        ~exists().where(jobs.c.member_of == array_table.c.id),
        ~_is_awaited(array_table.c.id),
    )
    ids = tx.values(empty.limit(most))
    for array_id in ids:
        arrays.delete_array(tx, array_id)
    return len(ids)
