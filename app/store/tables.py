"""The tables. Times are seconds since 1970."""

from enum import StrEnum
from typing import Any

from sqlalchemy import BigInteger, Double, Index, Integer, Table, Text, text
from sqlmodel import Field, SQLModel

from schemas.events import EventKind
from schemas.states import Action, JobState, SubState
from schemas.template import Condition

# On SQLite only INTEGER makes a primary key the row id, and it has 64 bits there.
_ID = BigInteger().with_variant(Integer, "sqlite")


def id_field(**options: Any) -> Any:
    return Field(sa_type=_ID, **options)


def key_field() -> Any:
    return id_field(primary_key=True, sa_column_kwargs={"autoincrement": False})


def time_field() -> Any:
    return Field(sa_type=Double)


def enum_field() -> Any:
    """Stored, and read back, as plain text."""
    return Field(sa_type=Text)


def sparse_index(name: str, present: str, *columns: str) -> Index:
    """An index of only the rows in which a column is set."""
    where = text(f"{present} IS NOT NULL")
    return Index(name, *columns, sqlite_where=where, postgresql_where=where)


def table_of(model: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]


class Phase(StrEnum):
    """Where a live job is on its way through the gateway."""

    WAITING = "waiting"
    STAGE_IN = "stage_in"
    READY = "ready"
    SUBMITTING = "submitting"
    SUBMITTED = "submitted"
    STAGE_OUT = "stage_out"


class Counter(SQLModel, table=True):
    __tablename__ = "counters"

    name: str = Field(primary_key=True)
    value: int = id_field()


class Drms(SQLModel, table=True):
    __tablename__ = "drms"

    name: str = Field(primary_key=True)
    instance: str
    """Starts every tag, which tells our native jobs from those of other gateways."""
    epoch: int = id_field()
    """Grows with each new leader."""
    heartbeat: int | None = id_field()
    """Grows while the leader lives. None if there is none."""
    accepting: bool
    outage: str | None
    confirmed_at: float | None = time_field()


class Session(SQLModel, table=True):
    __tablename__ = "sessions"
    __table_args__ = (Index("sessions_by_name", "owner", "drms", "name", unique=True),)

    id: int = key_field()
    owner: str
    account: str
    drms: str
    name: str | None
    """None once destroyed: the row stays for as long as its jobs do."""
    work_root: str
    pack_jobs: bool
    created_at: float = time_field()


class Lease(SQLModel, table=True):
    __tablename__ = "leases"

    id: int = key_field()
    session_id: int = id_field(index=True)
    holder: str | None
    ttl: int
    expires_at: float = time_field()


class Array(SQLModel, table=True):
    __tablename__ = "arrays"
    __table_args__ = (sparse_index("arrays_in_the_making", "building_at", "building_at"),)

    id: int = key_field()
    session_id: int = id_field(index=True)
    max_parallel: int | None
    template: str | None
    """The template of all members, if they have the same."""
    building_at: float | None = time_field()
    """Set while a large array is being stored, in parts. Nobody acts on it until then."""
    reaped_failures: int
    submission_time: float = time_field()


class JobColumns(SQLModel):
    id: int = key_field()
    owner: str
    drms: str
    session_id: int = id_field()
    array_id: int | None = id_field()
    array_index: int | None
    member_of: int | None = id_field()
    """The array, until a retry takes this member's place."""
    retry_of: int | None = id_field()
    origin_id: int | None = id_field()
    """For a retry, the first job of its line, whose folder it shares."""
    reservation_id: int | None = id_field()

    job_name: str | None
    labels: str | None
    sweep_values: str | None
    working_directory: str | None
    """None for the job's own folder."""
    deadline: float | None = time_field()
    wallclock_limit: int | None = id_field()
    rerunnable: bool | None
    stages_in: bool | None
    stages_out: bool | None

    state: JobState = enum_field()
    sub_state: SubState | None = enum_field()
    annotation: str | None
    phase: Phase | None = enum_field()
    """None once it has ended."""
    lane: int = id_field()
    """The array, or for a single job the session. Lanes are dispatched side by side."""
    unannounced: bool | None
    """No event has told of it yet, so a refusal can still leave nothing behind."""

    tag: str | None
    task: int | None
    part_limit: int | None
    """How many of the jobs with this tag may run at once."""
    native_id: str | None
    native_state: str | None
    handed_at: float | None = time_field()
    confirmed_at: float | None = time_field()
    missing: bool | None
    """The last listing lacked it, so that listing does not confirm it."""
    twinned: bool | None
    """Another copy may yet start, so its claim must outlive it."""

    action: Action | None = enum_field()
    """What the leader has yet to ask of the scheduler."""
    refusal: str | None
    """The scheduler's words against the last action."""
    stop_cause: SubState | None = enum_field()
    due_at: float | None = time_field()
    """When the leader must next look at its action or its time limits."""
    outcome: str | None
    """How it ended, while its files are staged out."""

    exit_status: int | None
    terminating_signal: str | None
    queue_name: str | None
    slots: int | None
    machines: str | None
    restarts: int | None
    submission_machine: str
    submission_time: float = time_field()
    dispatch_time: float | None = time_field()
    running_since: float | None = time_field()
    finish_time: float | None = time_field()
    wallclock_time: float | None = time_field()
    """Of the attempts that are over."""
    cpu_time: int | None = id_field()


# Most of these are set only once a job has started, so their indexes cost a submit nothing.
_FILTERED = (
    "sub_state",
    "queue_name",
    "slots",
    "exit_status",
    "terminating_signal",
    "dispatch_time",
    "finish_time",
    "wallclock_time",
    "cpu_time",
)


class Job(JobColumns, table=True):
    __tablename__ = "jobs"
    __table_args__ = (
        Index("jobs_by_session", "session_id", "id"),
        Index("jobs_by_submission_machine", "session_id", "submission_machine", "id"),
        Index("jobs_by_state", "session_id", "state", "id"),
        *(sparse_index(f"jobs_by_{name}", name, "session_id", name, "id") for name in _FILTERED),
        sparse_index("jobs_by_phase", "phase", "drms", "phase", "lane", "id"),
        sparse_index("jobs_by_member", "member_of", "member_of", "array_index"),
        sparse_index("jobs_by_member_state", "member_of", "member_of", "state"),
        sparse_index("jobs_by_origin", "origin_id", "origin_id"),
        sparse_index("jobs_by_reservation", "reservation_id", "reservation_id"),
        sparse_index("jobs_by_due_time", "due_at", "drms", "due_at"),
    )

    history: str
    """A line of JSON for each state."""
    template: str | None
    """None where the array has it."""


class Dependency(SQLModel, table=True):
    """A condition that is not yet met."""

    __tablename__ = "dependencies"

    parent_id: int = key_field()
    condition: Condition = Field(sa_type=Text, primary_key=True)
    job_id: int = id_field(primary_key=True, index=True)
    drms: str
    """The waiting job's."""


class Stray(SQLModel, table=True):
    """A submission that we gave up on, which the scheduler may yet turn out to have."""

    __tablename__ = "strays"

    tag: str = Field(primary_key=True)
    task: int = Field(primary_key=True)
    job_id: int = id_field()
    drms: str
    account: str
    created_at: float = time_field()


class Event(SQLModel, table=True):
    __tablename__ = "events"
    __table_args__ = (Index("events_by_owner", "owner", "id"), {"sqlite_autoincrement": True})

    id: int = id_field(primary_key=True)
    time: float = time_field()
    kind: EventKind = enum_field()
    owner: str
    drms: str
    session_id: int = id_field()
    session_name: str | None
    job_id: int = id_field()
    array_id: int | None = id_field()
    array_index: int | None
    state: JobState = enum_field()
    sub_state: SubState | None = enum_field()


class IdempotencyKey(SQLModel, table=True):
    __tablename__ = "idempotency_keys"

    owner: str = Field(primary_key=True)
    key: str = Field(primary_key=True)
    fingerprint: str
    resource_id: int = id_field()
    created_at: float = Field(sa_type=Double, index=True)
