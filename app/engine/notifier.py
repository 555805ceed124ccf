"""Delivers events to webhooks: in order, at least once, and signed as Standard Webhooks prescribes."""

import asyncio
import base64
import hmac
import json
import time
from functools import partial

import httpx

from adapters.tasks import persevere
from app.config.outbound import Outbound
from app.engine.term import Term
from app.ids import Kind
from app.outbound import Blocked, open_client, why_unreachable
from app.store import events, hub, webhooks
from app.store.sql import Values
from app.store.tables import Event
from app.store.webhooks import Webhook
from schemas.events import EventKind, Notification

_EVENTS_PER_WRITE = 100
_TIMEOUT = 15
_LONGEST_PAUSE = 900
_IDLE_LOOK = 60


def notification_of(event: Event) -> Notification:
    return Notification(
        event=event.kind,
        time=event.time,
        drms=event.drms,
        job_id=Kind.JOB.spell(event.job_id),
        session_name=event.session_name,
        job_state=event.state,
        job_sub_state=event.sub_state,
        job_array_id=Kind.ARRAY.spell(event.array_id) if event.array_id else None,
        array_index=event.array_index,
    )


async def run_notifier(outbound: Outbound, term: Term) -> None:
    senders: dict[int, asyncio.Task[None]] = {}
    client: httpx.AsyncClient | None = None
    try:
        with term.hub.listen(hub.work_of(term.site.name, webhooks.CHANGED)) as bell:
            while True:
                ids = set(await term.db.read(webhooks.enabled_ids, term.site.name))
                for gone in senders.keys() - ids:
                    senders.pop(gone).cancel()
                for new in ids - senders.keys():
                    if client is None:
                        client = await asyncio.to_thread(open_client, outbound)
                    senders[new] = term.tasks.spawn(persevere(partial(_send_forever, term, client, new)))
                await bell.wait(_IDLE_LOOK)
    finally:
        for sender in senders.values():
            sender.cancel()
        if client:
            await client.aclose()


async def _send_forever(term: Term, client: httpx.AsyncClient, webhook_id: int) -> None:
    while (webhook := await term.db.peek(webhooks.get_webhook, webhook_id)) and not webhook.disabled:
        await asyncio.sleep((webhook.next_attempt_at or 0) - time.time())
        with term.hub.listen(webhook.session_id) as bell:
            only = {"session_id": webhook.session_id}
            page = await term.db.read(events.events_after, webhook.owner, webhook.position, only, _EVENTS_PER_WRITE)
            changes = await _send_page(client, webhook, page)
            if page.pruned > webhook.position and webhook.failed_attempts:
                changes["missed_events"] = True
            if page.events or page.position > webhook.position:
                await term.write(webhooks.update_webhook, webhook_id, changes)
            if not page.events:
                await bell.wait(_IDLE_LOOK)


async def _send_page(client: httpx.AsyncClient, webhook: Webhook, page: events.EventPage) -> Values:
    states = json.loads(webhook.job_states or "null")
    changes: Values = {"delivered": webhook.delivered}
    for event in page.events:
        if states and not (event.kind == EventKind.NEW_STATE and event.state in states):
            continue
        status, error = await _post(client, webhook, event)
        if error:
            failures = changes.get("failed_attempts", webhook.failed_attempts) + 1
            retry_at = time.time() + min(2 ** min(failures - 1, 20), _LONGEST_PAUSE)
            failure = {"failed_attempts": failures, "last_error": error, "disabled": status == httpx.codes.GONE}
            return changes | failure | {"position": event.id - 1, "next_attempt_at": retry_at}
        success = {"failed_attempts": 0, "next_attempt_at": None, "last_delivered_at": time.time()}
        changes |= success | {"delivered": changes["delivered"] + 1}
    return changes | {"position": page.position}


async def _post(client: httpx.AsyncClient, webhook: Webhook, event: Event) -> tuple[int, str | None]:
    """The status, and what went wrong. Redirects are not followed."""
    body = notification_of(event).to_json()
    message_id, now = f"{Kind.WEBHOOK.spell(webhook.id)}-{event.id}", int(time.time())
    key = base64.b64decode(webhook.secret.removeprefix("whsec_"))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{now}.{body}".encode(), "sha256")).decode()
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{signature}",
    }
    request = client.stream("POST", webhook.url, content=body, headers=headers)
    try:
        async with asyncio.timeout(_TIMEOUT), request as answer:
            async for _ in answer.aiter_raw():  # A short body is read, so that the connection can be used again.
                if answer.num_bytes_downloaded > 65536:
                    break
    except Blocked as error:
        return 0, error.detail
    except (httpx.HTTPError, OSError) as error:
        return 0, f"The receiver could not be reached. {why_unreachable(error)}"
    return answer.status_code, None if answer.is_success else f"The receiver answered {answer.status_code}."
