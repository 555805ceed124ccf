from fastapi import Response

from app.api.call import Call, answer
from app.api.documents import JSDL_BODIES, JsdlQuery, read_batch, submit_options
from app.api.parameters import JOB, SESSION, DrmsName, Filter, JobId, SessionName, WaitTimeout, WaitUntil
from app.api.routing import new_router, operation
from app.services import control, jobs, reaping, retry, submission, waits
from app.services.access import own_job
from app.services.sessions import own_session
from app.services.views import job_info
from app.store.rows import JobRow
from schemas.base import Page
from schemas.identity import Scope
from schemas.jobs import DEFAULT_WAIT, JobInfo, JobWait, SessionWait, StateChange, WaitRequest
from schemas.states import Action, Until
from schemas.template import JobTemplate

router = new_router("Jobs")

ACTIONS = {
    Action.HOLD: "Keep a waiting job from starting.",
    Action.RELEASE: "Let a held job start.",
    Action.SUSPEND: "Pause a running job. Its wall-clock time goes on counting.",
    Action.RESUME: "Let a suspended job go on.",
    Action.TERMINATE: "End a job in any live state. One that ends by itself first keeps its result.",
}


def scope_of(action: Action) -> Scope:
    return Scope.CANCEL if action == Action.TERMINATE else Scope.MODIFY


def _created(call: Call, job: JobRow, confirmed: bool) -> Response:
    info = job_info(call.gateway, job)
    return answer(info, 201 if confirmed else 202, call.location(JOB.format(jobId=info.job_id)))


@router.get(JOB, response_model=JobInfo, **operation(Scope.READ))
async def get_job(call: Call, job_id: JobId) -> Response:
    """Read a job. This costs the scheduler nothing."""
    return answer(job_info(call.gateway, await own_job(call.gateway, call.caller, job_id)))


@router.post(
    SESSION + "/jobs",
    status_code=201,
    response_model=JobInfo,
    **operation(
        Scope.CREATE, 410, answers={202: JobInfo}, bodies={"application/json": JobTemplate, **JSDL_BODIES}, submits=True
    ),
)
async def submit_job(call: Call, drms: DrmsName, name: SessionName, jsdl: JsdlQuery) -> Response:
    """Run a job, given as a template or as JSDL. The query parameters are for JSDL.

    201 means that the scheduler has it, and 202 that it is stored and `jobSubState` says what it waits for.
    A refusal leaves no job.
    """
    session = await own_session(call.gateway, call.caller, drms, name)
    batch = await read_batch(call, call.gateway.site(drms), jsdl, JobTemplate)
    options = await submit_options(call)
    return _created(call, *await submission.submit_job(call.gateway, call.caller, session, batch, options))


@router.get(SESSION + "/jobs", response_model=Page[JobInfo], **operation(Scope.READ))
async def list_jobs(call: Call, drms: DrmsName, name: SessionName, wanted: Filter) -> Response:
    """List a session's jobs, the members of its arrays included."""
    session = await own_session(call.gateway, call.caller, drms, name)
    return answer(await jobs.list_session_jobs(call.gateway, session, wanted))


@router.delete(JOB, status_code=204, **operation(Scope.CANCEL, 409))
async def reap_job(call: Call, job_id: JobId) -> None:
    """Discard an ended job, and its own folder unless a retry uses that."""
    await reaping.reap_job(call.gateway, call.caller, await own_job(call.gateway, call.caller, job_id))


@router.get(JOB + "/history", **operation(Scope.READ))
async def get_job_history(call: Call, job_id: JobId) -> Page[StateChange]:
    """List the states that a job has been in, with the times at which the gateway learnt of them."""
    return await jobs.history_of(call.gateway, await own_job(call.gateway, call.caller, job_id))


@router.get(JOB + "/wait", **operation(Scope.READ))
async def wait_for_job(
    call: Call, job_id: JobId, until: WaitUntil = Until.TERMINATED, timeout: WaitTimeout = DEFAULT_WAIT
) -> JobWait:
    """Wait until a job has started or ended. If `timedOut` is true, ask again."""
    return await call.while_connected(waits.wait_for_job(call.gateway, call.caller, job_id, until, timeout))


@router.post(SESSION + "/wait", **operation(Scope.READ))
async def wait_for_jobs(
    call: Call, drms: DrmsName, name: SessionName, request: WaitRequest | None = None
) -> SessionWait:
    """Wait for any or all of a session's jobs. A wait consumes nothing, so drop the jobs that you have seen."""
    session = await own_session(call.gateway, call.caller, drms, name)
    return await call.while_connected(waits.wait_in_session(call.gateway, session, request or WaitRequest()))


@router.post(
    JOB + "/retry",
    status_code=201,
    response_model=JobInfo,
    **operation(Scope.CREATE, 409, 410, answers={202: JobInfo}, submits=True),
)
async def retry_job(call: Call, job_id: JobId) -> Response:
    """Run an ended job again, as a new job in the same folder. In an array, it takes the old one's place."""
    job = await own_job(call.gateway, call.caller, job_id)
    return _created(call, *await retry.retry_job(call.gateway, call.caller, job, await submit_options(call)))


def _add_action(action: Action) -> None:
    @router.post(
        f"{JOB}/{action}",
        name=f"{action}_job",
        description=f"{ACTIONS[action]} 202 means that the request is stored and has yet to take effect.",
        response_model=JobInfo,
        **operation(scope_of(action), 409, answers={202: JobInfo}),
    )
    async def control_job(call: Call, job_id: JobId) -> Response:
        job = await own_job(call.gateway, call.caller, job_id)
        job, applied = await control.control_job(call.gateway, job, action)
        return answer(job_info(call.gateway, job), 200 if applied else 202)


for _action in Action:
    _add_action(_action)
