import asyncio

from app.api.call import Call
from app.api.parameters import DRMS, DrmsName
from app.api.routing import new_router, operation
from app.services.drms import describe_drms
from schemas.base import Page
from schemas.drms import DrmsInfo
from schemas.identity import Scope

router = new_router("DRMS")


@router.get("/v1/drms", **operation(Scope.READ))
async def list_drms(call: Call) -> Page[DrmsInfo]:
    """List the batch systems behind this gateway."""
    return Page[DrmsInfo](items=await asyncio.gather(*map(describe_drms, call.gateway.sites.values())))


@router.get(DRMS, **operation(Scope.READ))
async def get_drms(call: Call, drms: DrmsName) -> DrmsInfo:
    """Read what a batch system offers, and whether it answers."""
    return await describe_drms(call.gateway.site(drms))
