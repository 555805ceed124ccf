"""The limit on a user's live jobs."""

import asyncio
import time

from app.auth.caller import Caller
from app.auth.usage import LiveJobs
from app.gateway import Gateway
from app.store.census import live_jobs_of
from schemas.errors import TooLarge, TooManyRequests

_COUNT_LASTS = 5  # Other replicas take jobs too.


async def make_room(gateway: Gateway, caller: Caller, count: int) -> None:
    """Admit so many new jobs, which the current task is about to store."""
    most = gateway.settings.limits.live_jobs
    if count > most:
        raise TooLarge(f"That makes {count} jobs, and you may have {most} live at once. Split it.")
    live = gateway.authenticator.usage_of(caller.user).live_jobs

    def is_in_doubt() -> bool:
        return live.at_most + count > most or time.monotonic() - live.counted_at > _COUNT_LASTS

    if is_in_doubt():
        asked_at = time.monotonic()
        async with live.counting:
            if is_in_doubt() and live.counted_at < asked_at:  # Requests that came together share one count.
                await _recount(gateway, caller, live)
    if live.at_most + count > most:
        raise TooManyRequests(f"You may have {most} live jobs, and this would make more. Let some end first.")
    live.at_most += count
    task = asyncio.current_task()
    assert task

    def settle(_: object) -> None:
        live.unsettled -= count

    live.unsettled += count
    task.add_done_callback(settle)


async def _recount(gateway: Gateway, caller: Caller, live: LiveJobs) -> None:
    await asyncio.sleep(max(live.rest_until - time.monotonic(), 0))
    began, before, unsettled = time.monotonic(), live.at_most, live.unsettled
    stored = await gateway.db.read(live_jobs_of, caller.user)
    live.at_most += stored + unsettled - before
    # A user who keeps trying at the limit must not keep a reader busy.
    live.counted_at, live.rest_until = began, time.monotonic() + min(4 * (time.monotonic() - began), 1)
