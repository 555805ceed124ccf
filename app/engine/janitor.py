"""Removes what has had its time. Every replica may do so."""

import asyncio
import time

from adapters.words import parts
from app.config.limits import Retention
from app.engine.term import JOBS_PER_WRITE
from app.store import arrays, events, jobs, keys, passes, retention, work
from app.store.database import Database

_DAY = 86_400
_ROWS_PER_WRITE = 5000
_JOBS_PER_READ = 10_000
_JOBS_EVERY = 3600
_STALLED_AFTER = 60
_PASS_DAYS = 1 / 24  # A spent code is remembered past its expiry, since replicas' clocks may differ.


async def run_janitor(db: Database, kept: Retention) -> None:
    pruners = {
        events.prune_events: kept.event_days,
        keys.prune_keys: kept.idempotency_key_days,
        passes.prune_passes: _PASS_DAYS,
    }
    jobs_due = 0.0
    while True:
        now = time.time()
        for prune, days in pruners.items():
            while await db.write(prune, now - days * _DAY, _ROWS_PER_WRITE) == _ROWS_PER_WRITE:
                pass
        await db.write(work.prune_strays, now - _DAY)
        for array_id in await db.write(arrays.give_up_stalled, now - _STALLED_AFTER):
            await discard_array(db, array_id)
        if now >= jobs_due:
            await _forget_jobs(db, now - kept.job_days * _DAY)
            jobs_due = now + min(_JOBS_EVERY, kept.job_days * _DAY / 2)
        await asyncio.sleep(min(60, max(min(*pruners.values(), kept.job_days) * _DAY / 2, 0.5)))


async def _forget_jobs(db: Database, before: float) -> None:
    position: int | None = 0
    while position is not None:
        spent, position = await db.read(retention.spent_jobs, before, position, _JOBS_PER_READ)
        for part in parts(spent, JOBS_PER_WRITE):
            await db.write(retention.forget_jobs, part, before)
    while await db.write(retention.forget_empty_arrays, before, JOBS_PER_WRITE) == JOBS_PER_WRITE:
        pass


async def discard_array(db: Database, array_id: int) -> None:
    """Remove an array that was never acknowledged, and of which the scheduler has nothing."""
    ids = await db.read(arrays.member_ids, array_id)
    for part in parts(ids, JOBS_PER_WRITE):
        await db.write(jobs.delete_jobs, part)
    await db.write(arrays.delete_array, array_id)
