"""What a DRMS offers, and the dry run of a job document."""

from datetime import datetime
from enum import StrEnum

from schemas.base import Model
from schemas.errors import Finding
from schemas.machines import Version
from schemas.template import JobTemplate


class Capability(StrEnum):
    ADVANCE_RESERVATION = "ADVANCE_RESERVATION"
    RESERVE_SLOTS = "RESERVE_SLOTS"
    CALLBACK = "CALLBACK"
    BULK_JOBS_MAXPARALLEL = "BULK_JOBS_MAXPARALLEL"
    JT_EMAIL = "JT_EMAIL"
    JT_STAGING = "JT_STAGING"
    JT_DEADLINE = "JT_DEADLINE"
    JT_MAXSLOTS = "JT_MAXSLOTS"
    JT_ACCOUNTINGID = "JT_ACCOUNTINGID"
    RT_STARTNOW = "RT_STARTNOW"
    RT_DURATION = "RT_DURATION"
    RT_MACHINEOS = "RT_MACHINEOS"
    RT_MACHINEARCH = "RT_MACHINEARCH"


class Liveness(Model):
    status: str


class Health(Model):
    available: bool
    """Whether the scheduler answered the last time that it was asked."""
    confirmed_at: datetime | None = None
    """When it last confirmed the state of all live jobs."""
    detail: str | None = None


class ApplicationInfo(Model):
    name: str
    version: str | None = None
    description: str | None = None


class DrmsInfo(Model):
    name: str
    adapter: str
    drms_name: str
    """The scheduler's own name, such as `Slurm`."""
    version: Version | None = None
    """The scheduler's version, once it has answered."""
    drmaa_name: str
    drmaa_version: Version
    capabilities: list[Capability]
    job_categories: list[str]
    job_category_descriptions: dict[str, str]
    """What the site says that each is for, where it says anything."""
    applications: list[ApplicationInfo]
    supported_attributes: list[str]
    """The JobTemplate attributes that are honoured here."""
    unsupported_attributes: dict[str, str]
    """The JobTemplate attributes that are refused here, each with the reason."""
    extension_attributes: dict[str, list[str]]
    """For each DRMAA structure, the attributes that batchgate adds."""
    native_options: list[str]
    """The keys that the site allows in `nativeOptions`."""
    accepting: bool
    """Whether new jobs are taken."""
    health: Health


class NativeSubmission(Model):
    """What the scheduler would get."""

    command: list[str]
    input: str
    """The command's standard input."""


class Translation(Model):
    count: int
    """How many jobs the document stands for."""
    is_array: bool
    """Whether it goes to a session's arrays rather than its jobs."""
    templates: list[JobTemplate]
    """The first of them."""
    warnings: list[Finding]
    problems: list[Finding]
    """All that would stop a submission to this DRMS."""
    native: NativeSubmission | None = None
