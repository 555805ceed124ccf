"""Requests that stay open: they are counted, and they end when their token does."""

import asyncio
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.auth.usage import Identity
from app.gateway import Gateway
from schemas.errors import TooManyRequests


async def serve_stream(
    gateway: Gateway, identity: Identity, app: ASGIApp, request: Scope, receive: Receive, send: Send
) -> None:
    streams, most = identity.usage.streams, gateway.settings.limits.open_streams
    if len(streams) >= most:
        raise TooManyRequests(f"You may have {most} waits, streams and transfers open at once. Close some.")
    is_events: bool | None = None
    """None until the answer begins."""

    async def answer(message: Message) -> None:
        nonlocal is_events
        if is_events is None:
            is_events = dict(message["headers"]).get(b"content-type", b"").startswith(b"text/event-stream")
        await send(message)

    # An upload cannot be resumed, and shows nothing to the sender, so it may outlast the token.
    limit = asyncio.timeout(None if request["method"] == "PUT" else identity.expires_at - time.time())
    try:
        async with limit:
            streams[limit] = identity
            try:
                await app(request, receive, answer)
            finally:
                del streams[limit]
    except TimeoutError:
        if not limit.expired():
            raise
        if is_events is None:
            raise gateway.authenticator.refusal("The token has expired, or has been withdrawn.") from None
        if is_events:  # Anything else is left unfinished, so that a part is not taken for the whole.
            await send({"type": "http.response.body", "body": b"", "more_body": False})
