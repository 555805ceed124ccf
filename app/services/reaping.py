"""Discards ended jobs, with their own folders."""

import asyncio
from collections import Counter
from collections.abc import Sequence

from adapters.launch.records import record_paths
from adapters.words import parts
from app.auth.caller import Caller
from app.engine.term import JOBS_PER_WRITE
from app.gateway import Gateway
from app.ids import Kind
from app.services.access import no_such_job, require_account
from app.services.claims import release_claims
from app.services.control import member_result
from app.services.removal import remove_paths
from app.store import arrays, dependencies, jobs, sessions
from app.store.arrays import ArrayRow
from app.store.rows import JobRow, array_folder, job_folder, session_folder
from app.store.sql import Tx
from schemas.arrays import ArrayResults, MemberOutcome, MemberResult
from schemas.errors import InvalidState
from schemas.states import JobState

_JOBS_PER_REMOVAL = 10_000


async def reap_job(gateway: Gateway, caller: Caller, job: JobRow) -> None:
    require_account(caller, job)

    def reap(tx: Tx) -> tuple[JobRow, list[str]]:
        current = jobs.get_job(tx, job.id)
        if current is None:
            raise no_such_job(Kind.JOB.spell(job.id))
        if current.phase:
            raise InvalidState(f"The job is {current.state}. Terminate it, or wait until it has ended.")
        return current, _discard(tx, [current]) + _deserted_session(tx, job)

    reaped, paths = await gateway.db.write(reap)
    await asyncio.gather(remove_paths(gateway, job, paths), release_claims(gateway, [reaped]))


async def reap_array(gateway: Gateway, caller: Caller, array: ArrayRow) -> ArrayResults | None:
    """Reap the members that have ended. None if that was all of them, and the array is gone too."""
    require_account(caller, array)
    db = gateway.db
    members = await db.read(arrays.member_ids, array.id)
    ids = [*members, *await db.read(arrays.superseded_ids, array)]
    await db.read(_refuse_if_needed, [array.id, *ids])

    def reap_part(tx: Tx, part: Sequence[int]) -> tuple[list[JobRow], list[str]]:
        found = jobs.get_jobs(tx, part)
        return found, _discard(tx, [job for job in found if not job.phase])

    def reap_rest(tx: Tx) -> list[str]:
        if arrays.member_ids(tx, array.id, most=1):
            return []
        _refuse_if_needed(tx, [array.id])
        arrays.delete_array(tx, array.id)
        return [array_folder(array.work_root, array.id), *_deserted_session(tx, array)]

    results = []
    for batch in parts(ids, _JOBS_PER_REMOVAL):
        paths, reaped = [], []
        try:
            for part in parts(batch, JOBS_PER_WRITE):
                found, own_paths = await db.write(reap_part, part)
                paths += own_paths
                reaped += [job for job in found if not job.phase]
                results += _results(found)
        finally:
            await asyncio.gather(remove_paths(gateway, array, paths), release_claims(gateway, reaped))
    await remove_paths(gateway, array, whole := await db.write(reap_rest))
    return None if whole else ArrayResults(items=results)


def _results(found: Sequence[JobRow]) -> list[MemberResult]:
    return [
        member_result(job, MemberOutcome.SKIPPED, f"The job is {job.state}.")
        if job.phase
        else member_result(job, MemberOutcome.APPLIED)
        for job in sorted((job for job in found if job.member_of), key=lambda job: job.array_index or 0)
    ]


def _refuse_if_needed(tx: Tx, ids: Sequence[int]) -> None:
    if dependant := dependencies.a_dependant(tx, ids):
        raise InvalidState(f"The job {Kind.JOB.spell(dependant)} still depends on this. Terminate it, or wait.")


def _discard(tx: Tx, ended: Sequence[JobRow]) -> list[str]:
    """Delete the rows, and return the paths that nothing needs any longer."""
    _refuse_if_needed(tx, [*(job.id for job in ended), *{job.member_of for job in ended if job.member_of}])
    jobs.delete_jobs(tx, [job.id for job in ended])
    failures = Counter(job.member_of for job in ended if job.member_of and job.state != JobState.DONE)
    for array_id, count in failures.items():
        arrays.note_reaped_failures(tx, array_id, count)
    in_use = {job.origin_id or job.id for job in jobs.lines_of(tx, {job.origin_id or job.id for job in ended})}
    paths = [job_folder(job) for job in ended if (job.origin_id or job.id) not in in_use]
    for job in ended:
        _claim, *scripts = record_paths(job.work_root, Kind.JOB.spell(job.id))
        paths += scripts
    return paths


def _deserted_session(tx: Tx, last: JobRow | ArrayRow) -> list[str]:
    return [session_folder(last.work_root, last.session_id)] if sessions.is_deserted(tx, last.session_id) else []
