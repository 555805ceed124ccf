"""Reads and deletes jobs."""

import json
import time
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy import bindparam as bind

from app.ids import Kind
from app.store.rows import SELECT_JOBS, JobRow, job_rows, jobs, sessions
from app.store.sql import Prepared, Tx, among, id_list
from app.store.tables import Array, Dependency, table_of
from schemas.jobs import JobFilter, Order
from schemas.states import JobState

arrays = table_of(Array)
dependencies = table_of(Dependency)

TEMPLATE = func.coalesce(
    jobs.c.template, select(arrays.c.template).where(arrays.c.id == jobs.c.array_id).scalar_subquery()
)

_ONE = Prepared(SELECT_JOBS.where(jobs.c.id == bind("id")))
_TEMPLATES = Prepared(select(jobs.c.id, TEMPLATE).where(among(jobs.c.id)))
_MANY = Prepared(SELECT_JOBS.where(among(jobs.c.id)).order_by(jobs.c.id))


def get_job(tx: Tx, job_id: int) -> JobRow | None:
    rows = tx.fetch(_ONE, id=job_id)
    return JobRow._make(rows[0]) if rows else None


def get_jobs(tx: Tx, ids: Iterable[int]) -> list[JobRow]:
    return job_rows(tx.fetch(_MANY, ids=id_list(ids)))


def get_templates(tx: Tx, ids: Iterable[int]) -> dict[int, str]:
    return dict(tx.fetch(_TEMPLATES, ids=id_list(ids)))


def get_history(tx: Tx, job_id: int) -> str | None:
    history: str | None = tx.value(select(jobs.c.history).where(jobs.c.id == job_id))
    return history


def encode_pairs(pairs: dict[str, str] | dict[str, int | None]) -> str:
    """JSON in which a filter can look for a whole pair as text: each has a line of its own."""
    return json.dumps(pairs, indent=0, separators=(",", ":"))


def _matching(wanted: JobFilter) -> list[ColumnElement[bool]]:
    equal = {
        jobs.c.id: None if wanted.job_id is None else Kind.JOB.read(wanted.job_id),
        jobs.c.job_name: wanted.job_name,
        jobs.c.sub_state: wanted.job_sub_state,
        jobs.c.exit_status: wanted.exit_status,
        jobs.c.terminating_signal: wanted.terminating_signal,
        jobs.c.submission_machine: wanted.submission_machine,
        sessions.c.account: wanted.job_owner,
        jobs.c.slots: wanted.slots,
        jobs.c.queue_name: wanted.queue_name,
    }
    at_least = {
        jobs.c.cpu_time: wanted.cpu_time,
        # Answers show microseconds, and a time that was read from one must match its own job.
        jobs.c.submission_time: wanted.submission_time and wanted.submission_time.timestamp() - 1e-6,
        jobs.c.dispatch_time: wanted.dispatch_time and wanted.dispatch_time.timestamp() - 1e-6,
        jobs.c.finish_time: wanted.finish_time and wanted.finish_time.timestamp() - 1e-6,
    }
    tests = [column == value for column, value in equal.items() if value is not None]
    tests += [column >= value for column, value in at_least.items() if value is not None]
    if wanted.in_array is not None:
        tests.append(jobs.c.array_id.is_not(None) if wanted.in_array else jobs.c.array_id.is_(None))
    if wanted.job_state:
        tests.append(jobs.c.state.in_(wanted.job_state))
    if wanted.wallclock_time is not None:
        current = func.coalesce(time.time() - jobs.c.running_since, 0)
        tests.append(func.coalesce(jobs.c.wallclock_time, 0) + current >= wanted.wallclock_time)
    for label in wanted.label or ():
        key, has_value, value = label.partition("=")
        tests.append(_contains(jobs.c.labels, f"\n{json.dumps(key)}:{json.dumps(value) if has_value else ''}"))
    for machine in wanted.allocated_machines or ():
        tests.append(_contains(jobs.c.machines, f"\n{json.dumps(machine.partition(':')[0])}:"))
    return tests


def _contains(column: ColumnElement[str], text: str) -> ColumnElement[bool]:
    return func.replace(column, text, "") != column  # SQLite's LIKE would ignore case.


def _has_slots(job: JobRow, wanted: JobFilter) -> bool:
    demands = (machine.partition(":") for machine in wanted.allocated_machines or ())
    return all((json.loads(job.machines or "{}").get(host) or 0) >= int(slots) for host, _, slots in demands if slots)


def _page(tx: Tx, scope: Select[*tuple[object, ...]], key: str, wanted: JobFilter, after: int | None) -> list[JobRow]:
    """Up to one more than the limit, which tells that another page follows."""
    column, newest = jobs.c[key], wanted.order == Order.NEWEST
    query = scope.where(*_matching(wanted)).order_by(column.desc() if newest else column).limit(wanted.limit + 1)
    found: list[JobRow] = []
    while len(found) <= wanted.limit:
        rest = query if after is None else query.where(column < after if newest else column > after)
        rows = job_rows(tx.rows(rest))
        found += [job for job in rows if _has_slots(job, wanted)] if wanted.allocated_machines else rows
        if len(rows) <= wanted.limit:
            break
        after = getattr(rows[-1], key)
    return found[: wanted.limit + 1]


def session_jobs(tx: Tx, session_id: int, wanted: JobFilter, after: int | None) -> list[JobRow]:
    return _page(tx, SELECT_JOBS.where(jobs.c.session_id == session_id), "id", wanted, after)


def array_jobs(tx: Tx, array_id: int, wanted: JobFilter, after: int | None) -> list[JobRow]:
    return _page(tx, SELECT_JOBS.where(jobs.c.member_of == array_id), "array_index", wanted, after)


def drms_jobs(tx: Tx, drms: str, owner: str | None, wanted: JobFilter, after: int | None) -> list[JobRow]:
    """The jobs of one user, or of all."""
    scope = select(sessions.c.id).where(sessions.c.drms == drms)
    ids = tx.values(scope if owner is None else scope.where(sessions.c.owner == owner))
    if len(ids) > 50:
        return _page(tx, SELECT_JOBS.where(among(jobs.c.session_id + 0, ids)), "id", wanted, after)
    found = [job for session_id in ids for job in session_jobs(tx, session_id, wanted, after)]
    return sorted(found, key=lambda job: job.id, reverse=wanted.order == Order.NEWEST)[: wanted.limit + 1]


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
    tx.run(dependencies.delete().where(among(dependencies.c.job_id, ids)))
    tx.run(jobs.delete().where(among(jobs.c.id, ids)))
    tx.notices.update((job_id, 0) for job_id in ids)
