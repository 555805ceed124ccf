"""How often to ask the scheduler."""

import time

_QUICKEST = 0.5
_QUICKEST_WITH_HINTS = 2
_WHILE_RUNNING = 5
_WHILE_AWAY = 1
_WHILE_IDLE = 60
_SLOWDOWN = 1.5
_BURST = 20
_HINTED_PER_SECOND = 4
# A listing is followed by a rest this many times as long, so a slow scheduler is asked less.
_REST = 5


class Pace:
    def __init__(self, poll_interval: float, free_queries: bool, has_hints: bool) -> None:
        self._free = free_queries
        self._told = has_hints or free_queries
        self._slowest = poll_interval
        self._quickest = min(_QUICKEST_WITH_HINTS if self._told else _QUICKEST, poll_interval)
        self._interval = self._took = 0.0
        self._due = self._listing_rested_at = 0.0
        self._tokens = float(_BURST)
        self._hinted_at = self._hint_rested_at = 0.0

    def until_listing(self) -> float:
        return max(self._due, self._listing_rested_at) - time.monotonic()

    def hurry(self) -> None:
        """Something is about to happen."""
        self._interval = min(self._interval, self._quickest / _SLOWDOWN)
        self._due = min(self._due, time.monotonic() + self._quickest)

    def wake(self) -> None:
        """There are live jobs."""
        self._due = min(self._due, time.monotonic() + self._slowest)

    def listed(self, took: float, changed: bool, live: bool, running: bool) -> None:
        slowest = min(self._slowest, _WHILE_RUNNING) if running and not self._told else self._slowest
        self._interval = min(max(0 if changed else self._interval * _SLOWDOWN, self._quickest), slowest)
        now = time.monotonic()
        self._due = now + (self._interval if live else max(_WHILE_IDLE, self._slowest))
        # One slow listing may only have waited for a frozen scheduler, which is well again now.
        self._listing_rested_at, self._took = now + min(_REST * min(took, self._took), _WHILE_IDLE), took

    def failed(self) -> None:
        self._interval = 0
        self._due = time.monotonic() + min(_WHILE_AWAY, self._slowest)

    def until_hinted(self) -> float:
        """The wait before the next query that a hint may cause."""
        now = time.monotonic()
        tokens = self._tokens + (now - self._hinted_at) * _HINTED_PER_SECOND
        return max(self._hint_rested_at - now, 0 if self._free else (1 - tokens) / _HINTED_PER_SECOND)

    def hinted(self, took: float) -> None:
        now = time.monotonic()
        self._tokens = max(min(self._tokens + (now - self._hinted_at) * _HINTED_PER_SECOND, _BURST) - 1, 0)
        self._hinted_at, self._hint_rested_at = now, now + min(took, 0.1 if self._free else 1)
