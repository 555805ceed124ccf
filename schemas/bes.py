"""The OGSA-BES view, in which a job is an activity."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from schemas.base import MAX_COUNT, Flag, Model, Name
from schemas.jsdl import JobDefinition, JsdlOptions, JsdlResources
from schemas.sessions import DEFAULT_SESSION, SessionName


class ActivityState(StrEnum):
    PENDING = "Pending"
    RUNNING = "Running"
    FINISHED = "Finished"
    FAILED = "Failed"
    CANCELLED = "Cancelled"


class ActivityStatus(Model):
    state: ActivityState
    sub_state: str | None = None
    """`Held`, `Stage-In`, `Queued`, `Executing`, `Suspended`, `Stage-Out`, or why it failed."""
    message: str | None = None


class FaultKind(StrEnum):
    UNKNOWN_ACTIVITY = "UnknownActivityIdentifier"
    WRONG_STATE = "CantApplyOperationToCurrentState"
    EVENTUALLY = "OperationWillBeAppliedEventually"


class ActivityFault(Model):
    code: FaultKind
    message: str


class ActivityOptions(JsdlOptions):
    session_name: SessionName = DEFAULT_SESSION


class ActivityResponse(Model):
    activity_identifier: str
    """The job's id."""
    activity_status: ActivityStatus | None = None
    job_definition: JobDefinition | None = None
    terminated: bool | None = None
    fault: ActivityFault | None = None


class ActivityList(Model):
    activity_identifiers: Annotated[list[Name], Field(max_length=1000)]


class ActivityResponses(Model):
    items: list[ActivityResponse]
    """In the order of the request."""


class Intake(Model):
    accepting: Flag


class ContainedResource(Model):
    resource_name: str
    operating_system: str | None = None
    cpu_architecture: str | None = None
    cpu_count: Annotated[int, Field(le=MAX_COUNT)]
    physical_memory: int | None = None
    """Bytes."""
    virtual_memory: int | None = None


class FactoryAttributes(Model):
    is_accepting_new_activities: bool
    common_name: str
    long_description: str
    total_number_of_activities: int
    """Your own."""
    activity_references: list[str] | None = None
    """Your newest 1,000."""
    total_number_of_contained_resources: int
    contained_resources: list[ContainedResource] | None = None
    resource_descriptions: list[JsdlResources]
    """What is on offer: one JSDL description for each kind of machine."""
    naming_profile: list[str]
    bes_extension: list[str]
    local_resource_manager_type: str
