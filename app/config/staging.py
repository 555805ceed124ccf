"""The `[staging]` table."""

from pydantic import NonNegativeFloat

from app.config.section import Section


class StagingSettings(Section):
    retry_seconds: NonNegativeFloat = 30
    """How long a job pauses in all between attempts at its transfers, or for files that show up late."""
