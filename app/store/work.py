"""What the engine has to do."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Text, func, select
from sqlalchemy import bindparam as bind

from app.store.jobs import shared_template
from app.store.rows import SELECT_JOBS, JobRow, compact_job_rows, job_rows, jobs
from app.store.sql import Prepared, Tx
from app.store.tables import Phase, Stray, table_of
from schemas.states import JobState, SubState

strays = table_of(Stray)

_OF_PHASE = (jobs.c.drms == bind("drms"), jobs.c.phase == bind("phase"))
_IN_PHASE = Prepared(SELECT_JOBS.where(*_OF_PHASE))
_RESTING = bind("resting", type_=Text)
_READY = (
    *_OF_PHASE,
    jobs.c.lane == bind("lane"),
    jobs.c.state != bind("other_than"),
    func.replace(_RESTING, "\n" + func.coalesce(jobs.c.queue_name, "") + "\n", "") == _RESTING,
)
_OLDEST_READY = Prepared(
    SELECT_JOBS.add_columns(jobs.c.template).where(*_READY).order_by(jobs.c.id).limit(bind("most"))
)
_COUNT_READY = Prepared(
    select(func.count()).select_from(select(jobs.c.id).where(*_READY).limit(bind("most")).subquery())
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


@dataclass(frozen=True)
class Ready:
    """The jobs of a lane that may go to the scheduler."""

    drms: str
    lane: int
    with_held: bool
    resting_queues: Sequence[str] = ()
    """The jobs for these queues are left out. The empty name is the default queue."""

    def count(self, tx: Tx, most: int) -> int:
        return int(self._fetch(tx, _COUNT_READY, most)[0][0])

    def oldest(self, tx: Tx, most: int) -> list[tuple[JobRow, str]]:
        """With their templates."""
        rows = self._fetch(tx, _OLDEST_READY, most)
        shared = shared_template(tx, self.lane) or ""
        return [(JobRow._make(row[:-1]), row[-1] or shared) for row in rows]

    def _fetch(self, tx: Tx, query: Prepared, most: int) -> Sequence[Any]:
        other_than = "" if self.with_held else JobState.QUEUED_HELD
        resting = "".join(f"\n{queue}\n" for queue in self.resting_queues)
        lane = {"drms": self.drms, "phase": Phase.READY, "lane": self.lane}
        return tx.fetch(query, **lane, other_than=other_than, resting=resting, most=most)


def ids_in_lane(tx: Tx, drms: str, phases: Sequence[Phase], lane: int, most: int | None = None) -> list[int]:
    query = select(jobs.c.id).where(jobs.c.drms == drms, jobs.c.phase.in_(phases), jobs.c.lane == lane)
    return tx.values(query.limit(most))


def on_their_way(tx: Tx, drms: str, lane: int) -> list[int]:
    """The ready jobs that do not yet say that they must wait."""
    ready = (jobs.c.drms == drms, jobs.c.phase == Phase.READY, jobs.c.lane == lane)
    return tx.values(select(jobs.c.id).where(*ready, jobs.c.sub_state == SubState.SUBMITTING))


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
    phases = (Phase.SUBMITTED, Phase.SUBMITTING)
    return compact_job_rows(row for phase in phases for row in tx.stream(_IN_PHASE, drms=drms, phase=phase))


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
