"""What a template must be, beyond its types."""

import re
import time
from collections.abc import Iterator, Mapping

from adapters.launch.script import RESERVED_PREFIX
from app.config.drms import DrmsSettings
from app.translate.needs import parts_of, slots_of
from app.translate.staging_rules import staging_faults
from schemas.errors import Finding
from schemas.template import Component, JobTemplate, Limit

MAX_WORD_BYTES = 131_000  # Linux passes no longer argument or variable.
MAX_SECONDS = 10**8

_DIRECTIVE = re.compile(r"^\ufeff?[ \t]*#(?:(?:SBATCH|SLURM|PBS|BSUB|COBALT)[ \t]|\$[ \t]+-)[^\r\n]*", re.MULTILINE)
_ALIASES = {name: field.alias or name for name, field in JobTemplate.model_fields.items()}
_ONLY_IN_COMPONENTS = Component.model_fields.keys() - {"remote_command", "args", "queue_name"}


def unsupported(template: JobTemplate, reasons: Mapping[str, str]) -> Iterator[Finding]:
    """An attribute that is false or empty asks for nothing, and so is never refused."""
    for name in template.model_fields_set:
        if (attribute := _ALIASES[name]) in reasons and getattr(template, name):
            yield Finding(path=attribute, message=f"Not supported here. {reasons[attribute]} Leave it out.")


def faults(template: JobTemplate, settings: DrmsSettings) -> Iterator[Finding]:
    for path, message in _faults(template, settings):
        yield Finding(path=path, message=message)
    yield from staging_faults(template)


def _faults(template: JobTemplate, settings: DrmsSettings) -> Iterator[tuple[str, str]]:
    parts = parts_of(template)
    command = parts[0].remote_command or template.remote_command
    if command and template.script is not None:
        yield "script", "Give either script or remoteCommand, not both."
    if template.script == "":
        yield "script", "It is empty. Give shell text, or leave it out."
    elif not (command or template.script or template.application):
        yield "remoteCommand", "Nothing to run. Give remoteCommand, script or application."
    if template.script and (directive := _DIRECTIVE.search(template.script)):
        yield (
            "script",
            f"The directive {directive[0].strip()[:80]!r} would have no effect. Ask with attributes instead, "
            "such as minSlots, queueName, resourceLimits, jobCategory or nativeOptions.",
        )
    for part in (template, *parts) if template.components else parts:
        yield from _part_faults(part, settings)
    if template.components:
        yield from _component_faults(template, parts[0])
    for name, value in (template.job_environment or {}).items():
        if name.startswith(RESERVED_PREFIX) or name == "BATCHGATE_JOB_ID":
            yield "jobEnvironment", f"The name {name} is reserved. Choose another."
        if _too_long(name + value):
            yield "jobEnvironment", f"{name[:50]} is over {MAX_WORD_BYTES} bytes. Pass it in a file."
    for limit, amount in (template.resource_limits or {}).items():
        if limit in (Limit.WALLCLOCK_TIME, Limit.CPU_TIME) and not 0 < amount <= MAX_SECONDS:
            yield (
                "resourceLimits",
                f"{limit} must be from 1 to {MAX_SECONDS} seconds. Leave it out for no limit.",
            )
    if (template.email_on_started or template.email_on_terminated) and not template.email:
        yield (
            "email",
            "There is nobody to mail. Give email, or leave out emailOnStarted and emailOnTerminated.",
        )
    if (deadline := template.deadline_time) and (
        deadline.timestamp() <= time.time() or (template.start_time and deadline <= template.start_time)
    ):
        yield "deadlineTime", "The job could never run. Give a deadline after now and after startTime."


def _part_faults(part: Component, settings: DrmsSettings) -> Iterator[tuple[str, str]]:
    if part.remote_command and part.remote_command.startswith("-"):
        yield "remoteCommand", "It starts with a hyphen. Give a path, such as ./-name."
    if part.args and any(map(_too_long, part.args)):
        yield "args", f"An argument is over {MAX_WORD_BYTES} bytes. Pass it in a file."
    if part.min_slots or part.max_slots:
        slots, each = slots_of(part), part.slots_per_process or 1
        if part.max_slots and part.max_slots < slots:
            yield "maxSlots", f"It is below the {slots} slots that the job needs. Raise it, or leave it out."
        if slots % each:
            yield "slotsPerProcess", f"It must divide minSlots, which is {slots}."
        if part.nodes and part.nodes * each > slots:
            yield "nodes", f"{slots} slots cannot cover {part.nodes} hosts. Raise minSlots, or leave it out."
    for key in part.native_options or ():
        if key not in settings.native_options:
            allowed = ", ".join(settings.native_options) or "none"
            yield "nativeOptions", f"The site does not allow {key!r}. It allows {allowed}."


def _component_faults(template: JobTemplate, first: Component) -> Iterator[tuple[str, str]]:
    for name in sorted(_ONLY_IN_COMPONENTS):
        if getattr(template, name):
            yield _ALIASES[name], "With components, set it in each component."
    is_copy = (template.remote_command, template.args or []) == (first.remote_command, first.args or [])
    if first.remote_command and (template.remote_command or template.args) and not is_copy:
        yield "remoteCommand", "It would run on the first component, which has its own. Give only one."
    if any(part.args and not part.remote_command for part in template.components or ()):
        yield "components", "A component has args but no remoteCommand. Give both or neither."


def _too_long(word: str) -> bool:
    return len(word) > MAX_WORD_BYTES // 4 and len(word.encode()) > MAX_WORD_BYTES
