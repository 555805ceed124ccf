"""Runs jobs again, under new ids and in the same folders."""

import asyncio
import json
from collections.abc import Sequence
from functools import cache

from adapters.words import parts
from app.auth.caller import Caller
from app.engine.site import Site
from app.engine.term import JOBS_PER_WRITE
from app.gateway import Gateway
from app.ids import Kind, time_of
from app.services.admission import admit
from app.services.control import member_result
from app.services.drafts import Draft, Drafter, store_drafts
from app.services.submission import Options, check_intake, confirm_job, store_job
from app.store import arrays, changes, jobs, keys, sessions
from app.store.arrays import ArrayRow
from app.store.keys import Key
from app.store.rows import JobRow
from app.store.sql import Tx
from app.store.tables import Session
from app.translate.batch import Member
from schemas.arrays import ArrayResults, MemberOutcome
from schemas.errors import InvalidState
from schemas.states import JobState, SubState
from schemas.template import JobTemplate

_AFTER_WAITING = (SubState.STAGE_IN_FAILED, SubState.REJECTED)


async def retry_job(gateway: Gateway, caller: Caller, job: JobRow, options: Options) -> tuple[JobRow, bool]:
    site = gateway.site(job.drms)

    def store(tx: Tx, session: Session, draft: Draft) -> int:
        if earlier := keys.earlier_resource(tx, options.key):
            return earlier
        line = jobs.lines_of(tx, [job.origin_id or job.id])
        if live := next((other for other in line if other.phase), None):
            raise InvalidState(f"The job {Kind.JOB.spell(live.id)} is {live.state}. Retry once it has ended.")
        if job.id not in {other.id for other in line}:
            raise InvalidState("The job has been reaped.")
        arrays.supersede(tx, [other.id for other in line if other.member_of])
        # A member's place has been taken, so a refusal cannot take its retry back.
        return store_job(tx, session, draft, options, away=bool(site.outage or job.array_id))

    while True:
        if not (job_id := await gateway.db.peek(keys.earlier_resource, options.key)):
            session = await _session_of(gateway, caller, site, job, 1)
            (draft,) = await _drafts(gateway, caller, site, session, [job])
            job_id = await gateway.db.write(store, session, draft)
        if answer := await confirm_job(gateway, site, job_id, options):
            return answer


async def retry_array(gateway: Gateway, caller: Caller, array: ArrayRow, key: Key | None) -> ArrayResults:
    """Retry the members that had failed when the request first came, so that repeating it adds none."""
    db, site = gateway.db, gateway.site(array.drms)
    failures = (await db.read(arrays.count_members, array.id)).get(JobState.FAILED, 0)
    session = await _session_of(gateway, caller, site, array, failures)
    fresh = gateway.ids.one()

    def remember(tx: Tx) -> int:
        if earlier := keys.earlier_resource(tx, key):
            return earlier
        keys.remember(tx, key, fresh)
        return fresh

    moment = await db.write(remember) if key else fresh
    ids = await db.read(arrays.member_ids, array.id)
    results = []
    for part in parts(ids, JOBS_PER_WRITE):
        members = await db.read(jobs.get_jobs, part)
        failed = [
            job
            for job in members
            if job.state == JobState.FAILED and job.id < moment and (job.finish_time or 0) <= time_of(moment)
        ]
        if failed:
            drafts = await _drafts(gateway, caller, site, session, failed)
            retries = {job.retry_of: job for job in await db.write(_replace_members, session, drafts)}
            members = [retries.get(job.id, job) for job in members]
        for job in sorted(members, key=lambda job: job.array_index or 0):
            if job.id > moment:
                results.append(member_result(job, MemberOutcome.APPLIED))
            else:
                results.append(member_result(job, MemberOutcome.SKIPPED, "Only FAILED members are retried."))
    return ArrayResults(items=results)


def _replace_members(tx: Tx, session: Session, drafts: Sequence[Draft]) -> list[JobRow]:
    current = {job.id for job in jobs.get_jobs(tx, (draft.row["retry_of"] for draft in drafts)) if job.member_of}
    drafts = [draft for draft in drafts if draft.row["retry_of"] in current]
    ids = [draft.row["id"] for draft in drafts]
    arrays.supersede(tx, list(current))
    store_drafts(tx, session, drafts)
    changes.amend(tx, ids, changes.announce)
    for draft in drafts:
        changes.wake_engine(tx, session.drms, draft.row["lane"], [draft.row["phase"]])
    return jobs.get_jobs(tx, ids)


async def _session_of(gateway: Gateway, caller: Caller, site: Site, resource: JobRow | ArrayRow, count: int) -> Session:
    session = await gateway.db.peek(sessions.get_session, resource.session_id)
    assert session
    await check_intake(gateway, caller, site, session, count)
    return session


async def _drafts(gateway: Gateway, caller: Caller, site: Site, session: Session, old: Sequence[JobRow]) -> list[Draft]:
    """A retry is not held. If the job never got past its dependencies, the retry waits for their latest retries."""
    texts = await gateway.db.read(jobs.get_templates, [job.id for job in old])
    shared = await gateway.db.peek(jobs.shared_template, old[0].array_id or 0)
    drafter = Drafter(caller, site, session, old[0].array_id)
    ids = gateway.ids.take(len(old))

    def draft_all() -> list[Draft]:
        @cache
        def to_run(text: str, has_waited: bool) -> JobTemplate:
            met = {"dependencies": None} if has_waited else {}
            return JobTemplate.model_validate_json(text).model_copy(update={"submit_as_hold": None, **met})

        drafts = []
        for job_id, job in zip(ids, old, strict=True):
            if job.id not in texts:
                raise InvalidState("The job has been reaped.")
            has_waited = bool(job.native_id or job.dispatch_time or job.sub_state in _AFTER_WAITING)
            member = Member(
                job.array_index or 1, to_run(texts[job.id], has_waited), json.loads(job.sweep_values or "null")
            )
            origin_id = job.origin_id or job.id
            drafts.append(drafter.draft(job_id, member, own_template=False, origin_id=origin_id))
            drafts[-1].row.update(retry_of=job.id, origin_id=origin_id, template=None if shared else texts[job.id])
        return drafts

    drafts = await asyncio.to_thread(draft_all)
    for template in drafter.shapes.values():
        await admit(gateway, caller, site, template)
    if not (parents := {parent for draft in drafts for parent, _ in draft.parents}):
        return drafts
    latest = await gateway.db.read(_latest_retries, parents)
    return [
        Draft(row, list({(latest.get(parent, parent), condition): None for parent, condition in waits}))
        for row, waits in drafts
    ]


def _latest_retries(tx: Tx, job_ids: set[int]) -> dict[int, int]:
    origins = {job_id: job_id for job_id in job_ids} | {
        job.id: job.origin_id or job.id for job in jobs.get_jobs(tx, job_ids)
    }
    latest = {job.origin_id or job.id: job.id for job in jobs.lines_of(tx, set(origins.values()))}
    return {job_id: latest[origin] for job_id, origin in origins.items() if origin in latest}
