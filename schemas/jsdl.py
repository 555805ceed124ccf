"""JSDL in JSON, and the query parameters that go with a JSDL document.

Keys are JSDL's own names: those of elements start with a capital, those of attributes do not, and
`value` is an element's text. Fields stand in the order of the XML schemas, which the writer relies on.
"""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_pascal

from schemas.base import MAX_AMOUNT, MAX_COUNT, Model, Name
from schemas.template import CreationFlag, JobTemplate


def _split_commas(value: Any) -> Any:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        return value
    return [name.strip() for item in items for name in item.split(",") if name.strip()]


class JsdlOptions(Model):
    """What JSDL cannot say. Each beats the document's own value."""

    ignore: Annotated[list[str] | None, BeforeValidator(_split_commas)] = None
    """Problems to waive, by their `name`. Repeat the parameter, or separate the names with commas."""
    queue_name: Name | None = None
    accounting_id: Name | None = None
    job_category: Name | None = None
    wallclock_time: Annotated[int, Field(ge=1, le=MAX_AMOUNT)] | None = None
    """Seconds."""
    submit_as_hold: bool | None = None
    reservation_id: Name | None = None
    max_parallel: Annotated[int, Field(ge=1, le=MAX_COUNT)] | None = None
    """The most members of a sweep that run at once."""
    together: bool | None = None
    """Whether several job definitions are the parts of one job, or else the members of an array."""


class JsdlElement(Model):
    model_config = ConfigDict(alias_generator=to_pascal)


_NAME = Field(alias="name")
_VALUE = Field(alias="value")
_FILESYSTEM = Field(alias="filesystemName")


class JsdlBoundary(JsdlElement):
    value: Annotated[float, _VALUE]
    exclusive_bound: Annotated[bool | None, Field(alias="exclusiveBound")] = None


class JsdlExact(JsdlElement):
    value: Annotated[float, _VALUE]
    epsilon: Annotated[float | None, Field(alias="epsilon")] = None


class JsdlRange(JsdlElement):
    lower_bound: JsdlBoundary
    upper_bound: JsdlBoundary


class JsdlRangeValue(JsdlElement):
    """The numbers that any of its parts admits."""

    upper_bounded_range: JsdlBoundary | None = None
    lower_bounded_range: JsdlBoundary | None = None
    exact: list[JsdlExact] | None = None
    range: list[JsdlRange] | None = None


class JsdlJobIdentification(JsdlElement):
    job_name: str | None = None
    description: str | None = None
    job_annotation: list[str] | None = None
    job_project: list[str] | None = None


class JsdlText(JsdlElement):
    value: Annotated[str, _VALUE]
    filesystem_name: Annotated[str | None, _FILESYSTEM] = None
    """Its mount point goes in front of `value`."""


class JsdlEnvironment(JsdlText):
    name: Annotated[str, _NAME]


class JsdlProgram(JsdlElement):
    name: Annotated[str | None, _NAME] = None
    executable: JsdlText | None = None
    argument: list[JsdlText] | None = None
    input: JsdlText | None = None
    output: JsdlText | None = None
    error: JsdlText | None = None
    working_directory: JsdlText | None = None
    environment: list[JsdlEnvironment] | None = None


class JsdlPosixApplication(JsdlProgram):
    """Limits are in seconds, in bytes, or counts."""

    wall_time_limit: int | None = None
    file_size_limit: int | None = None
    core_dump_limit: int | None = None
    data_segment_limit: int | None = None
    locked_memory_limit: int | None = None
    memory_limit: int | None = None
    open_descriptors_limit: int | None = None
    pipe_size_limit: int | None = None
    stack_size_limit: int | None = None
    cpu_time_limit: Annotated[int | None, Field(alias="CPUTimeLimit")] = None
    process_count_limit: int | None = None
    virtual_memory_limit: int | None = None
    thread_count_limit: int | None = None
    user_name: str | None = None
    group_name: str | None = None


class JsdlHpcProfileApplication(JsdlProgram):
    user_name: str | None = None


class JsdlNumberOfProcesses(JsdlElement):
    value: Annotated[int | None, _VALUE] = None
    actual: Annotated[bool | None, Field(alias="actualtotalcpucount")] = None


class JsdlThreadsPerProcess(JsdlElement):
    value: Annotated[int | None, _VALUE] = None
    actual: Annotated[bool | None, Field(alias="actualindividualcpucount")] = None


class JsdlSpmdApplication(JsdlProgram):
    user_name: str | None = None
    number_of_processes: JsdlNumberOfProcesses | None = None
    processes_per_host: int | None = None
    threads_per_process: JsdlThreadsPerProcess | None = None
    spmd_variation: Annotated[str, Field(alias="SPMDVariation")]


class JsdlApplication(JsdlElement):
    application_name: str | None = None
    application_version: str | None = None
    description: str | None = None
    posix_application: Annotated[JsdlPosixApplication | None, Field(alias="POSIXApplication")] = None
    hpc_profile_application: Annotated[JsdlHpcProfileApplication | None, Field(alias="HPCProfileApplication")] = None
    spmd_application: Annotated[JsdlSpmdApplication | None, Field(alias="SPMDApplication")] = None


class JsdlCandidateHosts(JsdlElement):
    host_name: list[str]


class JsdlFileSystem(JsdlElement):
    name: Annotated[str, _NAME]
    file_system_type: str | None = None
    description: str | None = None
    mount_point: str | None = None
    mount_source: str | None = None
    disk_space: JsdlRangeValue | None = None


class JsdlOperatingSystemType(JsdlElement):
    operating_system_name: str


class JsdlOperatingSystem(JsdlElement):
    operating_system_type: JsdlOperatingSystemType | None = None
    operating_system_version: str | None = None
    description: str | None = None


class JsdlCpuArchitecture(JsdlElement):
    cpu_architecture_name: Annotated[str, Field(alias="CPUArchitectureName")]


class JsdlResources(JsdlElement):
    """Amounts are in bytes and times in seconds. `Individual` is for each host."""

    candidate_hosts: JsdlCandidateHosts | None = None
    file_system: list[JsdlFileSystem] | None = None
    exclusive_execution: bool | None = None
    operating_system: JsdlOperatingSystem | None = None
    cpu_architecture: Annotated[JsdlCpuArchitecture | None, Field(alias="CPUArchitecture")] = None
    individual_cpu_speed: Annotated[JsdlRangeValue | None, Field(alias="IndividualCPUSpeed")] = None
    individual_cpu_time: Annotated[JsdlRangeValue | None, Field(alias="IndividualCPUTime")] = None
    individual_cpu_count: Annotated[JsdlRangeValue | None, Field(alias="IndividualCPUCount")] = None
    individual_network_bandwidth: JsdlRangeValue | None = None
    individual_physical_memory: JsdlRangeValue | None = None
    individual_virtual_memory: JsdlRangeValue | None = None
    individual_disk_space: JsdlRangeValue | None = None
    total_cpu_time: Annotated[JsdlRangeValue | None, Field(alias="TotalCPUTime")] = None
    total_cpu_count: Annotated[JsdlRangeValue | None, Field(alias="TotalCPUCount")] = None
    total_physical_memory: JsdlRangeValue | None = None
    total_virtual_memory: JsdlRangeValue | None = None
    total_disk_space: JsdlRangeValue | None = None
    total_resource_count: JsdlRangeValue | None = None


class JsdlLocation(JsdlElement):
    uri: Annotated[str | None, Field(alias="URI")] = None


class JsdlUsernameToken(JsdlElement):
    username: str
    password: str | None = None


class JsdlCredential(JsdlElement):
    username_token: JsdlUsernameToken | None = None
    bearer_token: str | None = None


class JsdlHeader(JsdlElement):
    name: Annotated[str, _NAME]
    value: Annotated[str, _VALUE]


class StagingForm(StrEnum):
    """The native form that a DataStaging stands for. `unflagged` has no `creationFlag` of its own."""

    UNFLAGGED = "unflagged"
    STAGE_IN_FILES = "stageInFiles"
    STAGE_OUT_FILES = "stageOutFiles"


class JsdlDataStaging(JsdlElement):
    name: Annotated[str | None, _NAME] = None
    form: Annotated[StagingForm | None, Field(alias="form")] = None
    """Our extension, which keeps the way back to a template exact. You need not set it."""
    file_name: str
    filesystem_name: str | None = None
    creation_flag: CreationFlag | None = None
    delete_on_termination: bool | None = None
    source: JsdlLocation | None = None
    target: JsdlLocation | None = None
    credential: JsdlCredential | None = None
    inline_data: str | None = None
    """Our extension: the file's text, instead of `Source`."""
    header: list[JsdlHeader] | None = None
    """Our extension: sent with the http(s) requests."""


class JsdlJobDescription(JsdlElement):
    verbatim: Annotated[bool | None, Field(alias="verbatim")] = None
    """Our extension: texts are read as in a JobTemplate, so padding counts and placeholders expand."""
    job_identification: JsdlJobIdentification | None = None
    application: JsdlApplication | None = None
    resources: JsdlResources | None = None
    data_staging: list[JsdlDataStaging] | None = None
    job_template: JobTemplate | None = None
    """Our extension: the attributes that JSDL has no element for."""


class JsdlNamespaceBinding(JsdlElement):
    ns: Annotated[str, Field(alias="ns")]
    prefix: Annotated[str, Field(alias="prefix")]


class JsdlDocumentNode(JsdlElement):
    namespace_binding: list[JsdlNamespaceBinding] | None = None
    match: str
    """An XPath such as `//Argument[2]`, or `substring(path, start, length)`. Prefixes are optional."""


class JsdlTemplateFile(JsdlElement):
    file_name: str
    filesystem_name: str | None = None


class JsdlFileToken(JsdlElement):
    value: Annotated[str, _VALUE]
    assign_default: Annotated[str | None, Field(alias="assignDefault")] = None


class JsdlFileSweep(JsdlElement):
    template_file: list[JsdlTemplateFile]
    file_token: list[JsdlFileToken]


class JsdlValues(JsdlElement):
    value: list[str]


class JsdlLoopInteger(JsdlElement):
    start: Annotated[int, Field(alias="start")]
    end: Annotated[int, Field(alias="end")]
    step: Annotated[int | None, Field(alias="step")] = None
    exception: list[int] | None = None


class JsdlLoopDouble(JsdlElement):
    start: Annotated[float, Field(alias="start")]
    end: Annotated[float, Field(alias="end")]
    step: Annotated[float, Field(alias="step")]
    exception: list[float] | None = None


class JsdlAssignment(JsdlElement):
    """One or more parameters, and exactly one of `Values`, `LoopInteger` and `LoopDouble`."""

    document_node: list[JsdlDocumentNode] | None = None
    file_sweep: list[JsdlFileSweep] | None = None
    values: JsdlValues | None = None
    loop_integer: JsdlLoopInteger | None = None
    loop_double: JsdlLoopDouble | None = None


class JsdlSweep(JsdlElement):
    assignment: list[JsdlAssignment]
    """They advance together."""
    sweep: list["JsdlSweep"] | None = None
    """These run through, one after the other, at each step."""


class JobDefinition(JsdlElement):
    """A JSDL document, as `application/jsdl+json`."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "JobDescription": {
                        "Application": {
                            "POSIXApplication": {
                                "Executable": {"value": "/bin/echo"},
                                "Argument": [{"value": "hello"}],
                            }
                        }
                    }
                }
            ]
        }
    )

    id: Annotated[str | None, Field(alias="id")] = None
    job_description: JsdlJobDescription
    sweep: list[JsdlSweep] | None = None
