"""JobTemplate: what a user asks to have run."""

from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from schemas.base import MAX_AMOUNT, NO_NUL, Amount, Count, Flag, Instant, Model, Name, Path, Text
from schemas.machines import CpuArchitecture, OperatingSystem

HOME_DIR = "$DRMAA2_HOME_DIR$"
WORKING_DIR = "$DRMAA2_WORKING_DIR$"
INDEX = "$DRMAA2_INDEX$"
SESSION_DIR = "$SESSION_DIR$"
DOLLAR = "$DRMAA2_DOLLAR$"

VariableName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Address = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.+@'=-]*$", max_length=254)]
LabelKey = Annotated[str, StringConstraints(pattern=r"^[^=\x00-\x1f]+$", max_length=128)]
Label = Annotated[str, StringConstraints(pattern=NO_NUL, max_length=1024)]


class Limit(StrEnum):
    """The two times are in seconds, `OPEN_FILES` is a count, and the others are in KiB."""

    CORE_FILE_SIZE = "CORE_FILE_SIZE"
    CPU_TIME = "CPU_TIME"
    DATA_SIZE = "DATA_SIZE"
    FILE_SIZE = "FILE_SIZE"
    OPEN_FILES = "OPEN_FILES"
    STACK_SIZE = "STACK_SIZE"
    VIRTUAL_MEMORY = "VIRTUAL_MEMORY"
    WALLCLOCK_TIME = "WALLCLOCK_TIME"


def _no_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("give a whole number")
    return value


LimitValue = Annotated[int, Field(ge=0, le=MAX_AMOUNT), BeforeValidator(_no_flag, json_schema_input_type=int | str)]


class Condition(StrEnum):
    STARTED = "started"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    ENDED = "ended"


class Dependency(Model):
    """One of your own jobs or arrays, on any DRMS, that must get somewhere first."""

    job_id: Name | None = None
    job_array_id: Name | None = None
    condition: Condition = Condition.SUCCEEDED

    @model_validator(mode="after")
    def _one_parent(self) -> Self:
        if (self.job_id is None) == (self.job_array_id is None):
            raise ValueError("give either jobId or jobArrayId")
        return self


class CreationFlag(StrEnum):
    OVERWRITE = "overwrite"
    APPEND = "append"
    DONT_OVERWRITE = "dontOverwrite"


class Staging(Model):
    """A file to fetch before the job starts, to deliver after it ends, or both."""

    file_name: Path
    """The file as the job sees it. A relative path starts in the working directory."""
    source: Annotated[str, StringConstraints(pattern=NO_NUL, min_length=1, max_length=16384)] | None = None
    """An http(s) URL, or a path. A relative path starts in the session's folder."""
    content: Text | None = None
    """The file's text, instead of `source`."""
    target: Annotated[str, StringConstraints(pattern=NO_NUL, min_length=1, max_length=16384)] | None = None
    """An http(s) URL to PUT to, or a path."""
    creation_flag: CreationFlag | None = None
    """What to do if the destination exists. The default is `overwrite`."""
    delete_on_termination: Flag | None = None
    headers: dict[Name, Text] | None = None
    """Sent with the http(s) requests, and masked in every answer."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.source is not None and self.content is not None:
            raise ValueError("give either source or content")
        return self


class Substitution(Model):
    """Text to replace in one of the job's files, after stage-in and before the program starts."""

    file_name: Path
    """A relative path starts in the working directory. The file is rewritten, so stage in a copy."""
    tokens: dict[Annotated[Text, StringConstraints(min_length=1)], Text]
    """Token to value. All are replaced in one pass, the longest first. Placeholders do not expand."""


class ApplicationRef(Model):
    """A program from the site's catalogue."""

    name: Name
    version: Name | None = None


class Component(Model):
    """A program and the machines that it needs."""

    remote_command: Path | None = None
    """The program: a path, or a name to find in PATH or else in the working directory."""
    args: Annotated[list[Text], Field(max_length=100_000, fail_fast=True)] | None = None
    """Passed byte for byte, placeholders aside. No shell reads them."""
    job_category: Name | None = None
    """One of the site's categories, which is how GPUs and MPI are asked for."""
    queue_name: Name | None = None
    min_slots: Count | None = None
    max_slots: Count | None = None
    nodes: Count | None = None
    """How many hosts to spread the slots over."""
    slots_per_process: Count | None = None
    """How many of the slots each process of a parallel job gets, for its threads. The default is 1."""
    exclusive: Flag | None = None
    """Take whole hosts."""
    candidate_machines: Annotated[list[Name], Field(min_length=1, max_length=100_000, fail_fast=True)] | None = None
    """Run on any subset of these hosts."""
    min_phys_memory: Amount | None = None
    """KiB on each host."""
    machine_os: Annotated[OperatingSystem | None, Field(alias="machineOS")] = None
    machine_arch: CpuArchitecture | None = None
    requirements: Text | None = None
    """A CEL expression over MachineInfo that each of the job's hosts must meet."""
    native_options: dict[Name, Name | Annotated[str, StringConstraints(max_length=0)]] | None = None
    """Scheduler options, of those that the site allows. An empty value gives a bare option."""


class JobTemplate(Component):
    """A job. Each attribute is honoured or refused by name: `GET /v1/drms/{drms}` says which."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"remoteCommand": "echo", "args": ["hello"], "resourceLimits": {"WALLCLOCK_TIME": 60}}]
        }
    )

    script: Text | None = None
    """Shell text, instead of `remoteCommand`. A `#!` line chooses another interpreter."""
    application: ApplicationRef | None = None
    job_name: Label | None = None
    submit_as_hold: Flag | None = None
    rerunnable: Flag | None = None
    """Let the scheduler start the job again, for instance after a node failure."""
    job_environment: dict[VariableName, Text] | None = None
    working_directory: Path | None = None
    """An absolute one must exist. A relative one is made inside the job's own folder, which is the default."""
    input_path: Path | None = None
    output_path: Path | None = None
    """Appended to. The default is `stdout` in the job's own folder."""
    error_path: Path | None = None
    """Appended to. The default is `stderr` in the job's own folder."""
    join_files: Flag | None = None
    """Send standard error to `outputPath` too."""
    email: Annotated[list[Address], Field(max_length=100)] | None = None
    email_on_started: Flag | None = None
    email_on_terminated: Flag | None = None
    reservation_id: Name | None = None
    priority: Annotated[int, Field(strict=True, ge=-1023, le=1023)] | None = None
    """Higher runs sooner among your own jobs. The default is 0."""
    start_time: Instant | None = None
    """The job does not start before this."""
    deadline_time: Instant | None = None
    """The job is ended at this time, whether it waits or runs."""
    stage_in_files: dict[Path, Path] | None = None
    """Source to destination. A relative source is in the session's folder."""
    stage_out_files: dict[Path, Path] | None = None
    """Source to destination. A relative destination is in the session's folder."""
    staging: Annotated[list[Staging], Field(max_length=10_000)] | None = None
    substitutions: Annotated[list[Substitution], Field(max_length=10_000)] | None = None
    resource_limits: dict[Limit, LimitValue] | None = None
    accounting_id: Name | None = None
    labels: Annotated[dict[LabelKey, Label], Field(max_length=64)] | None = None
    """Your own notes on the job, which lists can filter by."""
    dependencies: Annotated[list[Dependency], Field(max_length=10_000)] | None = None
    components: Annotated[list[Component], Field(min_length=2, max_length=32)] | None = None
    """Parts with different needs that start together, as one job."""
