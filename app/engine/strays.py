"""Removes the copies of jobs that a scheduler accepted after we had given up on them."""

from collections import defaultdict
from collections.abc import Sequence

from adapters.accounts import find_account
from adapters.contract import JobRef
from adapters.tasks import report
from app.engine.endings import Endings
from app.engine.listing import Listing
from app.engine.term import Term
from app.ids import Kind
from app.store.jobs import get_jobs
from app.store.rows import JobRow
from app.store.tables import Phase, Stray
from schemas.errors import GatewayError
from schemas.states import ENDED, EXECUTING, HELD, Action

_UNDECIDED = (Phase.READY, Phase.SUBMITTING, Phase.SUBMITTED)


async def clear_strays(term: Term, endings: Endings, strays: Sequence[Stray], listing: Listing) -> bool:
    """Returns whether any are still in the queue.

    A waiting copy is held first and cancelled in the next round: cancelled at once, it might just have
    claimed the job. A running copy is adopted if it has the claim, and exits by itself if not.
    Any copy of a job that is over is cancelled.
    """
    present = [(stray, seen) for stray in strays for seen in listing.tagged(stray.tag, stray.task, stray.account)]
    if not present:
        return False
    jobs = {job.id: job for job in await term.db.read(get_jobs, {stray.job_id for stray, _ in present})}
    orders = defaultdict(list)
    started: dict[tuple[str, str], dict[int, JobRow]] = defaultdict(dict)
    for stray, seen in present:
        job = jobs.get(stray.job_id)
        live = job is not None and job.phase in _UNDECIDED
        if live and job and job.tag == stray.tag:
            continue
        reference = JobRef(Kind.JOB.spell(stray.job_id), stray.account, seen.native_id, seen.native_state)
        if seen.state in ENDED or seen.state in EXECUTING:
            if job and live and not job.dispatch_time and job.tag not in term.in_flight:
                started[job.account, job.work_root][job.id] = job
            if seen.parked or (seen.state in EXECUTING and not live):
                orders[Action.TERMINATE, stray.account].append(reference)
        else:
            orders[Action.HOLD if live and seen.state not in HELD else Action.TERMINATE, stray.account].append(
                reference
            )
    try:
        for own in started.values():
            await endings.adopt_claimants(list(own.values()))
        for (action, account), references in orders.items():
            if term.leads():
                await term.site.adapter.control(action, find_account(account), references)
    except GatewayError as error:
        report(error)
    return bool(orders)
