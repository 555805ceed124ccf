"""A request, with the gateway and the caller."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable
from typing import Any, TypeVar

from fastapi import Request, Response

from app.auth.caller import Caller
from app.gateway import Gateway
from app.store.keys import Key
from schemas.base import Model
from schemas.errors import InvalidArgument, TooLarge, TryLater, Unparsable

Answer = TypeVar("Answer")

LARGE_BODY = 256 * 1024
"""Bodies above this are worked on in a thread."""


class Call(Request):
    gateway: Gateway
    caller: Caller
    body_limit: int

    async def body(self) -> bytes:
        if not hasattr(self, "_body"):
            declared = self.headers.get("content-length", "")
            chunks, size = [], int(declared) if declared.isdecimal() else 0
            if size <= self.body_limit:
                size = 0
                async for chunk in self.stream():
                    chunks.append(chunk)
                    if (size := size + len(chunk)) > self.body_limit:
                        break
            if size > self.body_limit:
                raise TooLarge(f"The body is over {self.body_limit} bytes. Upload large content as files instead.")
            self._body = b"".join(chunks)
        return self._body

    async def json(self) -> Any:
        if not hasattr(self, "_json"):
            body = await self.body()
            self._json = await asyncio.to_thread(_parse_json, body) if len(body) > LARGE_BODY else _parse_json(body)
        return self._json

    async def idempotency_key(self) -> Key | None:
        if (key := self.headers.get("idempotency-key")) is None:
            return None
        if not 0 < len(key) <= 255:
            raise InvalidArgument("The Idempotency-Key must have 1 to 255 characters.")
        body = await self.body()
        if hasattr(self, "_json") and len(body) <= LARGE_BODY:  # Spacing and the order of keys mean nothing.
            body = json.dumps(self._json, sort_keys=True).encode()
        request = json.dumps([self.scope["path"], sorted(self.query_params.multi_items())]).encode()
        return Key(self.caller.user, key, hashlib.sha256(request + body).hexdigest())

    def location(self, path: str) -> dict[str, str]:
        return {"Location": self.scope.get("root_path", "") + path}

    async def while_connected(self, work: Awaitable[Answer]) -> Answer:
        """A long poll does not notice by itself that its client has left."""

        async def leaving() -> None:
            while (await self.receive())["type"] != "http.disconnect":
                pass
            scope.reschedule(0)

        try:
            async with asyncio.timeout(None) as scope:
                watcher = asyncio.create_task(leaving())
                try:
                    return await work
                finally:
                    watcher.cancel()
        except TimeoutError:
            raise TryLater("The client has left.") from None


def answer(document: Model, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    body = document.__pydantic_serializer__.to_json(document, exclude_none=True, by_alias=True)
    return Response(body, status, headers, "application/json")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        seen: set[str] = set()
        twice = next(key for key, _ in pairs if key in seen or seen.add(key))  # type: ignore[func-returns-value]
        raise Unparsable(f"The key {twice!a} is given twice. Give it once.")
    return found


def _parse_json(body: bytes) -> Any:
    try:
        return json.loads(body, object_pairs_hook=_unique)
    except json.JSONDecodeError as error:
        raise Unparsable(f"The body is not JSON: {error.msg} at line {error.lineno}, column {error.colno}.") from None
    except UnicodeDecodeError as error:
        raise Unparsable(f"The body is not UTF-8, at byte {error.start}. Save it as UTF-8.") from None
    except (RecursionError, ValueError):
        raise Unparsable("The JSON is nested too deeply, or has a number that is too long.") from None
