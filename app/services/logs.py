"""A job's standard output and standard error."""

import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

from app.auth.caller import Caller
from app.files.place import Place
from app.files.reading import IsSpecial, Reader, Version, reading
from app.gateway import Gateway
from app.services.files import place_for
from app.services.jobs import shown_template
from app.store import jobs
from app.store.rows import JobRow, job_folder, session_folder
from app.translate.program import places_of, stream_paths
from schemas.errors import NotFound
from schemas.states import EXECUTING, NOT_STARTED

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0
_BEFORE_EXPIRY = 0.1  # At the expiry itself, the connection is dropped.


async def find_log(gateway: Gateway, caller: Caller, job: JobRow, errors: bool) -> Place:
    template, folder = await shown_template(gateway, job), job_folder(job)
    session = session_folder(job.work_root, job.session_id)
    places = places_of(template, caller.account.home, session, folder, job.array_index)
    return place_for(gateway, caller, job, stream_paths(template, places, folder)[errors])


async def open_log(reader: Reader) -> Version:
    """A log that is not there yet, or goes to /dev/null, is empty."""
    try:
        return await reader.open()
    except (NotFound, IsSpecial):
        return Version(0, "empty")


async def follow_log(gateway: Gateway, caller: Caller, job_id: int, place: Place, offset: int) -> AsyncIterator[bytes]:
    """Until the job has ended, the token expires or the gateway stops."""
    until = caller.expires_at - _BEFORE_EXPIRY
    seen, pause, rung = 0, _FIRST_PAUSE, True
    reader: Reader | None = None
    async with AsyncExitStack() as stack:
        with gateway.hub.listen(job_id) as bell:
            while not gateway.hub.closing and time.time() < until:
                if rung:  # The state first: all that a job wrote is there once it has ended.
                    job = await gateway.db.peek(jobs.get_job, job_id)
                if job is None or job.state not in NOT_STARTED:
                    reader = reader or await stack.enter_async_context(reading(place))
                    size = (await open_log(reader)).size
                    if size < seen:  # A log that was cut back starts again.
                        offset = 0
                    pause = _FIRST_PAUSE if size > seen else min(pause * 1.5, _LONGEST_PAUSE)
                    async for chunk in reader.chunks(offset, size):
                        yield chunk
                    offset, seen = max(offset, size), size
                if job is None or job.phase is None:
                    return
                left = until - time.time()
                if job.state in EXECUTING:
                    rung = await bell.wait(min(pause, left))
                else:  # While the job only waits, a follower has no process and reads nothing.
                    await stack.aclose()
                    reader, pause = None, _FIRST_PAUSE
                    rung = await bell.wait(min(left, 3600))
