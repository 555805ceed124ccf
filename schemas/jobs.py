"""What is reported about jobs."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import ConfigDict, Field

from schemas.base import MAX_AMOUNT, MAX_COUNT, Instant, Model, Name, Text
from schemas.machines import SlotInfo
from schemas.states import JobState, SubState, Until

DEFAULT_WAIT = 30
MAX_WAIT = 300
MAX_PAGE = 1000


class JobInfo(Model):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "jobId": "j00e0b5c2f3a4d001",
                    "jobState": "FAILED",
                    "jobSubState": "exit_status",
                    "annotation": "The program exited with status 3.",
                    "exitStatus": 3,
                    "drms": "cluster",
                    "sessionName": "default",
                    "jobOwner": "alice",
                    "nativeId": "4711",
                    "submissionTime": "2027-01-04T09:30:00Z",
                }
            ]
        }
    )

    job_id: str
    job_state: JobState
    job_sub_state: SubState | None = None
    annotation: str | None = None
    """The reason for the state, in words."""
    job_name: str | None = None
    exit_status: int | None = None
    terminating_signal: str | None = None
    """Spelt like `SIGKILL`."""
    drms: str
    session_name: str | None = None
    """Absent once the session is destroyed, and for jobs that were submitted elsewhere."""
    job_owner: str
    """The Unix account that runs the job."""
    submission_machine: str | None = None
    queue_name: str | None = None
    slots: int | None = None
    allocated_machines: list[SlotInfo] | None = None
    wallclock_time: float | None = None
    """Seconds spent running or suspended."""
    cpu_time: int | None = None
    """Seconds, summed over the job's processes, once it has ended."""
    submission_time: datetime | None = None
    dispatch_time: datetime | None = None
    """When it first started."""
    finish_time: datetime | None = None
    confirmed_at: datetime | None = None
    """When the scheduler last confirmed the state."""
    native_id: str | None = None
    native_state: str | None = None
    working_directory: str | None = None
    job_array_id: str | None = None
    array_index: int | None = None
    sweep_values: dict[str, str] | None = None
    """The value of each JSDL sweep parameter for this member."""
    labels: dict[str, str] | None = None
    retry_of: str | None = None
    """The job that this one repeats."""


class StateChange(Model):
    time: datetime
    job_state: JobState
    job_sub_state: SubState | None = None
    annotation: str | None = None


class Order(StrEnum):
    OLDEST = "oldest"
    NEWEST = "newest"


class Paging(Model):
    limit: Annotated[int, Field(ge=1, le=MAX_PAGE)] = 100
    cursor: Name | None = None
    """The `next` of the page before."""


class OrderedPaging(Paging):
    order: Order = Order.OLDEST


class JobFilter(OrderedPaging):
    """All the attributes that are given must match."""

    in_array: bool | None = None
    """Only the members of arrays, or with false only single jobs."""
    job_id: Name | None = None
    job_name: Text | None = None
    job_state: list[JobState] | None = None
    """Any of these."""
    job_sub_state: SubState | None = None
    annotation: Text | None = None
    """Has no effect, as DRMAA prescribes."""
    exit_status: Annotated[int, Field(ge=0, le=MAX_COUNT)] | None = None
    terminating_signal: Name | None = None
    allocated_machines: Annotated[list[Name], Field(max_length=64)] | None = None
    """`HOST` or `HOST:SLOTS`: the job uses each of them, with at least that many slots."""
    submission_machine: Name | None = None
    job_owner: Name | None = None
    slots: Annotated[int, Field(ge=0, le=MAX_COUNT)] | None = None
    queue_name: Name | None = None
    wallclock_time: Annotated[float, Field(ge=0, le=MAX_AMOUNT)] | None = None
    """At least this."""
    cpu_time: Annotated[int, Field(ge=0, le=MAX_AMOUNT)] | None = None
    """At least this."""
    submission_time: Instant | None = None
    """At or after this."""
    dispatch_time: Instant | None = None
    """At or after this."""
    finish_time: Instant | None = None
    """At or after this."""
    label: Annotated[list[Text], Field(max_length=64)] | None = None
    """`KEY=VALUE`, or `KEY` for any value."""


class JobWait(Model):
    timed_out: bool
    job: JobInfo


class WaitMode(StrEnum):
    ANY = "any"
    ALL = "all"


class WaitRequest(Model):
    job_ids: Annotated[list[Name], Field(min_length=1, max_length=10_000)] | None = None
    """The default is every job of the session."""
    until: Until = Until.TERMINATED
    mode: WaitMode = WaitMode.ANY
    timeout: Annotated[float, Field(strict=True, ge=0, le=MAX_WAIT)] = DEFAULT_WAIT


class SessionWait(Model):
    timed_out: bool
    jobs: list[JobInfo]
    """The jobs that have got there: without `jobIds`, the newest 1,000 of them."""
