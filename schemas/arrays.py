"""Job arrays."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from schemas.base import Count, Model
from schemas.states import JobState
from schemas.template import JobTemplate


class ArrayRequest(Model):
    """Either one `jobTemplate` with an index range, or a list of `jobTemplates`, indexed from 1."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "jobTemplate": {"remoteCommand": "echo", "args": ["task $DRMAA2_INDEX$"]},
                    "beginIndex": 1,
                    "endIndex": 100,
                    "maxParallel": 10,
                }
            ]
        }
    )

    job_template: JobTemplate | None = None
    begin_index: Count | None = None
    end_index: Count | None = None
    """Included if a step lands on it."""
    step: Count | None = None
    job_templates: Annotated[list[JobTemplate], Field(min_length=1)] | None = None
    max_parallel: Count | None = None
    """The most members that run at once."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.job_template is None) == (self.job_templates is None):
            raise ValueError("give either jobTemplate with beginIndex and endIndex, or jobTemplates")
        if self.job_templates is not None:
            if self.begin_index or self.end_index or self.step:
                raise ValueError("jobTemplates are indexed from 1: leave out beginIndex, endIndex and step")
        elif self.begin_index is None or self.end_index is None:
            raise ValueError("jobTemplate needs beginIndex and endIndex")
        elif self.begin_index > self.end_index:
            raise ValueError("beginIndex must not be above endIndex")
        return self


class ArrayInfo(Model):
    job_array_id: str
    drms: str
    session_name: str | None = None
    job_name: str | None = None
    """That of its first member."""
    size: int
    counts: dict[JobState, int]
    """Members by state, without the states that have none. A retried member counts once, as its retry."""
    directory: str
    """Each member's own folder is `directory/INDEX`."""
    max_parallel: int | None = None
    submission_time: datetime


class ArrayWait(Model):
    timed_out: bool
    array: ArrayInfo


class MemberOutcome(StrEnum):
    """`pending` is stored and will reach the scheduler; `skipped` was in the wrong state."""

    APPLIED = "applied"
    PENDING = "pending"
    SKIPPED = "skipped"
    REFUSED = "refused"


class MemberResult(Model):
    job_id: str
    array_index: int
    job_state: JobState
    outcome: MemberOutcome
    detail: str | None = None
    retry_of: str | None = None


class ArrayResults(Model):
    items: list[MemberResult]
    """One for each member, in the order of their indices."""
