from typing import Annotated

from fastapi import Query, Response

from app.api.call import Call, answer
from app.api.documents import JSDL_BODIES, read_batch, submit_options
from app.api.guard import JOB_IDS
from app.api.parameters import DRMS, JOB, DrmsName
from app.api.routing import new_router, operation
from app.services import bes
from app.services.sessions import own_session
from app.services.submission import submit_job
from schemas.bes import ActivityList, ActivityOptions, ActivityResponse, ActivityResponses, FactoryAttributes, Intake
from schemas.identity import Scope
from schemas.template import JobTemplate

router = new_router("BES")

ACTIVITIES = DRMS + "/bes/activities"


@router.post(
    ACTIVITIES,
    status_code=201,
    response_model=ActivityResponse,
    **operation(Scope.CREATE, 410, answers={202: ActivityResponse}, bodies=JSDL_BODIES, submits=True),
)
async def create_activity(call: Call, drms: DrmsName, options: Annotated[ActivityOptions, Query()]) -> Response:
    """CreateActivity: run one JSDL job. The identifier is a job id, which the other routes take too."""
    gateway, caller = call.gateway, call.caller
    session = await own_session(gateway, caller, drms, options.session_name)
    batch = await read_batch(call, gateway.site(drms), options, JobTemplate)
    job, confirmed = await submit_job(gateway, caller, session, batch, await submit_options(call))
    activity = await bes.status_of(gateway, job)
    return answer(activity, 201 if confirmed else 202, call.location(JOB.format(jobId=activity.activity_identifier)))


async def _for_each(call: Call, drms: str, request: ActivityList, work: bes.Operation) -> ActivityResponses:
    call.scope[JOB_IDS] = request.activity_identifiers
    return await bes.for_each(call.gateway, call.caller, call.gateway.site(drms), request.activity_identifiers, work)


@router.post(ACTIVITIES + "/statuses", **operation(Scope.READ))
async def get_activity_statuses(call: Call, drms: DrmsName, request: ActivityList) -> ActivityResponses:
    """GetActivityStatuses: a status or a fault for each."""
    return await _for_each(call, drms, request, bes.status_of)


@router.post(ACTIVITIES + "/documents", **operation(Scope.READ))
async def get_activity_documents(call: Call, drms: DrmsName, request: ActivityList) -> ActivityResponses:
    """GetActivityDocuments: the JSDL, with credentials masked, or a fault for each."""
    return await _for_each(call, drms, request, bes.document_of)


@router.post(ACTIVITIES + "/terminate", **operation(Scope.CANCEL))
async def terminate_activities(call: Call, drms: DrmsName, request: ActivityList) -> ActivityResponses:
    """TerminateActivities: a result or a fault for each."""
    return await _for_each(call, drms, request, bes.terminate)


@router.get(DRMS + "/bes/attributes", **operation(Scope.READ))
async def get_factory_attributes(
    call: Call,
    drms: DrmsName,
    activities: Annotated[bool, Query(alias="activityReferences", description="List the activities.")] = True,
    resources: Annotated[bool, Query(alias="containedResources", description="List the machines.")] = True,
) -> FactoryAttributes:
    """GetFactoryAttributesDocument, with the HPC Basic Profile's filter."""
    return await bes.factory_attributes(call.gateway, call.caller, call.gateway.site(drms), activities, resources)


@router.put(DRMS + "/bes/accepting", **operation(Scope.ADMIN))
async def switch_intake(call: Call, drms: DrmsName, request: Intake) -> Intake:
    """Stop or start accepting new activities. It holds for every route that submits; stored jobs go on."""
    await bes.switch_intake(call.gateway, call.gateway.site(drms), request.accepting)
    return request
