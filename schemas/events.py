"""Pushed news."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from schemas.base import Model, Name
from schemas.states import JobState, SubState

_SECRET = r"^whsec_([A-Za-z0-9+/]{4}){8,32}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"


class EventKind(StrEnum):
    NEW_STATE = "NEW_STATE"
    MIGRATED = "MIGRATED"
    ATTRIBUTE_CHANGE = "ATTRIBUTE_CHANGE"


class Notification(Model):
    event: EventKind
    time: datetime
    drms: str
    job_id: str
    session_name: str | None = None
    job_state: JobState
    job_sub_state: SubState | None = None
    job_array_id: str | None = None
    array_index: int | None = None


class EventFilter(Model):
    drms: Name | None = None
    session_name: Name | None = None
    job_array_id: Name | None = None
    job_id: Name | None = None
    coalesce: bool = False
    """Instead of the events of array members, send each array's counts, a few times a second at most."""
    last_event_id: Annotated[int, Field(ge=0, lt=2**63)] | None = None
    """For a client that cannot send the `Last-Event-ID` header, which beats it."""


class ArrayCounts(Model):
    event: Literal["ARRAY_COUNTS"] = "ARRAY_COUNTS"
    job_array_id: str
    size: int
    counts: dict[JobState, int]


class WebhookRequest(Model):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"url": "https://portal.example.org/news", "jobStates": ["DONE", "FAILED"]}]}
    )

    url: Annotated[str, StringConstraints(pattern=r"^[hH][tT][tT][pP][sS]?://[!-~]+$", max_length=4000)]
    job_states: Annotated[list[JobState], Field(min_length=1, max_length=9)] | None = None
    """Send only the `NEW_STATE` events for these states. The default is every event."""
    secret: (
        Annotated[
            str,
            StringConstraints(pattern=_SECRET),
        ]
        | None
    ) = None
    """`whsec_` and at least 24 bytes in base64. Generated if absent."""


class DeliveryState(StrEnum):
    ACTIVE = "active"
    RETRYING = "retrying"
    DISABLED = "disabled"


class WebhookInfo(Model):
    webhook_id: str
    url: str
    """With credentials masked."""
    job_states: list[JobState] | None = None
    secret: str | None = None
    """Only in the answer that creates it."""
    state: DeliveryState
    """It is disabled once the receiver answers 410."""
    delivered: int
    last_delivered_at: datetime | None = None
    failed_attempts: int
    """Since the last success."""
    last_error: str | None = None
    next_attempt_at: datetime | None = None
    missed_events: bool
    """Whether events were pruned while it could not be reached."""
