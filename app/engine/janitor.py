"""Removes what has had its time. Every replica may do so."""

import asyncio
import time

from app.config.limits import Retention
from app.engine.term import JOBS_PER_WRITE
from app.store import arrays, events, jobs, keys, work
from app.store.database import Database

_DAY = 86_400
_ROWS_PER_WRITE = 5000
_STALLED_AFTER = 60


async def run_janitor(db: Database, retention: Retention) -> None:
    pruners = {events.prune_events: retention.event_days, keys.prune_keys: retention.idempotency_key_days}
    while True:
        now = time.time()
        for prune, days in pruners.items():
            while await db.write(prune, now - days * _DAY, _ROWS_PER_WRITE) == _ROWS_PER_WRITE:
                pass
        await db.write(work.prune_strays, now - _DAY)
        for array_id in await db.write(arrays.give_up_stalled, now - _STALLED_AFTER):
            await discard_array(db, array_id)
        await asyncio.sleep(min(60, max(min(pruners.values()) * _DAY / 2, 0.5)))


async def discard_array(db: Database, array_id: int) -> None:
    """Remove an array that was never acknowledged, and of which the scheduler has nothing."""
    ids = await db.read(arrays.member_ids, array_id)
    for at in range(0, len(ids), JOBS_PER_WRITE):
        await db.write(jobs.delete_jobs, ids[at : at + JOBS_PER_WRITE])
    await db.write(arrays.delete_array, array_id)
