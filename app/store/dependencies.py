"""Conditions that jobs wait for."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import select

from app.store import arrays
from app.store.jobs import arrays as array_table
from app.store.jobs import dependencies
from app.store.rows import jobs, sessions
from app.store.sql import Tx, Values, among
from schemas.states import ENDED, LIVE, NOT_STARTED, JobState
from schemas.template import Condition


class Ruling(NamedTuple):
    parent_id: int
    condition: Condition
    is_array: bool
    met: bool
    """If not, it never can be."""
    parent_state: str


def insert_dependencies(tx: Tx, rows: Iterable[Values]) -> None:
    tx.insert(dependencies, rows)


def owned_by(tx: Tx, owner: str, parent_ids: Collection[int]) -> set[int]:
    """Those of the jobs and arrays that exist and are the user's."""
    own_jobs = select(jobs.c.id).where(among(jobs.c.id, parent_ids), jobs.c.owner == owner)
    own_arrays = select(array_table.c.id).join_from(array_table, sessions, array_table.c.session_id == sessions.c.id)
    complete = (among(array_table.c.id, parent_ids), array_table.c.building_at.is_(None))
    return {*tx.values(own_jobs), *tx.values(own_arrays.where(*complete, sessions.c.owner == owner))}


def a_dependant(tx: Tx, parent_ids: Iterable[int]) -> int | None:
    """Some live job that waits for one of these."""
    waiting = select(jobs.c.id).join_from(dependencies, jobs, jobs.c.id == dependencies.c.job_id)
    query = waiting.where(among(dependencies.c.parent_id, parent_ids), jobs.c.phase.is_not(None))
    job_id: int | None = tx.value(query.limit(1))
    return job_id


def rulings(tx: Tx, drms: str) -> list[Ruling] | None:
    """The conditions that can be decided now, or None if there are no conditions at all."""
    awaited = select(dependencies.c.parent_id, dependencies.c.condition).where(dependencies.c.drms == drms)
    pairs = awaited.distinct().subquery()
    parents = tx.rows(select(pairs, jobs.c.state, jobs.c.dispatch_time).outerjoin(jobs, jobs.c.id == pairs.c.parent_id))
    decided = []
    for parent_id, condition, state, dispatch_time in parents:
        is_array, started = state is None, dispatch_time is not None
        if is_array:
            state, started = _as_one_job(tx, parent_id, condition)
        if condition == Condition.STARTED and started:
            decided.append(Ruling(parent_id, condition, is_array, True, state))
        elif state in ENDED:
            wanted = {Condition.SUCCEEDED: JobState.DONE, Condition.FAILED: JobState.FAILED}.get(condition)
            decided.append(
                Ruling(parent_id, condition, is_array, condition == Condition.ENDED or state == wanted, state)
            )
    return decided if parents else None


def _as_one_job(tx: Tx, array_id: int, condition: Condition) -> tuple[JobState, bool]:
    """An array has not failed while members are live, since the failed ones can be retried in place."""
    started = (
        condition == Condition.STARTED
        and not arrays.has_member(tx, array_id, NOT_STARTED)
        and arrays.all_dispatched(tx, array_id)
    )
    array = arrays.get_array(tx, array_id)
    if arrays.has_member(tx, array_id, LIVE):
        return JobState.RUNNING, started
    if array and (array.reaped_failures or arrays.has_member(tx, array_id, [JobState.FAILED])):
        return JobState.FAILED, started
    if array is None or arrays.has_member(tx, array_id, [JobState.UNDETERMINED]):
        return JobState.UNDETERMINED, started
    return JobState.DONE, started


def take_dependants(tx: Tx, drms: str, ruling: Ruling, most: int) -> list[int]:
    """Remove some of the rows that a ruling settles, and return their jobs."""
    settled = (dependencies.c.parent_id == ruling.parent_id, dependencies.c.condition == ruling.condition)
    ids = tx.values(select(dependencies.c.job_id).where(*settled, dependencies.c.drms == drms).limit(most))
    tx.run(dependencies.delete().where(*settled, among(dependencies.c.job_id, ids)))
    return ids


def still_waiting(tx: Tx, job_ids: Sequence[int]) -> set[int]:
    return set(tx.values(select(dependencies.c.job_id).where(among(dependencies.c.job_id, job_ids)).distinct()))
