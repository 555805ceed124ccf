"""Wakes whoever waits for something to change in the store."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

# A topic is the id of the job, array or session that changed, or one of the texts below.
Topic = int | str
Notice = tuple[Topic, int]

PROGRESS = "progress"
"""Some job has started or ended."""


def events_of(owner: str) -> str:
    return f"events {owner}"


def work_of(drms: str, kind: str) -> str:
    """A phase that jobs have entered, with their lane as the detail, or other work for the leader."""
    return f"{kind} {drms}"


class Bell:
    __slots__ = ("_rung", "_waiter", "details")

    def __init__(self) -> None:
        self.details: set[int] = set()
        self._rung = False
        self._waiter: asyncio.Future[None] | None = None

    def ring(self, detail: int = 0) -> None:
        self._rung = True
        if detail:
            self.details.add(detail)
        self._wake()

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def wait(self, timeout: float) -> bool:
        """Whether it has rung since the last wait, or does so in time."""
        if not self._rung and timeout > 0:
            loop = asyncio.get_running_loop()
            self._waiter = loop.create_future()
            timer = loop.call_later(timeout, self._wake)
            try:
                await self._waiter
            finally:
                timer.cancel()
        rung, self._rung = self._rung, False
        return rung


class Hub:
    def __init__(self) -> None:
        self.closing = False
        """The gateway is shutting down: whoever is woken should answer and go."""
        self._bells: dict[Topic, set[Bell]] = defaultdict(set)

    @contextmanager
    def listen(self, *topics: Topic) -> Iterator[Bell]:
        """Listen first and read after, so that no change falls in between."""
        bell = Bell()
        for topic in topics:
            self._bells[topic].add(bell)
        try:
            yield bell
        finally:
            for topic in topics:
                self._bells[topic].discard(bell)
                if not self._bells[topic]:
                    del self._bells[topic]

    def publish(self, notices: Iterable[Notice]) -> None:
        for topic, detail in notices:
            for bell in self._bells.get(topic, ()):
                bell.ring(detail)

    def ring_all(self) -> None:
        self.publish((topic, 0) for topic in self._bells)

    def close(self) -> None:
        self.closing = True
        self.ring_all()
