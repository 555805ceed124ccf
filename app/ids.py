"""Ids: integers in the store, which sort by age, and a letter with 16 hex digits outside it."""

import re
import time
from enum import StrEnum

_EPOCH = 1_767_225_600 * 10**6
_REPLICA_BITS = 10
_SPELLING = re.compile("[a-z][0-7][0-9a-f]{15}")


class Kind(StrEnum):
    JOB = "j"
    ARRAY = "a"
    SESSION = "s"
    LEASE = "l"
    WEBHOOK = "w"
    RESERVATION = "r"
    CURSOR = "c"

    def spell(self, number: int) -> str:
        return f"{self}{number:016x}"

    def read(self, text: str) -> int:
        """The number, or 0, which nothing has, if the text is not an id of this kind."""
        return int(text[1:], 16) if _SPELLING.fullmatch(text) and text[0] == self else 0


def time_of(number: int) -> float:
    """When an id was made."""
    return ((number >> _REPLICA_BITS) + _EPOCH) / 10**6


def first_id_at(instant: float) -> int:
    """Where something that has no id of ours sorts among those that do."""
    return (int(instant * 10**6) - _EPOCH) << _REPLICA_BITS


class IdSource:
    """Microseconds and a replica number, so that gateways which share a work root do not collide."""

    def __init__(self, replica: int, last_id: int) -> None:
        self._replica = replica % 2**_REPLICA_BITS
        self._next_tick = (last_id >> _REPLICA_BITS) + 1

    def take(self, count: int) -> range:
        first = max(self._next_tick, time.time_ns() // 1000 - _EPOCH)
        self._next_tick = first + count
        return range(first << _REPLICA_BITS | self._replica, self._next_tick << _REPLICA_BITS, 2**_REPLICA_BITS)

    def one(self) -> int:
        return self.take(1)[0]
