"""Job categories and applications, which a site defines for each DRMS."""

from app.config.section import Section
from schemas.template import VariableName


class JobCategory(Section):
    description: str | None = None
    native_options: dict[str, str] = {}
    """Scheduler options. They beat the job's own."""
    environment: dict[VariableName, str] = {}
    """Variables for the job. They beat the job's own."""
    prologue: str | None = None
    """Shell text that runs before the program, in its shell. If it fails, the job does."""
    launcher: list[str] = []
    """Put in front of the program, such as `["srun"]`."""
    spmd_variations: list[str] = []
    """The JSDL SPMD variations that map to this category, by their last word, such as `OpenMPI`."""


class Application(Section):
    name: str
    version: str | None = None
    description: str | None = None
    command: str
    args: list[str] = []
    """Put in front of the job's own."""
    environment: dict[VariableName, str] = {}
    prologue: str | None = None
    job_category: str | None = None
    """Used unless the job names one."""
    queue_name: str | None = None
    """Used unless the job names one."""


class Catalogue(Section):
    categories: dict[str, JobCategory] = {}
    applications: list[Application] = []
    """Of several with one name, the first is the default."""
    file_systems: dict[str, str] = {}
    """Mount points of the JSDL file systems that the site offers, such as `SCRATCH`."""
