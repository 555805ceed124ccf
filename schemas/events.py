"""Pushed news."""

from datetime import datetime
from enum import StrEnum

from schemas.base import Model, Name
from schemas.states import JobState, SubState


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
