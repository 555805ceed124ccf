"""What the gateway needs of a scheduler that has advance reservations. An adapter opts in by inheriting it.

The gateway searches a window for the earliest fit, ends a reservation's jobs before it removes it, and
removes the twin if a request that timed out was granted late. Errors are those of `adapters.contract`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from adapters.accounts import Account
from schemas.errors import InvalidArgument


class Unavailable(InvalidArgument):
    """The slots are not free at that time, so another time may do."""


class Booking(NamedTuple):
    """A reservation to make."""

    tag: str
    """A letter, then letters, digits and hyphens. `Reserved.name` must bring it back."""
    account: Account
    """Who asks. The adapter acts as `context.operator` where the scheduler demands it."""
    users: tuple[str, ...]
    """The only accounts that may use it. Never empty, and it need not hold `account`."""
    start: int | None
    """Epoch seconds, or None for now."""
    end: int
    """Jobs should be able to run until then."""
    slots: int = 1
    max_slots: int | None = None
    hosts: tuple[str, ...] | None = None
    """Any subset of these will do. None for any host."""
    native_options: tuple[tuple[str, str], ...] = ()
    """Those of the job category, spelt as for a job. Raise InvalidArgument for one that cannot be honoured."""


class Reserved(NamedTuple):
    """What the scheduler says of one reservation."""

    native_id: str
    """What `Request.reservation` and `unreserve` get."""
    name: str
    start: float
    end: float
    users: tuple[str, ...]
    slots: int | None = None
    machines: tuple[tuple[str, int | None], ...] = ()


class Reserving(ABC):
    @abstractmethod
    async def reserve(self, booking: Booking) -> None:
        """Make it, for exactly that time or not at all. The gateway then finds it in `reservations`."""

    @abstractmethod
    async def reservations(self) -> list[Reserved]:
        """Everybody's, present and future. It raises rather than leave any out."""

    @abstractmethod
    async def unreserve(self, account: Account, native_id: str) -> None:
        """Remove one that `account` asked for. One that is gone is no error; one still in use is TryLater."""

    def why_no_reservations(self) -> str | None:
        """The cause and the remedy, if the site's settings rule them out."""
        return None

    async def job_ends(self) -> list[float]:
        """When running jobs must have ended. With the ends of reservations, these are the starts worth trying."""
        return []

    def restore(self, reservations: Sequence[Reserved]) -> None:  # noqa: B027
        """For a scheduler that forgets: a new leader says what was granted before."""
