"""DRMAA's table of a reservation's start, end and duration."""

import math
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from schemas.errors import InvalidArgument
from schemas.reservations import ReservationTemplate

_CLOCK_SKEW = 60


class Window(NamedTuple):
    """`length` seconds that begin between two instants."""

    first_start: int
    last_start: int
    length: int
    at_once: bool
    """Whether the first start is now."""

    def spans(self, openings: Iterable[float]) -> list[tuple[int | None, int]]:
        """The starts and ends worth trying, the earliest first. A start of None is now."""
        later = {math.ceil(at) for at in openings if self.first_start < at <= self.last_start}
        first = (None if self.at_once else self.first_start, self.first_start + self.length)
        return [first, *((start, start + self.length) for start in sorted(later))]


def window_of(template: ReservationTemplate, now: float, horizon: int) -> Window:
    """`horizon` is how many seconds ahead a reservation may start."""
    present = math.ceil(now)
    start = present if isinstance(template.start_time, str) else _seconds(template.start_time)
    end, length = _seconds(template.end_time), template.duration
    if start is not None and end is not None:
        if end <= start:
            raise InvalidArgument("endTime must be after startTime, and after now.")
        if length and length > end - start:
            raise InvalidArgument(f"duration is over the {end - start} s from startTime to endTime. Shorten it.")
        length = length or end - start
        first, last = start, end - length
    elif length is None:
        raise InvalidArgument("The time is left open. Give duration, or both startTime and endTime.")
    elif start is not None:
        first = last = start
    elif end is not None:
        first = last = end - length
    else:
        first, last = present, present + horizon
    if last < present - _CLOCK_SKEW or last + length <= present:
        raise InvalidArgument('The reservation would start in the past. Give a later time, or "now" as startTime.')
    if first > present + horizon:
        raise InvalidArgument(f"The site takes reservations at most {horizon} s ahead. Give an earlier startTime.")
    if last < present:  # The request took a moment to get here, and the end stays where it was.
        return Window(present, present, last + length - present, at_once=True)
    at_once = first <= now or isinstance(template.start_time, str) or (start is None and end is None)
    return Window(max(first, present), min(last, present + horizon), length, at_once)


def _seconds(instant: datetime | None) -> int | None:
    return int(instant.timestamp()) if instant else None
