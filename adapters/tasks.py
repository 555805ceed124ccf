"""Background work that nobody waits for."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from schemas.errors import GatewayError

log = logging.getLogger(__name__)

Answer = TypeVar("Answer")


class Tasks:
    """Keeps tasks alive until they are done, and logs their failures."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._done)
        return task

    def _done(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            report(error)

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    async def wait(self, timeout: float) -> None:
        if self._running:
            await asyncio.wait(self._running, timeout=timeout)


def report(error: BaseException) -> None:
    if isinstance(error, GatewayError):
        log.warning("%s", error.detail)
    else:
        log.error("A fault in background work", exc_info=error)


async def persevere(work: Callable[[], Awaitable[Answer]]) -> Answer:
    """Do some work again after each failure. The store has all that it needs to go on."""
    while True:
        try:
            return await work()
        except Exception as error:
            report(error)
        await asyncio.sleep(1)
