"""The `[limits]` and `[retention]` tables."""

from pydantic import PositiveFloat, PositiveInt

from app.config.section import Section


class Limits(Section):
    body_bytes: PositiveInt = 4 * 2**20
    """The largest request body, except for arrays and uploads."""
    array_body_bytes: PositiveInt = 64 * 2**20
    """The largest array request or dry run."""
    upload_bytes: PositiveInt = 64 * 2**30
    """The largest file that one request may upload."""
    array_size: PositiveInt = 200_000
    """The most members of one array."""


class Retention(Section):
    event_days: PositiveFloat = 7
    idempotency_key_days: PositiveFloat = 7
