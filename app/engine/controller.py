"""Carries out what users have asked of their jobs, and ends jobs whose time is up."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from adapters.accounts import find_account
from adapters.launch.records import read_records
from app.engine import lifecycle, verdicts
from app.engine.handover import storable
from app.engine.listing import listing_of
from app.engine.term import Term
from app.ids import Kind
from app.store import changes, hub, work
from app.store.rows import JobRow
from app.store.sql import Values
from app.store.tables import Phase
from schemas.errors import GatewayError, TryLater
from schemas.states import EFFECT, ENDED, Action, SubState

_PER_ROUND = 5000
_RETRY = 1
_CANCEL_AGAIN = 30
_STARTING_TAKES = 120


async def run_controller(term: Term) -> None:
    site = term.site
    topics = (hub.work_of(site.name, changes.CONTROL), hub.work_of(site.name, Phase.SUBMITTED))
    with term.hub.listen(*topics) as bell:
        while True:
            if not await term.db.peek(work.due, site.name, 1):
                await bell.wait(0.5)
                continue
            due = await term.db.read(work.due, site.name, _PER_ROUND)
            await term.apply([(job, _time_is_up(job)) for job in due if not job.action])
            orders = defaultdict(list)
            for job in due:
                if job.action:
                    ready = job.phase == Phase.SUBMITTED and not site.outage and term.leads()
                    orders[job.action if ready else None, job.account, job.work_root].append(job)
            await asyncio.gather(*(_carry_out(term, action, jobs) for (action, _, _), jobs in orders.items()))


def _time_is_up(job: JobRow) -> Values:
    overdue = SubState.DEADLINE if job.deadline and job.deadline <= time.time() else SubState.WALLCLOCK_LIMIT
    return lifecycle.stopping(job, job.stop_cause or overdue) or {"due_at": None}


async def _carry_out(term: Term, action: Action | None, jobs: Sequence[JobRow]) -> None:
    delivered: set[int] = set()
    refusal = None
    try:
        if action:
            action = Action(action)
            present = await _still_ours(term, action, jobs)
            if action == Action.SUSPEND and not term.site.adapter.traits.suspends_while_starting:
                present = await _past_starting(term, present)
            targets = [job for job in present if job.state in EFFECT[action]]
            # A job that the scheduler has lost keeps its order, for when it is submitted again.
            delivered = {job.id for job in present}
            if targets:
                term.require_lead()
                references = [verdicts.reference(job) for job in targets]
                await term.site.adapter.control(action, find_account(jobs[0].account), references)
    except TryLater:
        delivered = set()
    except GatewayError as error:
        refusal = storable(error)
    asked = {job.id: job.action for job in jobs}
    unconfirmed = [job for job in jobs if job.phase == Phase.SUBMITTING]
    imminent = {job.id for job in unconfirmed if job.tag in term.in_flight and not term.site.outage}
    if len(imminent) < len(unconfirmed):  # Only a listing can settle the others.
        term.stirred = True
        term.reconciler.ring()

    def note(job: JobRow) -> Values | None:
        if job.action != asked[job.id]:
            return None
        if job.id not in delivered:
            return {"due_at": time.time() + (0.05 if job.id in imminent else _RETRY)}
        due_at = time.time() + _CANCEL_AGAIN if job.stop_cause else lifecycle.next_due(job._replace(action=None))
        return {"action": None, "refusal": refusal, "due_at": due_at}

    await term.amend(list(asked), note)
    for job in jobs if action else ():
        term.hint(job.id, ended=action == Action.TERMINATE)


async def _still_ours(term: Term, action: Action, jobs: Sequence[JobRow]) -> list[JobRow]:
    """Ask first: the id may be another job's by now, and a hold would harm some running jobs."""
    site = term.site
    if action == Action.TERMINATE:
        names = [Kind.JOB.spell(job.id) for job in jobs]
        with suppress(TryLater):  # A full or absent home must not keep anybody from cancelling.
            await read_records(site.files, find_account(jobs[0].account), jobs[0].work_root, names, set(names))
    listing = await listing_of(site, await site.adapter.look_up([verdicts.reference(job) for job in jobs]), jobs)
    return [
        job._replace(**verdicts.progress(job, seen, time.time()))
        for job in jobs
        if (seen := listing.find(job)) and seen.state not in ENDED
    ]


async def _past_starting(term: Term, jobs: Sequence[JobRow]) -> list[JobRow]:
    """A record may be late or removed, so in the end the time decides."""
    names = {Kind.JOB.spell(job.id): job for job in jobs if time.time() - (job.running_since or 0) < _STARTING_TAKES}
    if not names:
        return list(jobs)
    records = await read_records(term.site.files, find_account(jobs[0].account), jobs[0].work_root, list(names))
    started = {name for name, record in records.items() if record.host and not record.exit}
    starting = {job.id for name, job in names.items() if name not in started}
    return [job for job in jobs if job.id not in starting]
