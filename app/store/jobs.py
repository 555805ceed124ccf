"""Reads and deletes jobs."""

import json
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import bindparam as bind
from sqlalchemy import func, select

from app.store.rows import SELECT_JOBS, JobRow, job_rows, jobs, sessions
from app.store.sql import Prepared, Tx, among, id_list
from app.store.tables import Array, Dependency, table_of
from app.store.terms import remove_terms
from schemas.states import JobState

arrays = table_of(Array)
dependencies = table_of(Dependency)

_ONE = Prepared(SELECT_JOBS.where(jobs.c.id == bind("id")))
_TEMPLATES = Prepared(select(jobs.c.id, jobs.c.array_id, jobs.c.template).where(among(jobs.c.id)))
_SHARED_TEMPLATE = Prepared(select(arrays.c.template).where(arrays.c.id == bind("id")))
_MANY = Prepared(SELECT_JOBS.where(among(jobs.c.id)).order_by(jobs.c.id))


def get_job(tx: Tx, job_id: int) -> JobRow | None:
    rows = tx.fetch(_ONE, id=job_id)
    return JobRow._make(rows[0]) if rows else None


def get_jobs(tx: Tx, ids: Iterable[int]) -> list[JobRow]:
    return job_rows(tx.fetch(_MANY, ids=id_list(ids)))


def get_templates(tx: Tx, ids: Iterable[int]) -> dict[int, str]:
    """The members of a range get one and the same text, however large it is."""
    rows = tx.fetch(_TEMPLATES, ids=id_list(ids))
    shared = {array_id: shared_template(tx, array_id) for array_id in {row[1] for row in rows if row[2] is None}}
    return {job_id: text or shared[array_id] or "" for job_id, array_id, text in rows}


def shared_template(tx: Tx, array_id: int) -> str | None:
    return next((text for (text,) in tx.fetch(_SHARED_TEMPLATE, id=array_id)), None)


def get_history(tx: Tx, job_id: int) -> str | None:
    history: str | None = tx.value(select(jobs.c.history).where(jobs.c.id == job_id))
    return history


def encode_pairs(pairs: dict[str, str] | dict[str, int | None]) -> str:
    """JSON in which a filter can look for a whole pair as text: each has a line of its own."""
    return json.dumps(pairs, indent=0, separators=(",", ":"))


def count_jobs(tx: Tx, drms: str, owner: str) -> int:
    own = select(sessions.c.id).where(sessions.c.drms == drms, sessions.c.owner == owner)
    count: int = tx.value(select(func.count()).where(jobs.c.session_id.in_(own)))
    return count


def session_has(tx: Tx, session_id: int, states: Collection[JobState]) -> bool:
    query = select(jobs.c.id).where(jobs.c.session_id == session_id, jobs.c.state.in_(states)).limit(1)
    return tx.value(query) is not None


def lines_of(tx: Tx, origins: Collection[int]) -> list[JobRow]:
    """Jobs and their retries, the oldest first. Each line shares one folder."""
    retries = tx.values(select(jobs.c.id).where(among(jobs.c.origin_id, origins)))
    return get_jobs(tx, [*origins, *retries])


def delete_jobs(tx: Tx, ids: Sequence[int]) -> None:
    named = select(jobs.c.id, jobs.c.session_id, jobs.c.job_name, jobs.c.labels, jobs.c.machines)
    remove_terms(tx, tx.rows(named.where(among(jobs.c.id, ids))))
    tx.run(dependencies.delete().where(among(dependencies.c.job_id, ids)))
    tx.run(jobs.delete().where(among(jobs.c.id, ids)))
    tx.notices.update((job_id, 0) for job_id in ids)
