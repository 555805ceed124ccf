"""What the engine has to do."""

import time
from collections.abc import Sequence

from sqlalchemy import bindparam as bind
from sqlalchemy import func, select

from app.store.jobs import TEMPLATE
from app.store.rows import SELECT_JOBS, JobRow, job_rows, jobs
from app.store.sql import Prepared, Tx
from app.store.tables import Phase, Stray, table_of
from schemas.states import JobState

strays = table_of(Stray)

_OF_PHASE = (jobs.c.drms == bind("drms"), jobs.c.phase == bind("phase"))
_IN_PHASE = Prepared(SELECT_JOBS.where(*_OF_PHASE))
_IN_LANE = Prepared(
    SELECT_JOBS.add_columns(TEMPLATE)
    .where(*_OF_PHASE, jobs.c.lane == bind("lane"), jobs.c.state != bind("other_than"))
    .order_by(jobs.c.id)
    .limit(bind("most"))
)
_NEXT_LANE = Prepared(select(func.min(jobs.c.lane)).where(*_OF_PHASE, jobs.c.lane > bind("after")))
_DUE = Prepared(
    SELECT_JOBS.where(jobs.c.drms == bind("drms"), jobs.c.due_at <= bind("now"))
    .order_by(jobs.c.due_at)
    .limit(bind("most"))
)


def lanes(tx: Tx, drms: str, phase: Phase) -> list[int]:
    """The lanes that have jobs in a phase, found by skipping through the index."""
    found = [0]
    while lane := tx.fetch(_NEXT_LANE, drms=drms, phase=phase, after=found[-1])[0][0]:
        found.append(lane)
    return found[1:]


def in_lane(tx: Tx, drms: str, phase: Phase, lane: int, most: int, held: bool = True) -> list[tuple[JobRow, str]]:
    """The oldest jobs of a lane that are in a phase, with their templates."""
    rows = tx.fetch(
        _IN_LANE, drms=drms, phase=phase, lane=lane, most=most, other_than="" if held else JobState.QUEUED_HELD
    )
    return [(JobRow._make(row[:-1]), row[-1]) for row in rows]


def count_in_lane(tx: Tx, drms: str, phase: Phase, lane: int) -> int:
    count: int = tx.value(select(func.count()).where(jobs.c.drms == drms, jobs.c.phase == phase, jobs.c.lane == lane))
    return count


def ids_in_lane(tx: Tx, drms: str, phases: Sequence[Phase], lane: int, most: int | None = None) -> list[int]:
    query = select(jobs.c.id).where(jobs.c.drms == drms, jobs.c.phase.in_(phases), jobs.c.lane == lane)
    return tx.values(query.limit(most))


def may_be_running(tx: Tx, drms: str, lane: int) -> int:
    """How many of a lane's jobs the scheduler may run at once, as things stand."""
    parts = tx.rows(
        select(func.count(), func.max(jobs.c.part_limit))
        .where(jobs.c.drms == drms, jobs.c.phase.in_([Phase.SUBMITTING, Phase.SUBMITTED]), jobs.c.lane == lane)
        .group_by(jobs.c.tag)
    )
    return sum(min(count, limit or count) for count, limit in parts)


def handed_over(tx: Tx, drms: str) -> list[JobRow]:
    """The jobs that the scheduler has, or may have."""
    # In this order, a job that moves on between the two reads is missed, and not seen twice.
    submitted = tx.fetch(_IN_PHASE, drms=drms, phase=Phase.SUBMITTED)
    return job_rows([*submitted, *tx.fetch(_IN_PHASE, drms=drms, phase=Phase.SUBMITTING)])


def due(tx: Tx, drms: str, most: int) -> list[JobRow]:
    return job_rows(tx.fetch(_DUE, drms=drms, now=time.time(), most=most))


def get_strays(tx: Tx, drms: str) -> list[Stray]:
    return tx.all(Stray, strays.select().where(strays.c.drms == drms))


def add_strays(tx: Tx, abandoned: Sequence[JobRow]) -> None:
    now = time.time()
    tags = {job.tag for job in abandoned}
    known = {tuple(row) for row in tx.rows(select(strays.c.tag, strays.c.task).where(strays.c.tag.in_(tags)))}
    rows = (
        {"tag": job.tag, "task": job.task, "job_id": job.id, "drms": job.drms, "account": job.account}
        for job in abandoned
        if (job.tag, job.task) not in known
    )
    tx.insert(strays, (row | {"created_at": now} for row in rows))


def prune_strays(tx: Tx, before: float) -> None:
    tx.run(strays.delete().where(strays.c.created_at < before))
