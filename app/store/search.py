"""Lists the jobs that match a filter, without reading those that do not where an index can tell."""

import json
import time
from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select

from app.ids import Kind, first_id_at
from app.store.rows import SELECT_JOBS, JobRow, job_rows, jobs, sessions
from app.store.sql import Tx, among
from app.store.terms import terms, wanted_terms
from schemas.jobs import JobFilter, Order
from schemas.states import EXECUTING

_RARE = 2000
_ID_TO_SUBMISSION = 600  # A job gets its id no longer than this before its submission time.


def _lower_bounds(wanted: JobFilter) -> dict[str, float]:
    times = {name: getattr(wanted, name) for name in ("submission_time", "dispatch_time", "finish_time")}
    # Answers show microseconds, and a time that was read from one must match its own job.
    bounds = {name: instant.timestamp() - 1e-6 for name, instant in times.items() if instant}
    return bounds if wanted.cpu_time is None else bounds | {"cpu_time": wanted.cpu_time}


def _rare_ids(tx: Tx, session_id: int, wanted: JobFilter) -> list[int] | None:
    """The only jobs that can match, if a lower bound leaves few. If it leaves many, a scan soon fills a page."""
    own = select(jobs.c.id).where(jobs.c.session_id == session_id).limit(_RARE)
    if wanted.job_id:
        return [Kind.JOB.read(wanted.job_id)]
    for name, least in _lower_bounds(wanted).items():
        if name != "submission_time" and len(ids := tx.values(own.where(jobs.c[name] >= least))) < _RARE:
            return ids
    if wanted.wallclock_time:
        ids = tx.values(own.where(jobs.c.wallclock_time >= wanted.wallclock_time))
        if len(ids := ids + tx.values(own.where(jobs.c.state.in_(EXECUTING)))) < _RARE:
            return ids
    return None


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
    tests = [column == value for column, value in equal.items() if value is not None]
    # Adding 0 keeps the database from their indexes, whose order is not that of the list.
    tests += [jobs.c[name] + 0 >= least for name, least in _lower_bounds(wanted).items()]
    if wanted.submission_time:
        tests.append(
            jobs.c.id >= max(min(first_id_at(wanted.submission_time.timestamp() - _ID_TO_SUBMISSION), 2**62), 0)
        )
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
    return tests + [_contains(jobs.c.machines, f"\n{json.dumps(host)}:") for host in _hosts(wanted)]


def _hosts(wanted: JobFilter) -> list[str]:
    return [machine.partition(":")[0] for machine in wanted.allocated_machines or ()]


def _contains(column: ColumnElement[str], text: str) -> ColumnElement[bool]:
    return func.replace(column, text, "") != column  # SQLite's LIKE would ignore case.


def _has_slots(job: JobRow, wanted: JobFilter) -> bool:
    demands = (machine.partition(":") for machine in wanted.allocated_machines or ())
    return all((json.loads(job.machines or "{}").get(host) or 0) >= int(slots) for host, _, slots in demands if slots)


def _page(
    tx: Tx, scope: Select[*tuple[object, ...]], key: ColumnElement[Any], wanted: JobFilter, after: int | None
) -> list[JobRow]:
    """Up to one more than the limit, which tells that another page follows."""
    newest = wanted.order == Order.NEWEST
    query = scope.where(*_matching(wanted)).order_by(key.desc() if newest else key).limit(wanted.limit + 1)
    found: list[JobRow] = []
    while len(found) <= wanted.limit:
        rest = query if after is None else query.where(key < after if newest else key > after)
        rows = job_rows(tx.rows(rest))
        found += [job for job in rows if _has_slots(job, wanted)] if wanted.allocated_machines else rows
        if len(rows) <= wanted.limit:
            break
        after = rows[-1].array_index if key is jobs.c.array_index else rows[-1].id
    return found[: wanted.limit + 1]


def session_jobs(tx: Tx, session_id: int, wanted: JobFilter, after: int | None) -> list[JobRow]:
    if (ids := _rare_ids(tx, session_id, wanted)) is not None:
        return _page(
            tx, SELECT_JOBS.where(among(jobs.c.id, ids), jobs.c.session_id + 0 == session_id), jobs.c.id, wanted, after
        )
    if found := wanted_terms(session_id, wanted.job_name, wanted.label or (), _hosts(wanted)):
        named = SELECT_JOBS.join(terms, terms.c.job_id == jobs.c.id).where(terms.c.term == found[0])
        return _page(tx, named.where(jobs.c.session_id + 0 == session_id), terms.c.job_id, wanted, after)
    own = SELECT_JOBS.where(jobs.c.session_id == session_id)
    if len(states := set(wanted.job_state or ())) > 1:  # The index is in order only within one state.
        each = (wanted.model_copy(update={"job_state": [state]}) for state in states)
        return _merged((_page(tx, own, jobs.c.id, one, after) for one in each), wanted)
    return _page(tx, own, jobs.c.id, wanted, after)


def array_jobs(tx: Tx, array_id: int, wanted: JobFilter, after: int | None) -> list[JobRow]:
    return _page(tx, SELECT_JOBS.where(jobs.c.member_of == array_id), jobs.c.array_index, wanted, after)


def drms_jobs(tx: Tx, drms: str, owner: str | None, wanted: JobFilter, after: int | None) -> list[JobRow]:
    """The jobs of one user, or of all."""
    scope = select(sessions.c.id).where(sessions.c.drms == drms)
    ids = tx.values(scope if owner is None else scope.where(sessions.c.owner == owner))
    if len(ids) > 50:
        return _page(tx, SELECT_JOBS.where(among(jobs.c.session_id + 0, ids)), jobs.c.id, wanted, after)
    return _merged((session_jobs(tx, session_id, wanted, after) for session_id in ids), wanted)


def _merged(pages: Iterable[list[JobRow]], wanted: JobFilter) -> list[JobRow]:
    found = {job.id: job for page in pages for job in page}  # A job may have moved from one page to another.
    return [found[job_id] for job_id in sorted(found, reverse=wanted.order == Order.NEWEST)[: wanted.limit + 1]]
