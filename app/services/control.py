"""Hold, release, suspend, resume and terminate, for one job or all the members of an array."""

import asyncio
import time
from collections.abc import Sequence

from adapters.words import parts
from app.engine import lifecycle
from app.engine.handover import stored_error
from app.engine.term import JOBS_PER_WRITE
from app.gateway import Gateway
from app.ids import Kind
from app.services.access import no_such_job
from app.store import arrays, changes, jobs
from app.store.arrays import ArrayRow
from app.store.rows import JobRow
from app.store.sql import Values
from app.store.tables import Phase
from schemas.arrays import ArrayResults, MemberOutcome, MemberResult
from schemas.errors import InvalidState
from schemas.states import EFFECT, Action

_PATIENCE = 10
# A command can fail for one job and still have worked for the others: the next look tells.
_AFTER_REFUSAL = 0.5

Result = tuple[JobRow, MemberOutcome]


async def control_job(gateway: Gateway, job: JobRow, action: Action) -> tuple[JobRow, bool]:
    """The job, and whether the action has taken effect. If not, it is stored and still will."""
    results = await _control(gateway, job.drms, [job.id], action, topic=job.id)
    if not results:
        raise no_such_job(Kind.JOB.spell(job.id))
    job, outcome = results[0]
    if outcome == MemberOutcome.SKIPPED:
        raise InvalidState(_wrong_state(job, action))
    if outcome == MemberOutcome.REFUSED:
        raise stored_error(job)
    return job, outcome == MemberOutcome.APPLIED


async def control_array(gateway: Gateway, array: ArrayRow, action: Action) -> ArrayResults:
    ids = await gateway.db.read(arrays.member_ids, array.id)
    results = await _control(gateway, array.drms, ids, action, topic=array.id)

    def detail(job: JobRow, outcome: MemberOutcome) -> str | None:
        if outcome == MemberOutcome.SKIPPED:
            return _wrong_state(job, action)
        return stored_error(job).detail if outcome == MemberOutcome.REFUSED else None

    return await asyncio.to_thread(
        lambda: ArrayResults(items=[member_result(job, outcome, detail(job, outcome)) for job, outcome in results])
    )


def member_result(job: JobRow, outcome: MemberOutcome, detail: str | None = None) -> MemberResult:
    return MemberResult(
        job_id=Kind.JOB.spell(job.id),
        array_index=job.array_index,
        job_state=job.state,
        outcome=outcome,
        detail=detail,
        retry_of=Kind.JOB.spell(job.retry_of) if job.retry_of else None,
    )


def _is_legal(job: JobRow, action: Action) -> bool:
    winding_up = job.stop_cause or job.phase == Phase.STAGE_OUT
    return job.state in EFFECT[action] and (action == Action.TERMINATE or not winding_up)


def _wrong_state(job: JobRow, action: Action) -> str:
    if job.state in EFFECT[action]:
        return f"The job is {job.sub_state}, and it is too late to {action} it."
    if not job.phase:
        return f"The job has already ended as {job.state}, so there is nothing to {action}."
    return f"The job is {job.state}, and {action} needs it to be {' or '.join(EFFECT[action])}."


async def _control(gateway: Gateway, drms: str, ids: Sequence[int], action: Action, topic: int) -> list[Result]:
    db, site = gateway.db, gateway.site(drms)

    def decide(job: JobRow) -> Values | None:
        asked = lifecycle.acting(job, action) if _is_legal(job, action) else None
        return asked and asked | {"unannounced": None}

    asked: set[int] = set()
    results: dict[int, Result] = {}
    with gateway.hub.listen(topic) as bell:
        # Stopping goes from the last, so that the members who wait are dealt with before they move up.
        for part in parts(ids, JOBS_PER_WRITE)[:: 1 if action == Action.RELEASE else -1]:
            asked.update(await db.write(changes.amend, part, decide))
        until, open_ids = time.monotonic() + _PATIENCE, ids
        while True:
            began = time.monotonic()
            for part in parts(open_ids, 4 * JOBS_PER_WRITE):
                for job in await db.read(jobs.get_jobs, part):
                    results[job.id] = job, _outcome(job, action) if job.id in asked else MemberOutcome.SKIPPED
            outcomes = {job_id: results[job_id][1] for job_id in open_ids if job_id in results}
            unsure = (MemberOutcome.PENDING, MemberOutcome.REFUSED)
            open_ids = [job_id for job_id, outcome in outcomes.items() if outcome in unsure]
            if MemberOutcome.PENDING not in outcomes.values():
                until = min(until, time.monotonic() + _AFTER_REFUSAL)
            if not open_ids or site.outage or gateway.hub.closing or time.monotonic() >= until:
                return [results[job_id] for job_id in ids if job_id in results]
            await asyncio.sleep(2 * (time.monotonic() - began))
            await bell.wait(min(until - time.monotonic(), 1))


def _outcome(job: JobRow, action: Action) -> MemberOutcome:
    if action == Action.TERMINATE:
        return MemberOutcome.PENDING if job.phase else MemberOutcome.APPLIED
    if job.state in EFFECT[action]:
        return MemberOutcome.REFUSED if job.refusal else MemberOutcome.PENDING
    # A released or resumed job may be anywhere by now. One that was to be stopped has got away.
    got_away = action in (Action.HOLD, Action.SUSPEND) and job.state not in EFFECT[action].values()
    return MemberOutcome.SKIPPED if got_away else MemberOutcome.APPLIED
