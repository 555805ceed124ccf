"""The one way in which jobs come to be and change: each change commits with its history and its events."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from sqlalchemy import bindparam as bind

from app.store import hub
from app.store.jobs import get_jobs
from app.store.rows import JobRow, jobs
from app.store.sql import Prepared, Tx, Values, by_columns
from app.store.tables import Event, Phase, table_of
from app.store.terms import add_terms, remove_terms
from schemas.events import EventKind
from schemas.states import EXECUTING, NOT_STARTED, JobState, steps

events = table_of(Event)

CONTROL = "control"

Decision = Callable[[JobRow], Values | None]
"""The columns to change, given the job as it is now."""


@lru_cache(64)
def history_line(at: float, state: str, sub_state: str | None = None, annotation: str | None = None) -> str:
    return json.dumps([at, state, sub_state, annotation]) + "\n"


def insert_jobs(tx: Tx, rows: Sequence[Values]) -> None:
    """They are unannounced, and the engine is woken only by `wake_engine`."""
    tx.insert(jobs, rows)
    named = (
        (row["id"], row["session_id"], row.get("job_name"), row.get("labels"), row.get("machines")) for row in rows
    )
    add_terms(tx, named)


def wake_engine(tx: Tx, drms: str, lane: int, phases: Iterable[Phase]) -> None:
    tx.notices.update((hub.work_of(drms, phase), lane) for phase in phases)


def announce(job: JobRow) -> Values | None:
    return {"unannounced": None} if job.unannounced else None


def if_unchanged(updates: Iterable[tuple[JobRow, Values]]) -> tuple[list[int], Decision]:
    """The arguments for `amend` that apply each change unless the job has changed since it was read."""
    planned = {job.id: (job, changes) for job, changes in updates}
    return list(planned), lambda job: planned[job.id][1] if planned[job.id][0] == job else None


def amend(tx: Tx, ids: Iterable[int], decide: Decision) -> list[int]:
    """Change jobs, and return the ids of those that did. Jobs that have ended keep their state."""
    now = time.time()
    updates, news, placed = [], [], []
    for job in get_jobs(tx, ids):
        if not (changes := decide(job)):
            continue
        update = {"job": job.id, **changes}
        state, sub_state = changes.get("state", job.state), changes.get("sub_state", job.sub_state)
        way = _way(job, changes)
        if way:
            passed = "".join(history_line(now, between) for between in way[:-1])
            update["history"] = passed + history_line(now, state, sub_state, changes.get("annotation"))
            if state not in NOT_STARTED:
                tx.notify(hub.PROGRESS)
        told = [(EventKind.NEW_STATE, step) for step in way] or _other_news(job, changes)
        if job.unannounced:
            if changes.get("unannounced", True) and (not way or "unannounced" in changes):
                told = []
            else:
                told = [(EventKind.NEW_STATE, step) for step in (job.state, *way)]
                update["unannounced"] = None
        for at, (kind, step) in enumerate(told, 1):
            news.append(_event(job, now, kind, step, sub_state if at == len(told) else None))
        updates.append(update)
        if changes.get("machines", job.machines) != job.machines:
            placed.append((job, changes["machines"]))
        _notify(tx, job, changes, bool(told))
    for columns, alike in by_columns(updates).items():
        tx.run_many(_update(columns), alike)
    tx.insert(events, news)
    if placed:
        remove_terms(tx, ((job.id, job.session_id, None, None, job.machines) for job, _ in placed))
        add_terms(tx, ((job.id, job.session_id, None, None, machines) for job, machines in placed))
    return [update["job"] for update in updates]


def _way(job: JobRow, changes: Values) -> tuple[JobState, ...]:
    """The states that the job passes through, also those that polling missed."""
    goal = changes.get("state", job.state)
    stops = []
    if job.state not in EXECUTING and changes.get("dispatch_time"):
        stops.append(JobState.RUNNING)
    elif job.state in EXECUTING and goal in EXECUTING and changes.get("restarts"):
        stops.append(JobState.REQUEUED)
    elif goal == job.state:
        return ()
    way: tuple[JobState, ...] = ()
    for stop in (*stops, goal):
        way += steps(way[-1] if way else job.state, stop)
    return way


def _other_news(job: JobRow, changes: Values) -> list[tuple[EventKind, JobState]]:
    if job.machines and changes.get("machines") not in (None, job.machines):
        return [(EventKind.MIGRATED, job.state)]
    if changes.get("sub_state", job.sub_state) != job.sub_state:
        return [(EventKind.ATTRIBUTE_CHANGE, job.state)]
    return []


def _event(job: JobRow, now: float, kind: str, state: str, sub_state: str | None) -> Values:
    return {
        "time": now,
        "kind": kind,
        "owner": job.owner,
        "drms": job.drms,
        "session_id": job.session_id,
        "session_name": job.session_name,
        "job_id": job.id,
        "array_id": job.array_id,
        "array_index": job.array_index,
        "state": state,
        "sub_state": sub_state,
    }


def _notify(tx: Tx, job: JobRow, changes: Values, has_events: bool) -> None:
    phase = changes.get("phase")
    if phase == Phase.SUBMITTING:  # Nobody waits for that.
        return
    tx.notices.update(((job.id, 0), (job.array_id or job.id, 0), (job.session_id, 0)))
    if has_events:
        tx.notify(hub.events_of(job.owner))
    if phase:
        tx.notify(hub.work_of(job.drms, phase), job.lane)
    if changes.get("action"):
        tx.notify(hub.work_of(job.drms, CONTROL))


@cache
def _update(columns: tuple[str, ...]) -> Prepared:
    values = {name: bind(name, None, jobs.c[name].type) for name in columns if name != "job"}
    appended = {"history": jobs.c.history + values["history"]} if "history" in values else {}
    return Prepared(jobs.update().where(jobs.c.id == bind("job", None, jobs.c.id.type)).values(values | appended))
