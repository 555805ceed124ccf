from typing import Annotated

from fastapi import Query, Response

from app.api.call import Call, answer
from app.api.parameters import DRMS, DrmsName, Filter
from app.api.routing import new_router, operation
from app.services import monitoring
from schemas.base import Snapshot
from schemas.identity import Scope
from schemas.jobs import JobInfo
from schemas.machines import MachineFilter, MachineInfo, QueueInfo
from schemas.reservations import ReservationInfo

router = new_router("Monitoring")

Names = Annotated[list[str] | None, Query(description="Only these.")]


@router.get(DRMS + "/machines", response_model=Snapshot[MachineInfo], **operation(Scope.READ))
async def list_machines(call: Call, drms: DrmsName, wanted: Annotated[MachineFilter, Query()]) -> Response:
    """List a DRMS's machines."""
    return Response(await monitoring.list_machines(call.gateway.site(drms), wanted), media_type="application/json")


@router.get(DRMS + "/queues", **operation(Scope.READ))
async def list_queues(call: Call, drms: DrmsName, name: Names = None) -> Snapshot[QueueInfo]:
    """List the queues that you may use."""
    return await monitoring.list_queues(call.caller, call.gateway.site(drms), name or ())


@router.get(DRMS + "/jobs", response_model=Snapshot[JobInfo], **operation(Scope.READ))
async def list_all_jobs(call: Call, drms: DrmsName, wanted: Filter) -> Response:
    """List your jobs of all sessions, and those that you submitted elsewhere, whose `jobId` is the scheduler's."""
    return answer(await monitoring.list_jobs(call.gateway, call.caller, call.gateway.site(drms), wanted))


@router.get(DRMS + "/reservations", **operation(Scope.READ))
async def list_all_reservations(call: Call, drms: DrmsName) -> Snapshot[ReservationInfo]:
    """List the present and future reservations that you made or may use, also those made elsewhere."""
    return await monitoring.list_reservations(call.gateway, call.caller, call.gateway.site(drms))
