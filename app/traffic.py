"""Counts answers. Prometheus's own counters take locks, and would cost the busiest route a tenth of its speed."""

from bisect import bisect_left
from collections import defaultdict

BOUNDS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)


class Tally:
    """Of one operation."""

    __slots__ = ("buckets", "seconds", "statuses")

    def __init__(self) -> None:
        self.statuses: dict[int, int] = defaultdict(int)
        self.buckets = [0] * (len(BOUNDS) + 1)
        self.seconds = 0.0

    def add(self, status: int, seconds: float) -> None:
        self.statuses[status] += 1
        self.buckets[bisect_left(BOUNDS, seconds)] += 1
        self.seconds += seconds
