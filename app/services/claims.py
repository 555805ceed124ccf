"""Removes the claims of reaped jobs, once no copy of them can start."""

import asyncio
import time
from collections.abc import Sequence

from adapters.launch.records import record_paths
from app.gateway import Gateway
from app.ids import Kind
from app.services.removal import remove_paths
from app.store.rows import JobRow


async def release_claims(gateway: Gateway, reaped: Sequence[JobRow]) -> None:
    """For jobs of one session. A scheduler that crashes before it has saved a job's start will start it again."""
    claims = {
        record_paths(job.work_root, Kind.JOB.spell(job.id))[0]: job.handed_at for job in reaped if not job.twinned
    }
    if not claims:
        return
    owner = reaped[0]
    site, ended_at = gateway.site(owner.drms), max(job.finish_time or 0 for job in reaped)
    known = site.scheduler.last
    if site.adapter.traits.free_queries or (known and known.value.started_at is None):
        await remove_paths(gateway, owner, list(claims))
        return

    async def release_if_saved() -> None:
        grace = site.settings.record_grace
        await asyncio.sleep(ended_at + grace - time.time())
        scheduler, at = await site.scheduler.get(grace / 2)
        if at > ended_at + grace / 2:
            started_at = scheduler.started_at or 0
            safe = [path for path, handed_at in claims.items() if not handed_at or handed_at > started_at]
            await remove_paths(gateway, owner, safe)

    gateway.tasks.spawn(release_if_saved())
