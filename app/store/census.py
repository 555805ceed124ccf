"""Counts live jobs."""

from collections.abc import Sequence

from sqlalchemy import func, select

from app.store.rows import jobs, sessions
from app.store.sql import Tx
from schemas.states import LIVE


def live_jobs_of(tx: Tx, owner: str) -> int:
    """By way of the sessions, so that an index alone answers and other users' jobs cost nothing."""
    own = select(sessions.c.id).where(sessions.c.owner == owner)
    count: int = tx.value(select(func.count()).where(jobs.c.session_id.in_(own), jobs.c.state.in_(LIVE)))
    return count


def live_jobs_by_state(tx: Tx) -> Sequence[tuple[str, str, int]]:
    """DRMS, state and count."""
    columns = (jobs.c.drms, jobs.c.state)
    return tx.rows(select(*columns, func.count()).where(jobs.c.phase.is_not(None)).group_by(*columns))
