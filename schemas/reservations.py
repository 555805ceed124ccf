"""Advance reservations: what a user asks for, and what was granted."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from schemas.base import Amount, Count, Instant, Model, Name, Text
from schemas.machines import CpuArchitecture, OperatingSystem, SlotInfo

# To a scheduler, a comma, a leading hyphen or a leading @ in a list of users means something else.
AccountName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.@-]*$", max_length=255)]


class ReservationTemplate(Model):
    """Slots to set aside. Give `duration`, or `startTime` and `endTime`, or any two or all three of them."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"startTime": "now", "duration": 3600, "minSlots": 2}]})

    reservation_name: Name | None = None
    """A label. Generated if absent."""
    start_time: Instant | Literal["now", "NOW"] | None = None
    end_time: Instant | None = None
    duration: Count | None = None
    """Seconds. Alone, or inside a longer span from `startTime` to `endTime`, it gets the earliest fit."""
    min_slots: Count | None = None
    """The default is 1."""
    max_slots: Count | None = None
    job_category: Name | None = None
    users_acl: Annotated[list[AccountName] | None, Field(alias="usersACL", min_length=1, max_length=256)] = None
    """The accounts that may run jobs in it. The default is yours alone."""
    candidate_machines: Annotated[list[Name], Field(min_length=1, max_length=100_000, fail_fast=True)] | None = None
    """Reserve on any subset of these hosts."""
    min_phys_memory: Amount | None = None
    """Only on hosts that have this many KiB."""
    machine_os: Annotated[OperatingSystem | None, Field(alias="machineOS")] = None
    machine_arch: CpuArchitecture | None = None
    requirements: Text | None = None
    """A CEL expression over MachineInfo that each reserved host must meet."""


class ReservationState(StrEnum):
    REQUESTED = "REQUESTED"
    GRANTED = "GRANTED"
    TERMINATING = "TERMINATING"
    TERMINATED = "TERMINATED"
    EXPIRED = "EXPIRED"
    REFUSED = "REFUSED"


class ReservationInfo(Model):
    reservation_id: str
    reservation_name: str
    reservation_state: ReservationState
    annotation: str | None = None
    """The reason for the state, in words."""
    reserved_start_time: datetime | None = None
    reserved_end_time: datetime | None = None
    users_acl: Annotated[list[str], Field(alias="usersACL")]
    reserved_slots: int | None = None
    reserved_machines: list[SlotInfo] | None = None
    drms: str
    session_name: str | None = None
    """Absent once the session is destroyed, and for a reservation that somebody else made."""
    native_id: str | None = None
