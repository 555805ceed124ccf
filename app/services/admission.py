"""Checks a job's demands against what its DRMS has, so that a job which could never run is refused."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from adapters.contract import Request, Submission
from adapters.reservations import Reserved
from app.auth.caller import Caller
from app.engine.grouping import new_tag, usable_reservation
from app.engine.site import Site
from app.gateway import Gateway
from app.ids import Kind
from app.store.rows import own_folder, session_folder
from app.translate.needs import needs_machines, parts_of, request_of
from app.translate.program import places_of, task_of
from schemas.errors import DeniedByDrms, InvalidArgument, TooLarge, TryLater
from schemas.machines import MachineInfo, QueueInfo
from schemas.template import JobTemplate

_RECENT = 300


async def admit(gateway: Gateway, caller: Caller, site: Site, template: JobTemplate) -> Submission:
    """An empty group of this template's shape. While the scheduler is away, less can be checked."""
    try:
        request = await _checked(caller, site, template, max_age=_RECENT)
    except (InvalidArgument, DeniedByDrms):  # Only what the scheduler says now may refuse a job.
        request = await _checked(caller, site, template, max_age=1)
    submission = site.new_submission(new_tag(site), caller.account, site.settings.work_root_of(caller.account), request)
    return submission._replace(name=template.job_name, hold=bool(template.submit_as_hold))


def with_sample_task(submission: Submission, site: Site, template: JobTemplate, index: int | None) -> Submission:
    """For showing or trying out a submission that is never made."""
    root = site.settings.work_root_of(submission.account)
    folder = own_folder(root, 0, None, None)
    places = places_of(template, submission.account.home, session_folder(root, 0), folder, index)
    most = site.scheduler.last.value.max_script_bytes if site.scheduler.last else sys.maxsize
    task = task_of(template, site.settings, Kind.JOB.spell(0), folder, places, index)
    if not submission.script.add(task, most) and not submission.script.size:
        raise TooLarge(f"The job's script is over the scheduler's {most} bytes. Upload large texts as files.")
    return submission


async def _checked(caller: Caller, site: Site, template: JobTemplate, max_age: float) -> Request:
    request = request_of(template, site.settings, None, None)
    parts = request.components or (request,)
    if (request.nodes or 1) > 1 and not site.adapter.traits.spans_hosts:
        raise InvalidArgument(f"nodes is {request.nodes}, but a job on {site.name} runs on one machine. Leave it out.")
    granted = None
    with suppress(TryLater):
        if template.reservation_id:
            granted = await usable_reservation(site, template.reservation_id, max_age, caller.account.name)
        if request.wallclock or any(part.queue or part.slots > 1 for part in parts):
            queues = (await site.queues.get(max_age)).value
            usable = [queue for queue in queues if await site.adapter.may_use(caller.account, queue)]
            for part in parts:
                _check_queue(site, part, request.wallclock, queues, usable)
        if needs_machines(template) or any(part.memory or part.slots > 1 for part in parts):
            machines = (await site.machines.get(max_age)).value
            request = request_of(template, site.settings, await site.survey(parts_of(template), machines), None)
            for part in request.components or (request,):
                _check_size(part if site.adapter.traits.spans_hosts else part._replace(nodes=1), machines)
    if not site.machines.last:  # An expression can be wrong whatever the machines are.
        await site.survey(parts_of(template), ())
    if granted is None:
        return request
    _check_fit(request, granted)
    return request._replace(reservation=granted.native_id)


def _check_fit(request: Request, granted: Reserved) -> None:
    parts = request.components or (request,)
    slots, hosts = sum(part.slots for part in parts), {host for host, _ in granted.machines}
    if granted.slots and slots > granted.slots:
        raise InvalidArgument(f"minSlots is {slots}, but the reservation has {granted.slots}. Ask for fewer.")
    if hosts and any((part.nodes or 1) > len(hosts.intersection(part.hosts or hosts)) for part in parts):
        raise InvalidArgument("Too few of the reservation's machines will do for the job. Ask for less, or for others.")
    if request.start_time and request.start_time >= granted.end:
        raise InvalidArgument("startTime is after the reservation's end. Give an earlier one.")


def _check_queue(
    site: Site, part: Request, wallclock: int | None, queues: Sequence[QueueInfo], usable: Sequence[QueueInfo]
) -> None:
    chosen = (
        queue for queue in queues if (queue.name == part.queue if part.queue else queue.attributes.get("default"))
    )
    queue = next(chosen, None)
    names = ", ".join(queue.name for queue in usable)
    remedy = f"Set queueName to one of: {names}." if names else "Leave queueName out."
    if part.queue and queue is None:
        raise InvalidArgument(f"{site.name} has no queue {part.queue!r}. {remedy}")
    if part.queue and queue not in usable:
        raise DeniedByDrms(f"You may not use the queue {part.queue!r}. {remedy}")
    # A site's own options, such as a quality of service, can choose another queue or lift its limits.
    if queue is None or part.native_options:
        return
    for name, asked, attribute in (
        ("WALLCLOCK_TIME", wallclock, "maxWallclockTime"),
        ("nodes", part.nodes, "maxNodes"),
        ("nodes", part.nodes, "machines"),
        ("minSlots", part.slots, "slots"),
    ):
        most = queue.attributes.get(attribute)
        if asked and isinstance(most, int) and asked > most:
            raise InvalidArgument(f"{name} is {asked}, but the queue {queue.name} allows {most}. Ask for less.")


def _check_size(part: Request, machines: Sequence[MachineInfo]) -> None:
    allowed = set(part.hosts or ())
    machines = [machine for machine in machines if not allowed or machine.name in allowed]
    memories = [machine.phys_memory for machine in machines if machine.phys_memory]
    if part.memory and machines and len(memories) == len(machines) and part.memory > max(memories):
        raise InvalidArgument(
            f"minPhysMemory is {part.memory} KiB, but no machine has over {max(memories)}. Ask for less."
        )
    if part.nodes and machines and part.nodes > len(machines):
        raise InvalidArgument(f"nodes is {part.nodes}, but there are only {len(machines)} machines. Ask for fewer.")
    slots = [count for machine in machines if isinstance(count := machine.attributes.get("slots"), int)]
    most = sum(sorted(slots, reverse=True)[: part.nodes])
    if machines and len(slots) == len(machines) and part.slots > most:
        raise InvalidArgument(f"minSlots is {part.slots}, but the machines that will do have {most}. Ask for fewer.")
