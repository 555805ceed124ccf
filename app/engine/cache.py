"""Answers of the scheduler, kept so that a thousand clients cost it no more than one."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Generic, NamedTuple, TypeVar

from schemas.errors import DrmCommunication, GatewayError

Value = TypeVar("Value")

_PATIENCE_WITH_OLD = 1
_PATIENCE_WITHOUT = 3
_PAUSE_AFTER_FAILURE = 2


class Dated(NamedTuple, Generic[Value]):
    value: Value
    at: float


class Cached(Generic[Value]):
    def __init__(self, fetch: Callable[[], Awaitable[Value]], max_age: float) -> None:
        self.last: Dated[Value] | None = None
        self._fetch = fetch
        self._max_age = max_age
        self._fetching: asyncio.Task[None] | None = None
        self._began = 0.0
        self._failure: Dated[str] | None = None

    def put(self, value: Value, at: float) -> None:
        self.last, self._failure = Dated(value, at), None

    async def get(self, max_age: float | None = None) -> Dated[Value]:
        """A fresh answer, or else an old one if the scheduler is slow or away."""
        now = time.time()
        if self.last and now - self.last.at < (self._max_age if max_age is None else max_age):
            return self.last
        if not self._fetching and not (self._failure and now - self._failure.at < _PAUSE_AFTER_FAILURE):
            self._fetching, self._began = asyncio.create_task(self._refresh()), now
        patience = self._began + (_PATIENCE_WITH_OLD if self.last else _PATIENCE_WITHOUT) - now
        if self._fetching and patience > 0:
            await asyncio.wait([self._fetching], timeout=patience)
        if self.last:
            return self.last
        raise DrmCommunication(self._failure.value if self._failure else "The scheduler is slow to answer. Try again.")

    async def _refresh(self) -> None:
        try:
            self.put(await self._fetch(), self._began)
        except GatewayError as error:
            self._failure = Dated(error.detail, time.time())
        finally:
            self._fetching = None
