from typing import Annotated

from fastapi import Header, Path, Query, Response
from fastapi.responses import StreamingResponse

from app.api.call import Call, answer
from app.api.openapi import BODIES
from app.api.parameters import SESSION, DrmsName, SessionName
from app.api.routing import new_router, operation
from app.api.sessions import session_path
from app.services import webhooks
from app.services.events import open_stream
from app.services.sessions import own_session
from schemas.base import Page
from schemas.events import ArrayCounts, EventFilter, Notification, WebhookInfo, WebhookRequest
from schemas.identity import Scope

router = new_router("Events")

BODIES.update((Notification, ArrayCounts))

WebhookId = Annotated[str, Path(alias="webhookId")]
LastEventId = Annotated[
    int | None,
    Header(alias="Last-Event-ID", ge=0, lt=2**63, description="Go on after this event; 0 means the oldest kept."),
]


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


@router.get("/v1/events", response_class=EventStream, **operation(Scope.READ, 410))
async def stream_events(call: Call, wanted: Annotated[EventFilter, Query()], after: LastEventId = None) -> Response:
    """Listen to your jobs, as server-sent events. Each `data` is a Notification or, if coalesced, ArrayCounts.

    Without an id the stream begins now. With one it goes on with no gap and no repeat, on any replica.
    """
    if after is not None:
        wanted.last_event_id = after
    frames = await open_stream(call.gateway, call.caller, wanted)
    return EventStream(frames, headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"})


@router.post(
    SESSION + "/webhooks", status_code=201, response_model=WebhookInfo, **operation(Scope.CREATE, 409, creates=True)
)
async def create_webhook(call: Call, drms: DrmsName, name: SessionName, request: WebhookRequest) -> Response:
    """Have each further event of a session posted to a URL as a Notification, signed as a Standard Webhook."""
    session = await own_session(call.gateway, call.caller, drms, name)
    webhook = await webhooks.create_webhook(call.gateway, session, request, await call.idempotency_key())
    return answer(webhook, 201, call.location(f"{session_path(drms, name)}/webhooks/{webhook.webhook_id}"))


@router.get(SESSION + "/webhooks", **operation(Scope.READ))
async def list_webhooks(call: Call, drms: DrmsName, name: SessionName) -> Page[WebhookInfo]:
    """List a session's webhooks, with how their deliveries go."""
    return await webhooks.list_webhooks(call.gateway, await own_session(call.gateway, call.caller, drms, name))


@router.get(SESSION + "/webhooks/{webhookId}", **operation(Scope.READ))
async def get_webhook(call: Call, drms: DrmsName, name: SessionName, webhook_id: WebhookId) -> WebhookInfo:
    """Read a webhook, with how its deliveries go."""
    session = await own_session(call.gateway, call.caller, drms, name)
    return await webhooks.get_webhook(call.gateway, session, webhook_id)


@router.delete(SESSION + "/webhooks/{webhookId}", status_code=204, **operation(Scope.MODIFY))
async def delete_webhook(call: Call, drms: DrmsName, name: SessionName, webhook_id: WebhookId) -> None:
    """Stop a webhook. Events that it has not had yet are not sent."""
    await webhooks.delete_webhook(call.gateway, await own_session(call.gateway, call.caller, drms, name), webhook_id)
