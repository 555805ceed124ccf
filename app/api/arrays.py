import asyncio
from typing import Annotated

from fastapi import Query, Response

from app.api.call import Call, answer
from app.api.documents import JSDL_BODIES, JsdlQuery, read_batch, submit_options
from app.api.jobs import scope_of
from app.api.parameters import (
    ARRAY,
    SESSION,
    ArrayId,
    DrmsName,
    Filter,
    SessionName,
    WaitTimeout,
    WaitUntil,
)
from app.api.routing import new_router, operation
from app.ids import Kind
from app.services import array_submission, control, jobs, reaping, retry, waits
from app.services.access import own_array
from app.services.sessions import own_session
from schemas.arrays import ArrayInfo, ArrayRequest, ArrayResults, ArrayWait
from schemas.base import Page
from schemas.identity import Scope
from schemas.jobs import DEFAULT_WAIT, JobInfo, OrderedPaging
from schemas.states import Action, Until

router = new_router("Arrays")


@router.post(
    SESSION + "/arrays",
    status_code=201,
    response_model=ArrayInfo,
    **operation(
        Scope.CREATE,
        410,
        answers={202: ArrayInfo},
        bodies={"application/json": ArrayRequest, **JSDL_BODIES},
        submits=True,
        large=True,
    ),
)
async def submit_array(call: Call, drms: DrmsName, name: SessionName, jsdl: JsdlQuery) -> Response:
    """Run many jobs at once, each a full job. The query parameters are for JSDL.

    201 means that the scheduler has the array, or the first part of one that is fed in gradually, and 202
    that it is stored. An array is refused whole.
    """
    gateway, caller = call.gateway, call.caller
    session = await own_session(gateway, caller, drms, name)
    batch = await read_batch(call, gateway.site(drms), jsdl, ArrayRequest)
    number, confirmed = await array_submission.submit_array(gateway, caller, session, batch, await submit_options(call))
    info = await jobs.describe_array(gateway, await own_array(gateway, caller, Kind.ARRAY.spell(number)))
    return answer(info, 201 if confirmed else 202, call.location(ARRAY.format(jobArrayId=info.job_array_id)))


@router.get(SESSION + "/arrays", **operation(Scope.READ))
async def list_arrays(
    call: Call, drms: DrmsName, name: SessionName, paging: Annotated[OrderedPaging, Query()]
) -> Page[ArrayInfo]:
    """List a session's arrays."""
    return await jobs.list_arrays(call.gateway, await own_session(call.gateway, call.caller, drms, name), paging)


@router.get(ARRAY, **operation(Scope.READ))
async def get_array(call: Call, array_id: ArrayId) -> ArrayInfo:
    """Read an array, with its members counted by state."""
    return await jobs.describe_array(call.gateway, await own_array(call.gateway, call.caller, array_id))


@router.get(ARRAY + "/jobs", response_model=Page[JobInfo], **operation(Scope.READ))
async def list_array_jobs(call: Call, array_id: ArrayId, wanted: Filter) -> Response:
    """List an array's members by index. A member that was retried appears as its retry."""
    return answer(
        await jobs.list_array_jobs(call.gateway, await own_array(call.gateway, call.caller, array_id), wanted)
    )


@router.get(ARRAY + "/wait", **operation(Scope.READ))
async def wait_for_array(
    call: Call, array_id: ArrayId, until: WaitUntil = Until.TERMINATED, timeout: WaitTimeout = DEFAULT_WAIT
) -> ArrayWait:
    """Wait until all members have started or ended. If `timedOut` is true, ask again."""
    return await call.while_connected(waits.wait_for_array(call.gateway, call.caller, array_id, until, timeout))


@router.delete(ARRAY, status_code=204, **operation(Scope.CANCEL, 409, answers={200: ArrayResults}))
async def reap_array(call: Call, array_id: ArrayId) -> Response:
    """Reap the members that have ended. 204 means that the array is gone too, and 200 that members live on."""
    array = await own_array(call.gateway, call.caller, array_id)
    results = await reaping.reap_array(call.gateway, call.caller, array)
    return await asyncio.to_thread(answer, results) if results else Response(status_code=204)


@router.post(ARRAY + "/retry", response_model=ArrayResults, **operation(Scope.CREATE, 409, creates=True))
async def retry_array(call: Call, array_id: ArrayId) -> Response:
    """Run the failed members again in place: new job ids, the same indices and folders."""
    array = await own_array(call.gateway, call.caller, array_id)
    results = await retry.retry_array(call.gateway, call.caller, array, await call.idempotency_key())
    return await asyncio.to_thread(answer, results)


def _add_action(action: Action) -> None:
    @router.post(
        f"{ARRAY}/{action}",
        name=f"{action}_array",
        description=f"{action.capitalize()} each member whose state allows it. The answer says what became of each.",
        response_model=ArrayResults,
        **operation(scope_of(action)),
    )
    async def control_array(call: Call, array_id: ArrayId) -> Response:
        array = await own_array(call.gateway, call.caller, array_id)
        return await asyncio.to_thread(answer, await control.control_array(call.gateway, array, action))


for _action in Action:
    _add_action(_action)
