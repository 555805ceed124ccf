"""Takes a new job: checks it, stores it, and waits a little for the scheduler's word."""

import time
from contextlib import suppress
from typing import NamedTuple

from app.auth.caller import Caller
from app.engine.handover import refusal_of
from app.engine.site import Site
from app.gateway import Gateway
from app.services.access import require_account
from app.services.admission import admit
from app.services.drafts import Draft, Drafter, store_drafts
from app.services.quota import make_room
from app.services.sessions import destroyed
from app.store import changes, jobs, keys, sessions
from app.store.keys import Key
from app.store.rows import JobRow
from app.store.sql import Tx
from app.store.tables import Phase, Session
from app.translate.batch import Batch
from schemas.errors import Gone, InvalidArgument, TooLarge, TryLater

PATIENCE = 5


class Options(NamedTuple):
    key: Key | None = None
    respond_async: bool = False


async def check_intake(gateway: Gateway, caller: Caller, site: Site, session: Session, count: int) -> None:
    """What holds for every way to make jobs."""
    require_account(caller, session)
    if not site.accepting:
        raise TryLater(f"{site.name} takes no new jobs for now: an administrator has stopped its intake.")
    await site.check_work_root(caller.account, session.work_root)
    await make_room(gateway, caller, count)


def check_batch(gateway: Gateway, batch: Batch) -> None:
    if batch.problems and batch.count <= gateway.settings.limits.array_size:
        raise InvalidArgument.of(batch.problems)
    check_count(gateway, batch.count)


def check_count(gateway: Gateway, count: int) -> None:
    if count > (most := gateway.settings.limits.array_size):
        raise TooLarge(f"That makes {count} jobs, and an array may have {most}. Split it.")
    if not count:
        raise InvalidArgument("The document stands for no job at all.")


async def submit_job(
    gateway: Gateway, caller: Caller, session: Session, batch: Batch, options: Options
) -> tuple[JobRow, bool]:
    """The job, and whether the scheduler has it."""
    site = gateway.site(session.drms)
    while True:
        if not (job_id := await gateway.db.peek(keys.earlier_resource, options.key) if options.key else None):
            check_batch(gateway, batch)
            if batch.is_array:
                raise InvalidArgument(
                    f"The document is a sweep of {batch.count} jobs. Post it to the session's arrays."
                )
            await check_intake(gateway, caller, site, session, 1)
            member = next(batch.members())
            draft = Drafter(caller, site, session, None).draft(gateway.ids.one(), member)
            await admit(gateway, caller, site, member.template)
            job_id = await gateway.db.write(_store_job, session, draft, options, site.outage is not None)
        if answer := await confirm_job(gateway, site, job_id, options):
            return answer


def _store_job(tx: Tx, session: Session, draft: Draft, options: Options, away: bool) -> int:
    if earlier := keys.earlier_resource(tx, options.key):
        return earlier
    if not sessions.is_open(tx, session.id):
        raise destroyed()
    return store_job(tx, session, draft, options, away)


def store_job(tx: Tx, session: Session, draft: Draft, options: Options, away: bool) -> int:
    job_id: int = draft.row["id"]
    store_drafts(tx, session, [draft])
    keys.remember(tx, options.key, job_id)
    changes.wake_engine(tx, session.drms, draft.row["lane"], [draft.row["phase"]])
    if options.respond_async or away or draft.row["phase"] != Phase.READY:
        changes.amend(tx, [job_id], changes.announce)
    return job_id


async def confirm_job(gateway: Gateway, site: Site, job_id: int, options: Options) -> tuple[JobRow, bool] | None:
    """Raises the scheduler's refusal. None if a twin of this request has just been given that refusal."""
    db, until = gateway.db, time.monotonic() + PATIENCE
    with gateway.hub.listen(job_id) as bell:
        while (job := await db.peek(jobs.get_job, job_id)) and job.unannounced:
            if refusal := refusal_of(job):
                await db.write(_take_back_job, job, options.key)
                raise refusal
            if gateway.hub.closing or not await bell.wait(until - time.monotonic()):
                with suppress(TryLater):  # The job is stored, and saying otherwise would invite a second.
                    await db.write(changes.amend, [job_id], lambda job: changes.announce(job) if job.phase else None)
                if (job := await db.peek(jobs.get_job, job_id)) and not refusal_of(job):
                    break
    if job:
        return job, job.native_id is not None and not options.respond_async
    if options.key and not await db.peek(keys.earlier_resource, options.key):
        return None
    raise Gone("This request made a job before, which has since been reaped. For a new job, use a new key.")


def _take_back_job(tx: Tx, job: JobRow, key: Key | None) -> None:
    keys.forget(tx, key, job.id)
    jobs.delete_jobs(tx, [job.id])
