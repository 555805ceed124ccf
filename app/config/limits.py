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
    live_jobs: PositiveInt = 500_000
    """The most jobs of one user that have not ended."""
    requests_per_second: PositiveInt = 20_000
    """For one user, in each gateway process."""
    open_streams: PositiveInt = 20_000
    """The most waits, event streams, logs and transfers that one user has open, in each gateway process."""
    ticket_seconds: PositiveFloat = 60
    """For how long a ticket's URL can be opened."""


class Retention(Section):
    event_days: PositiveFloat = 7
    idempotency_key_days: PositiveFloat = 7
    job_days: PositiveFloat = 90
    """For how long the record of an ended job is kept. Its files stay."""
