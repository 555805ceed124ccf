"""The OGSA-BES view of jobs and machines."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from app.auth.caller import Caller
from app.engine.site import Site
from app.gateway import Gateway
from app.ids import Kind
from app.services.access import no_such_job
from app.services.control import control_job
from app.services.jobs import shown_template
from app.store import jobs, search
from app.store.gateway import update_drms
from app.store.rows import JobRow
from app.translate import jsdl
from schemas.bes import (
    ActivityFault,
    ActivityResponse,
    ActivityResponses,
    ActivityState,
    ActivityStatus,
    ContainedResource,
    FactoryAttributes,
    FaultKind,
)
from schemas.errors import InvalidState, NotFound, TryLater
from schemas.jobs import MAX_PAGE, JobFilter, Order
from schemas.machines import MachineInfo
from schemas.states import Action, JobState, SubState

_STATES = {
    JobState.QUEUED: (ActivityState.PENDING, None),
    JobState.QUEUED_HELD: (ActivityState.PENDING, "Held"),
    JobState.RUNNING: (ActivityState.RUNNING, "Executing"),
    JobState.SUSPENDED: (ActivityState.RUNNING, "Suspended"),
    JobState.REQUEUED: (ActivityState.RUNNING, "Queued"),
    JobState.REQUEUED_HELD: (ActivityState.RUNNING, "Held"),
    JobState.DONE: (ActivityState.FINISHED, None),
}
_STAGES: dict[SubState | None, str] = {SubState.STAGING_IN: "Stage-In", SubState.STAGING_OUT: "Stage-Out"}
_NAMING = "http://schemas.ggf.org/bes/2006/08/bes/naming/BasicWSAddressing"
_BASIC_FILTER = "http://schemas.ogf.org/hpcp/2007/01/bp/BasicFilter"

Operation = Callable[[Gateway, JobRow], Awaitable[ActivityResponse]]


async def status_of(gateway: Gateway, job: JobRow) -> ActivityResponse:
    if job.sub_state == SubState.TERMINATED:
        state, sub_state = ActivityState.CANCELLED, None
    else:
        state, sub_state = _STATES.get(job.state, (ActivityState.FAILED, job.sub_state))
    status = ActivityStatus(state=state, sub_state=_STAGES.get(job.sub_state, sub_state), message=job.annotation)
    return ActivityResponse(activity_identifier=Kind.JOB.spell(job.id), activity_status=status)


async def document_of(gateway: Gateway, job: JobRow) -> ActivityResponse:
    definition = await asyncio.to_thread(jsdl.to_json, await shown_template(gateway, job))
    return ActivityResponse(activity_identifier=Kind.JOB.spell(job.id), job_definition=definition)


async def terminate(gateway: Gateway, job: JobRow) -> ActivityResponse:
    try:
        job, applied = await control_job(gateway, job, Action.TERMINATE)
        fault = None if applied else ActivityFault(code=FaultKind.EVENTUALLY, message="The request is stored.")
    except InvalidState as error:
        fault = ActivityFault(code=FaultKind.WRONG_STATE, message=error.detail)
    return (await status_of(gateway, job)).model_copy(update={"terminated": fault is None, "fault": fault})


async def for_each(
    gateway: Gateway, caller: Caller, site: Site, names: Sequence[str], operation: Operation
) -> ActivityResponses:
    rows = await gateway.db.read(jobs.get_jobs, set(map(Kind.JOB.read, names)))
    own = {job.id: job for job in rows if job.owner == caller.user and job.drms == site.name}

    async def respond(name: str) -> ActivityResponse:
        with suppress(NotFound):
            if job := own.get(Kind.JOB.read(name)):
                return await operation(gateway, job)
        fault = ActivityFault(code=FaultKind.UNKNOWN_ACTIVITY, message=no_such_job(name).detail)
        return ActivityResponse(activity_identifier=name, fault=fault)

    return ActivityResponses(items=await asyncio.gather(*map(respond, names)))


async def factory_attributes(
    gateway: Gateway, caller: Caller, site: Site, activities: bool, resources: bool
) -> FactoryAttributes:
    machines: Sequence[MachineInfo] = []
    with suppress(TryLater):
        machines = (await site.machines.get()).value
    newest = JobFilter(order=Order.NEWEST, limit=MAX_PAGE)
    rows = await gateway.db.read(search.drms_jobs, site.name, caller.user, newest, None) if activities else []
    total = await gateway.db.read(jobs.count_jobs, site.name, caller.user)
    return await asyncio.to_thread(
        lambda: FactoryAttributes(
            is_accepting_new_activities=site.accepting,
            common_name=site.name,
            long_description=f"{site.adapter.traits.drms_name}, through batchgate",
            total_number_of_activities=total,
            activity_references=[Kind.JOB.spell(job.id) for job in rows[:MAX_PAGE]] if activities else None,
            total_number_of_contained_resources=len(machines),
            contained_resources=list(map(_resource, machines)) if resources else None,
            resource_descriptions=jsdl.describe_resources(machines),
            naming_profile=[_NAMING],
            bes_extension=[_BASIC_FILTER],
            local_resource_manager_type=f"urn:batchgate:adapter:{site.settings.adapter}",
        )
    )


def _resource(machine: MachineInfo) -> ContainedResource:
    return ContainedResource(
        resource_name=machine.name,
        operating_system=machine.machine_os,
        cpu_architecture=machine.machine_arch,
        cpu_count=machine.attributes.get("slots", 1),
        physical_memory=machine.phys_memory and machine.phys_memory * 1024,
        virtual_memory=machine.virt_memory and machine.virt_memory * 1024,
    )


async def switch_intake(gateway: Gateway, site: Site, accepting: bool) -> None:
    await gateway.db.write(update_drms, site.name, {"accepting": accepting})
    site.accepting = accepting
