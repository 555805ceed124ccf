from fastapi import Response
from fastapi.responses import PlainTextResponse

from app.api.call import Call
from app.api.policy import METRICS
from app.api.routing import PUBLIC, new_router, operation
from app.store.events import last_event_id
from schemas.drms import Liveness
from schemas.errors import TryLater
from schemas.identity import Scope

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


@router.get(METRICS, response_class=PlainTextResponse, **operation(Scope.ADMIN))
async def get_metrics(call: Call) -> Response:
    """Read the metrics, in Prometheus's format. From the site's `metrics_networks` no token is needed."""
    from app.services.metrics import render_metrics  # A gateway that nobody scrapes can keep the memory.

    return Response(await render_metrics(call.gateway), media_type="text/plain; version=0.0.4")
