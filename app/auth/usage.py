"""What one user has under way in this process."""

import asyncio
import math
from dataclasses import dataclass, field

from app.auth.bucket import Bucket
from app.auth.caller import Caller, Proof


@dataclass(frozen=True, slots=True, eq=False)
class Identity:
    """What the site's rules make of a proof."""

    proof: Proof
    scopes: frozenset[str]
    expires_at: float
    caller: Caller | None
    """None if there is no account that may be used."""
    explanation: str
    usage: "Usage"


@dataclass
class LiveJobs:
    """Counting them for each submission would be slow, so a bound is kept, and they are counted when it matters."""

    at_most: int = 0
    unsettled: int = 0
    """Admitted by requests that are still under way, and so perhaps not yet in the store."""
    counted_at: float = -math.inf
    rest_until: float = 0
    counting: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass(eq=False)
class Usage:
    requests: Bucket
    live_jobs: LiveJobs = field(default_factory=LiveJobs)
    streams: dict[asyncio.Timeout, Identity] = field(default_factory=dict)
    """Each open stream's time limit, by which it can be ended, and whose it is."""
