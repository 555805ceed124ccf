"""What one user has under way in this process."""

import asyncio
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


@dataclass(eq=False)
class Usage:
    requests: Bucket
    streams: dict[asyncio.Timeout, Identity] = field(default_factory=dict)
    """Each open stream's time limit, by which it can be ended, and whose it is."""
