from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Query, Response

from app.api.call import Call
from app.api.content import Content, Streamed, attachment, file_content, ranged, wanted_range
from app.api.parameters import JOB, JobId
from app.api.routing import new_router, operation
from app.files.reading import reading
from app.services import logs
from app.services.access import own_job
from schemas.identity import Scope

router = new_router("Files")

_FOLLOW = """Go on sending as the job writes, until it has ended. `Range` then gives only the start.
The stream also ends when the token expires or the gateway stops: if the job still lives, ask for the rest."""

Follow = Annotated[bool, Query(description=_FOLLOW)]


@asynccontextmanager
async def _log(call: Call, job_id: str, name: str, follow: bool) -> AsyncIterator[Content | Response]:
    job = await own_job(call.gateway, call.caller, job_id)
    place = await logs.find_log(call.gateway, call.caller, job, errors=name == "stderr")
    headers = attachment(f"{job_id}.{name}", "text/plain; charset=utf-8")
    async with reading(place) as reader:
        version = await logs.open_log(reader)
        if not follow:
            yield file_content(call, reader, version, headers)
            return
    start = (wanted_range(call) or slice(0, None)).start
    offset = start if start >= 0 else max(0, version.size + start)
    chunks = logs.follow_log(call.gateway, call.caller, job.id, place, offset)
    yield Content(200, headers | {"X-Accel-Buffering": "no"}, chunks)


@router.get(JOB + "/stdout", **ranged(operation(Scope.READ), "text/plain"))
async def get_job_stdout(call: Call, job_id: JobId, follow: Follow = False) -> Response:
    """Read a job's standard output, wherever `outputPath` put it. It is empty until the job starts."""
    return Streamed(call, _log(call, job_id, "stdout", follow))


@router.get(JOB + "/stderr", **ranged(operation(Scope.READ), "text/plain"))
async def get_job_stderr(call: Call, job_id: JobId, follow: Follow = False) -> Response:
    """Read a job's standard error. With `joinFiles`, that is its standard output."""
    return Streamed(call, _log(call, job_id, "stderr", follow))
