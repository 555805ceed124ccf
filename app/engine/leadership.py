"""Elects one replica to run each DRMS's engine."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from adapters.contract import Leader
from adapters.tasks import persevere, report
from app.engine.site import Site
from app.engine.term import Deposed, Term
from app.ids import Kind
from app.store import gateway, hub
from app.store.tables import Drms
from schemas.errors import GatewayError

log = logging.getLogger(__name__)

Worker = Callable[[Term], Awaitable[None]]

# Each replica times these on its own clock, so clocks need not agree.
_HEARTBEAT = 0.5
_LEAD_LASTS = 2.5
_TAKE_OVER_AFTER = 3
_FINISH_SUBMITS = 1.5


async def campaign(site: Site, workers: Sequence[Worker]) -> None:
    with site.db.hub.listen(hub.work_of(site.name, gateway.STATUS)) as bell:
        last: Drms | None = None
        quiet_since = time.monotonic()
        while True:
            status = await site.db.read(gateway.get_drms, site.name)
            site.follow(status)
            if not last or (status.epoch, status.heartbeat) != (last.epoch, last.heartbeat):
                last, quiet_since = status, time.monotonic()
            # On SQLite the lock on the state folder has shown that we are alone.
            vacant = status.heartbeat is None or not site.db.shared
            if vacant or time.monotonic() - quiet_since > _TAKE_OVER_AFTER:
                began = time.monotonic()
                if epoch := await site.db.write(gateway.take_lead, status):
                    await _lead(Term(site, epoch), workers, began)
            await bell.wait(_HEARTBEAT / 2)


async def _lead(term: Term, workers: Sequence[Worker], began: float) -> None:
    site = term.site
    site.adapter.start(Leader(term.leads, lambda job_id: term.hint(Kind.JOB.read(job_id))))
    try:
        for worker in workers:
            term.tasks.spawn(persevere(partial(worker, term)))
        if site.db.shared:
            log.info("This replica leads %s", site.name)
            term.valid_until = began + _LEAD_LASTS
            await _keep_beating(term)
            log.warning("This replica no longer leads %s", site.name)
        else:
            await asyncio.Future()
    finally:
        await _step_down(term)


async def _keep_beating(term: Term) -> None:
    beats = 0
    with term.hub.listen(hub.work_of(term.site.name, gateway.STATUS)) as bell:
        while True:
            began, beats = time.monotonic(), beats + 1
            try:
                await term.write(gateway.update_drms, term.site.name, {"heartbeat": beats})
                term.valid_until = began + _LEAD_LASTS
                if await bell.wait(_HEARTBEAT):
                    term.site.accepting = (await term.db.read(gateway.get_drms, term.site.name)).accepting
            except Deposed:
                return
            except GatewayError as error:
                report(error)
                await asyncio.sleep(_HEARTBEAT)


async def _step_down(term: Term) -> None:
    """Submits that are under way get a moment to finish. The next leader finds the others by their tags."""
    term.tasks.cancel()
    await term.submits.wait(_FINISH_SUBMITS)
    term.submits.cancel()
    term.valid_until = 0
    term.site.adapter.stop()
    with suppress(GatewayError, TimeoutError):
        await asyncio.wait_for(term.write(gateway.update_drms, term.site.name, {"heartbeat": None}), 0.5)
