"""Sessions and their leases."""

from datetime import datetime
from typing import Annotated

from pydantic import ConfigDict, Field, StringConstraints

from schemas.base import Flag, Model, Name

DEFAULT_SESSION = "default"

# A name is one segment of a URL path, where a slash or only dots would not survive.
SessionName = Annotated[str, StringConstraints(pattern=r"^\.*[^./\x00-\x1f\x7f][^/\x00-\x1f\x7f]*$", max_length=255)]


class SessionRequest(Model):
    model_config = ConfigDict(json_schema_extra={"examples": [{"sessionName": "wing-study"}]})

    session_name: SessionName | None = None
    """Unique for you on this DRMS, without `/`. Generated if absent."""
    pack_jobs: Flag | None = None
    """Let submits of one shape that arrive together share a native array. This spares the scheduler, but
    a job that cancels its own native id can end its siblings."""


class LeaseRequest(Model):
    holder: Name | None = None
    """The application's name, shown to whoever tries to destroy the session."""
    ttl: Annotated[int, Field(strict=True, ge=1, le=86_400)] | None = None
    """Seconds until it lapses, unless renewed. The default is 300, or on renewal what it was."""


class Lease(Model):
    lease_id: str
    holder: str | None = None
    ttl: int
    expires_at: datetime


class SessionInfo(Model):
    session_name: str
    drms: str
    directory: str
    """The session's folder, which `$SESSION_DIR$` stands for."""
    pack_jobs: bool
    created_at: datetime
    leases: list[Lease]
    """The applications that have it open."""
