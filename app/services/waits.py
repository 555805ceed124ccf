"""Long polls. They consume nothing, and cost nothing while nothing changes."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable

from app.auth.caller import Caller
from app.gateway import Gateway
from app.ids import Kind
from app.services.access import own_array, own_job
from app.services.jobs import describe_array
from app.services.sessions import destroyed
from app.services.views import job_info
from app.store import arrays, jobs, search, sessions
from app.store.hub import Topic
from app.store.rows import JobRow
from app.store.tables import Session
from schemas.arrays import ArrayWait
from schemas.errors import InvalidArgument
from schemas.jobs import MAX_PAGE, JobFilter, JobWait, Order, SessionWait, WaitMode, WaitRequest
from schemas.states import AWAITED, JobState, Until


async def _times_out(
    gateway: Gateway, topics: Iterable[Topic], timeout: float, is_met: Callable[[], Awaitable[bool]]
) -> bool:
    until = time.monotonic() + timeout
    with gateway.hub.listen(*topics) as bell:
        while True:
            began = time.monotonic()
            if await is_met():
                return False
            now = time.monotonic()
            if gateway.hub.closing or now >= until:
                return True
            if now - began > 0.002:  # A costly check is not made for every single change.
                await asyncio.sleep(min(3 * (now - began), until - now))
            await bell.wait(until - time.monotonic())


async def wait_for_job(gateway: Gateway, caller: Caller, job_id: str, until: Until, timeout: float) -> JobWait:
    job: JobRow | None = None

    async def is_met() -> bool:
        nonlocal job
        job = await own_job(gateway, caller, job_id)
        return job.state in AWAITED[until]

    timed_out = await _times_out(gateway, [Kind.JOB.read(job_id)], timeout, is_met)
    assert job
    return JobWait(timed_out=timed_out, job=job_info(gateway, job))


async def wait_for_array(gateway: Gateway, caller: Caller, array_id: str, until: Until, timeout: float) -> ArrayWait:
    array = await own_array(gateway, caller, array_id)

    async def is_met() -> bool:
        return not await gateway.db.peek(arrays.has_member, array.id, set(JobState) - AWAITED[until])

    timed_out = await _times_out(gateway, [array.id], timeout, is_met)
    return ArrayWait(
        timed_out=timed_out, array=await describe_array(gateway, await own_array(gateway, caller, array_id))
    )


async def wait_in_session(gateway: Gateway, session: Session, request: WaitRequest) -> SessionWait:
    db, awaited = gateway.db, AWAITED[request.until]
    names = {Kind.JOB.read(name): name for name in request.job_ids or ()}
    arrived: dict[int, JobRow] = {}

    async def listed_are_there() -> bool:
        open_ids = names.keys() - arrived.keys()
        found = [job for job in await db.read(jobs.get_jobs, open_ids) if job.session_id == session.id]
        if strangers := open_ids - {job.id for job in found}:
            raise InvalidArgument(f"jobIds: the session has no job {names[strangers.pop()]!r}. Leave it out.")
        arrived.update((job.id, job) for job in found if job.state in awaited)
        return len(arrived) == len(names) if request.mode == WaitMode.ALL else bool(arrived)

    async def is_met() -> bool:
        if not await db.peek(sessions.is_open, session.id):
            raise destroyed()
        if names:
            return await listed_are_there()
        if request.mode == WaitMode.ALL:
            return not await db.peek(jobs.session_has, session.id, set(JobState) - awaited)
        return await db.peek(jobs.session_has, session.id, awaited)

    timed_out = await _times_out(gateway, [session.id], request.timeout, is_met)
    if names:
        rows = await db.read(jobs.get_jobs, arrived)
    else:
        newest = JobFilter(job_state=list(awaited), order=Order.NEWEST, limit=MAX_PAGE)
        rows = (await db.read(search.session_jobs, session.id, newest, None))[:MAX_PAGE]
    return SessionWait(
        timed_out=timed_out, jobs=await asyncio.to_thread(lambda: [job_info(gateway, job) for job in rows])
    )
