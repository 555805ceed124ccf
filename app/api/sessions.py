from typing import Annotated
from urllib.parse import quote

from fastapi import Path, Query, Response

from app.api.call import Call, answer
from app.api.parameters import DRMS, SESSION, DrmsName, Pages, SessionName
from app.api.routing import new_router, operation
from app.services import sessions
from app.services.sessions import own_session
from schemas.base import Page
from schemas.identity import Scope
from schemas.sessions import Lease, LeaseRequest, SessionInfo, SessionRequest

router = new_router("Sessions")

LeaseId = Annotated[str, Path(alias="leaseId")]


def session_path(drms: str, name: str) -> str:
    return SESSION.format(drms=drms, sessionName=quote(name, safe=""))


@router.post(
    DRMS + "/sessions",
    status_code=201,
    response_model=SessionInfo,
    **operation(Scope.CREATE, 409, creates=True),
)
async def create_session(call: Call, drms: DrmsName, request: SessionRequest | None = None) -> Response:
    """Create a session. Its name is yours alone on this DRMS, and it lasts until you destroy it."""
    key = await call.idempotency_key()
    session = await sessions.create_session(call.gateway, call.caller, drms, request or SessionRequest(), key)
    return answer(session, 201, call.location(session_path(drms, session.session_name)))


@router.get(DRMS + "/sessions", **operation(Scope.READ))
async def list_sessions(call: Call, drms: DrmsName, paging: Pages) -> Page[SessionInfo]:
    """List your sessions on a DRMS, the oldest first."""
    return await sessions.list_sessions(call.gateway, call.caller, drms, paging)


@router.get(SESSION, **operation(Scope.READ))
async def get_session(call: Call, drms: DrmsName, name: SessionName) -> SessionInfo:
    """Read a session, with the leases that hold it open."""
    return await sessions.describe_session(call.gateway, await own_session(call.gateway, call.caller, drms, name))


@router.delete(SESSION, status_code=204, **operation(Scope.CANCEL, 409))
async def destroy_session(
    call: Call,
    drms: DrmsName,
    name: SessionName,
    force: Annotated[bool, Query(description="Destroy it even while leases live.")] = False,
) -> None:
    """Destroy a session and free its name. Its jobs go on, and its folder stays until the last is reaped."""
    await sessions.destroy_session(call.gateway, await own_session(call.gateway, call.caller, drms, name), force)


@router.post(SESSION + "/leases", status_code=201, response_model=Lease, **operation(Scope.MODIFY, creates=True))
async def open_session(call: Call, drms: DrmsName, name: SessionName, request: LeaseRequest | None = None) -> Response:
    """Take a lease, which keeps others from destroying the session by mistake. Opening is optional."""
    session = await own_session(call.gateway, call.caller, drms, name)
    lease = await sessions.open_lease(call.gateway, session, request or LeaseRequest(), await call.idempotency_key())
    return answer(lease, 201, call.location(f"{session_path(drms, name)}/leases/{lease.lease_id}"))


@router.put(SESSION + "/leases/{leaseId}", **operation(Scope.MODIFY))
async def renew_lease(
    call: Call, drms: DrmsName, name: SessionName, lease_id: LeaseId, request: LeaseRequest | None = None
) -> Lease:
    """Start a lease's time to live anew."""
    session = await own_session(call.gateway, call.caller, drms, name)
    return await sessions.renew_lease(call.gateway, session, lease_id, request or LeaseRequest())


@router.delete(SESSION + "/leases/{leaseId}", status_code=204, **operation(Scope.MODIFY))
async def close_session(call: Call, drms: DrmsName, name: SessionName, lease_id: LeaseId) -> None:
    """Give up a lease. The session and its jobs are untouched."""
    await sessions.close_lease(call.gateway, await own_session(call.gateway, call.caller, drms, name), lease_id)
