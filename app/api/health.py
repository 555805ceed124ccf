from app.api.call import Call
from app.api.routing import PUBLIC, new_router
from app.store.events import last_event_id
from schemas.drms import Liveness
from schemas.errors import TryLater

router = new_router("Service")


@router.get("/healthz", **PUBLIC)
async def check_health() -> Liveness:
    """Answers for as long as the process does."""
    return Liveness(status="ok")


@router.get("/readyz", responses={503: {}}, **PUBLIC)
async def check_readiness(call: Call) -> Liveness:
    """Answers while this replica can serve. A scheduler's outage does not count, since jobs are still taken."""
    if call.gateway.hub.closing:
        raise TryLater("The gateway is shutting down.")
    await call.gateway.db.read(last_event_id)
    return Liveness(status="ok")
