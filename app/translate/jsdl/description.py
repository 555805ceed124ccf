"""One JobDescription to one template."""

from typing import NamedTuple

from pydantic import TypeAdapter

from app.config.catalogue import Catalogue
from app.translate.jsdl.draft import Draft
from app.translate.jsdl.extension import add_extension, read_extension
from app.translate.jsdl.filesystems import FileSystems
from app.translate.jsdl.program import read_program
from app.translate.jsdl.reader import NAME, Reader, Slot
from app.translate.jsdl.resources import read_resources
from app.translate.jsdl.slots import read_slots, read_variation
from app.translate.jsdl.staging import read_staging
from app.translate.jsdl.tree import Node
from schemas.jsdl import JsdlOptions
from schemas.template import ApplicationRef, JobTemplate, Label, Limit

_LABEL: TypeAdapter[str] = TypeAdapter(Label)
_COMMANDS = ("remote_command", "script", "application", "components")


class Context(NamedTuple):
    options: JsdlOptions
    catalogue: Catalogue


class Translation(NamedTuple):
    template: JobTemplate
    file_systems: FileSystems


def translate_description(
    reader: Reader, description: Node, context: Context, *, needs_command: bool = True
) -> Translation:
    options, catalogue = context
    draft = Draft(description)
    reader.verbatim = bool(reader.flag(reader.one(description, "@verbatim")))
    reader.skip(description, "Description", "Sweep")
    extension_node, extension = read_extension(reader, description)
    _read_identification(reader, reader.one(description, "JobIdentification"), options, draft)

    resources = reader.one(description, "Resources")
    file_systems = FileSystems(reader, resources, catalogue)
    application = reader.one(description, "Application")
    program, parallel = _find_program(reader, application)
    if program:
        read_program(reader, program, file_systems, draft)
    read_slots(reader, resources, parallel, draft)
    if resources:
        read_resources(reader, resources, draft)
    read_staging(reader, description, file_systems, draft)
    _read_application(reader, application, draft)
    if extension_node and extension:
        add_extension(reader, extension_node, extension, draft)

    _apply_options(options, draft)
    if parallel:
        draft.put("job_category", read_variation(reader, parallel, catalogue, draft.fields.get("job_category")))
    if not reader.verbatim:
        _take_name_as_category(catalogue, draft)
    if needs_command and not any(field in draft.fields for field in _COMMANDS):
        _without_command(reader, application or description, draft)
    reader.report_leftovers(description)
    return Translation(draft.finish(reader.report), file_systems)


def _read_identification(reader: Reader, node: Node | None, options: JsdlOptions, draft: Draft) -> None:
    reader.skip(node, "Description", "JobAnnotation")
    name_node = reader.one(node, "JobName")
    if name_node and (name := reader.checked(name_node, _LABEL)):
        draft.put("job_name", name)
        trim = reader.trimmer(name_node)
        reader.slots[name_node] = Slot(("job_name",), lambda text: _LABEL.validate_python(trim(text)) or None)
    for project_node in reader.all(node, "JobProject"):
        project = reader.checked(project_node, NAME)
        if "accounting_id" not in draft.fields:
            draft.put("accounting_id", project)
        elif project not in (None, draft.fields["accounting_id"]) and not options.accounting_id:
            cause = "A job is charged to one project, and this is a second."
            reader.report.waivable(project_node, cause, effect="charge the first")


def _find_program(reader: Reader, application: Node | None) -> tuple[Node | None, Node | None]:
    """The element that holds the program, and the same again if it is a parallel one."""
    # MPIApplication is GridSAM's.
    parallel = reader.one(application, "SPMDApplication") or reader.one(application, "MPIApplication", vendors=True)
    serial = [reader.one(application, name) for name in ("POSIXApplication", "HPCProfileApplication")]
    programs = list(filter(None, [parallel, *serial]))
    for other in programs[1:]:
        reader.refuse(other, f"A job runs one application, and it already has a {programs[0].name}.")
    return next(iter(programs), None), parallel


def _read_application(reader: Reader, node: Node | None, draft: Draft) -> None:
    reader.skip(node, "Description")
    name = reader.checked(reader.one(node, "ApplicationName"), NAME)
    version = reader.checked(reader.one(node, "ApplicationVersion"), NAME)
    if name:
        draft.put("application", ApplicationRef(name=name, version=version), node)


def _apply_options(options: JsdlOptions, draft: Draft) -> None:
    for field in ("queue_name", "accounting_id", "job_category", "submit_as_hold", "reservation_id"):
        draft.put(field, getattr(options, field))
    if options.wallclock_time:
        limits = draft.fields.get("resource_limits", {})
        draft.put("resource_limits", limits | {Limit.WALLCLOCK_TIME: options.wallclock_time})


def _take_name_as_category(catalogue: Catalogue, draft: Draft) -> None:
    """Beside an Executable, an ApplicationName can name a category: standard JSDL's way to ask for GPUs."""
    application = draft.fields.get("application")
    if application is None or "remote_command" not in draft.fields or "job_category" in draft.fields:
        return
    name = application.name.lower()
    if all(known.name.lower() != name for known in catalogue.applications):
        draft.put("job_category", next((key for key in catalogue.categories if key.lower() == name), None))


def _without_command(reader: Reader, node: Node, draft: Draft) -> None:
    if "staging" in draft.fields and "args" not in draft.fields:
        reader.report.warn(node, "The document names no program, so the job only stages its files.")
        draft.put("script", "true")
    else:
        reader.report.problem(node, "There is nothing to run. Give an Executable or an ApplicationName.")
