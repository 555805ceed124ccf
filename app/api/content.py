"""Answers whose bodies are streamed from users' files."""

import logging
import os
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AbstractAsyncContextManager
from typing import Any, NamedTuple
from urllib.parse import quote

from fastapi import Response
from starlette.types import Receive, Scope, Send

from app.api.call import Call
from app.api.problems import problem_response
from app.files.reading import Reader, Version
from schemas.errors import GatewayError, InvalidArgument

log = logging.getLogger(__name__)

BINARY = {"schema": {"type": "string", "format": "binary"}}
RANGE = {
    "name": "Range",
    "in": "header",
    "description": "One range: `bytes=FIRST-LAST`, `bytes=FIRST-`, or `bytes=-COUNT` for the end.",
    "schema": {"type": "string"},
}

_RANGE = re.compile(r"bytes=\s*([0-9]{0,20})-([0-9]{0,20})\s*", re.IGNORECASE)


class Content(NamedTuple):
    status: int
    headers: dict[str, str]
    chunks: AsyncIterator[bytes]


class RangeNotSatisfiable(InvalidArgument):
    status = 416

    def __init__(self, size: int) -> None:
        super().__init__(f"The range starts past the end: there are {size} bytes.")


class Streamed(Response):
    """What goes wrong while the content is opened is still answered with a problem document."""

    def __init__(self, call: Call, opening: AbstractAsyncContextManager[Content | Response]) -> None:
        super().__init__()
        self._call = call
        self._opening = opening

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._opening as content:
            if isinstance(content, Response):
                await content(scope, receive, send)
                return
            headers = [(name.lower().encode(), value.encode()) for name, value in content.headers.items()]
            await send({"type": "http.response.start", "status": content.status, "headers": headers})
            try:
                await self._call.while_connected(self._send_body(content.chunks, send))
            except GatewayError as error:  # The connection is dropped, so that a part does not pass for the whole.
                log.debug("%s: %s", scope["path"], error.detail)
            else:
                await send({"type": "http.response.body"})
            finally:
                if isinstance(content.chunks, AsyncGenerator):
                    await content.chunks.aclose()

    async def _send_body(self, chunks: AsyncIterator[bytes], send: Send) -> None:
        if self._call.method != "HEAD":
            async for chunk in chunks:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})


def attachment(name: str, media_type: str) -> dict[str, str]:
    """A browser must never show what a job wrote as a page of the gateway's."""
    plain, exact = re.sub(r"[^A-Za-z0-9._ +-]", "_", name), quote(os.fsencode(name).decode(errors="replace"), safe="")
    return {
        "Content-Type": media_type,
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{exact}",
        "X-Content-Type-Options": "nosniff",
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "Cache-Control": "private, no-cache",
    }


def wanted_range(call: Call) -> slice | None:
    """As HTTP allows, a header that we do not understand, or one with several ranges, asks for everything."""
    found = _RANGE.fullmatch(call.headers.get("range", ""))
    if not found or not any(found.groups()):
        return None
    first, last = found.groups()
    if not first:
        return slice(-int(last) or 2**63, None)
    if last and int(last) < int(first):
        return None
    return slice(int(first), int(last) + 1 if last else None)


def file_content(call: Call, reader: Reader, version: Version, headers: dict[str, str]) -> Content | Response:
    tag, size = f'"{version.tag}"', version.size
    headers = headers | {"ETag": tag, "Accept-Ranges": "bytes"}
    wanted = wanted_range(call) if call.headers.get("if-range", tag) == tag else None
    if wanted is None or (wanted.start < 0 and not size):
        return Content(200, headers | {"Content-Length": str(size)}, reader.chunks(0, size))
    start, end, _ = wanted.indices(size)
    if start >= end:
        return problem_response(RangeNotSatisfiable(size), {"Content-Range": f"bytes */{size}"})
    headers |= {"Content-Length": str(end - start), "Content-Range": f"bytes {start}-{end - 1}/{size}"}
    return Content(206, headers, reader.chunks(start, end))


def ranged(operation: dict[str, Any], *media_types: str) -> dict[str, Any]:
    """An operation whose answer is bytes, or a range of them."""
    content = dict.fromkeys(media_types, BINARY)
    operation["openapi_extra"]["parameters"] = [RANGE]
    operation["responses"] |= {
        200: {"description": "All of it.", "content": content},
        206: {"description": "The range.", "content": {media_types[0]: BINARY}},
        416: {"description": "The range starts past the end."},
    }
    return operation | {"response_class": Response}
