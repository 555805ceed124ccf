"""A session's webhooks."""

import asyncio
import base64
import json
import secrets
from contextlib import suppress

import httpx

from app.gateway import Gateway
from app.ids import Kind
from app.outbound import allowed_addresses
from app.services.sessions import destroyed
from app.store import events, keys, sessions, webhooks
from app.store.keys import Key
from app.store.sql import Tx
from app.store.tables import Session
from app.store.webhooks import Webhook
from schemas.base import Page
from schemas.errors import InvalidArgument, InvalidState, NotFound
from schemas.events import DeliveryState, WebhookInfo, WebhookRequest

MAX_WEBHOOKS = 20


async def create_webhook(gateway: Gateway, session: Session, request: WebhookRequest, key: Key | None) -> WebhookInfo:
    await _check_url(gateway, request.url)
    webhook = Webhook(
        id=gateway.ids.one(),
        session_id=session.id,
        owner=session.owner,
        drms=session.drms,
        url=request.url,
        secret=request.secret or f"whsec_{base64.b64encode(secrets.token_bytes(33)).decode()}",
        job_states=json.dumps(request.job_states) if request.job_states else None,
        position=0,
        delivered=0,
        last_delivered_at=None,
        failed_attempts=0,
        last_error=None,
        next_attempt_at=None,
        disabled=False,
        missed_events=False,
    )

    def create(tx: Tx) -> Webhook:
        if earlier := keys.earlier_resource(tx, key):
            return _own_webhook(tx, session, Kind.WEBHOOK.spell(earlier))
        if not sessions.is_open(tx, session.id):
            raise destroyed()
        if len(webhooks.of_session(tx, session.id)) >= MAX_WEBHOOKS:
            raise InvalidState(f"A session may have {MAX_WEBHOOKS} webhooks. Delete one first.")
        webhook.position = events.last_event_id(tx)
        keys.remember(tx, key, webhook.id)
        webhooks.insert_webhook(tx, webhook)
        return webhook

    stored = await gateway.db.write(create)
    return _info(stored).model_copy(update={"secret": stored.secret})


async def _check_url(gateway: Gateway, text: str) -> None:
    """A courtesy: each delivery is checked again. A name that is not known yet may be later."""
    try:
        host = httpx.URL(text).raw_host.decode()
    except (httpx.InvalidURL, UnicodeError) as error:
        raise InvalidArgument(f"url: {error}.") from None
    if not host:
        raise InvalidArgument("url: It names no host.")
    with suppress(OSError):
        await asyncio.wait_for(allowed_addresses(host, gateway.settings.outbound), 2)


async def list_webhooks(gateway: Gateway, session: Session) -> Page[WebhookInfo]:
    return Page[WebhookInfo](items=map(_info, await gateway.db.peek(webhooks.of_session, session.id)))


async def get_webhook(gateway: Gateway, session: Session, webhook_id: str) -> WebhookInfo:
    return _info(await gateway.db.peek(_own_webhook, session, webhook_id))


async def delete_webhook(gateway: Gateway, session: Session, webhook_id: str) -> None:
    await gateway.db.write(lambda tx: webhooks.delete_webhook(tx, _own_webhook(tx, session, webhook_id)))


def _own_webhook(tx: Tx, session: Session, webhook_id: str) -> Webhook:
    webhook = webhooks.get_webhook(tx, Kind.WEBHOOK.read(webhook_id))
    if webhook is None or webhook.session_id != session.id:
        raise NotFound(f"The session has no webhook {webhook_id!r}.")
    return webhook


def _info(webhook: Webhook) -> WebhookInfo:
    state = DeliveryState.RETRYING if webhook.failed_attempts else DeliveryState.ACTIVE
    return WebhookInfo(
        webhook_id=Kind.WEBHOOK.spell(webhook.id),
        url=str(httpx.URL(webhook.url).copy_with(userinfo=b"", query=None)),
        job_states=json.loads(webhook.job_states or "null"),
        state=DeliveryState.DISABLED if webhook.disabled else state,
        delivered=webhook.delivered,
        last_delivered_at=webhook.last_delivered_at,
        failed_attempts=webhook.failed_attempts,
        last_error=webhook.last_error,
        next_attempt_at=None if webhook.disabled else webhook.next_attempt_at,
        missed_events=webhook.missed_events,
    )
