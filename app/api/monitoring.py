from typing import Annotated

from fastapi import Query

from app.api.call import Call
from app.api.parameters import DRMS, DrmsName
from app.api.routing import new_router, operation
from app.services import monitoring
from schemas.base import Snapshot
from schemas.identity import Scope
from schemas.machines import MachineInfo, QueueInfo

router = new_router("Monitoring")

Names = Annotated[list[str] | None, Query(description="Only these.")]


@router.get(DRMS + "/machines", **operation(Scope.READ))
async def list_machines(call: Call, drms: DrmsName, name: Names = None) -> Snapshot[MachineInfo]:
    """List a DRMS's machines."""
    return await monitoring.list_machines(call.gateway.site(drms), name or ())


@router.get(DRMS + "/queues", **operation(Scope.READ))
async def list_queues(call: Call, drms: DrmsName, name: Names = None) -> Snapshot[QueueInfo]:
    """List the queues that you may use."""
    return await monitoring.list_queues(call.caller, call.gateway.site(drms), name or ())
