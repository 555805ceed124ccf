"""What a template asks of the scheduler."""

from collections.abc import Sequence
from operator import itemgetter

from adapters.contract import Request
from app.config.catalogue import Application, Catalogue, JobCategory
from app.translate.hosts import Survey, filters_hosts, suitable_hosts
from schemas.errors import InvalidArgument
from schemas.template import Component, JobTemplate, Limit

_SCHEDULED = itemgetter(
    *(Component.model_fields.keys() - {"remote_command", "args"}),
    *("application", "rerunnable", "email", "email_on_started", "email_on_terminated", "reservation_id"),
    *("priority", "start_time", "accounting_id", "components"),
)
_NO_CATEGORY = JobCategory()


def wallclock_limit(template: JobTemplate) -> int | None:
    return template.resource_limits.get(Limit.WALLCLOCK_TIME) if template.resource_limits else None


def shape_of(template: JobTemplate) -> str:
    """Templates of one shape ask the same of the scheduler, and so can share a native array."""
    return repr((_SCHEDULED(vars(template)), wallclock_limit(template)))


def application_of(template: JobTemplate, catalogue: Catalogue) -> Application | None:
    """Beside a command of the job's own, an application that the site lacks is only a label."""
    if not (wanted := template.application):
        return None
    for offered in catalogue.applications:
        if offered.name.lower() == wanted.name.lower() and wanted.version in (None, offered.version):
            return offered
    is_known = any(offered.name.lower() == wanted.name.lower() for offered in catalogue.applications)
    if (template.remote_command or template.script) and not is_known:
        return None
    names = ", ".join(" ".join(filter(None, (app.name, app.version))) for app in catalogue.applications)
    asked = " ".join(filter(None, (wanted.name, wanted.version)))
    remedy = f"Choose one of: {names}." if names else "This site lists none, so give remoteCommand."
    raise InvalidArgument(f"There is no application {asked!r}. {remedy}")


def category_of(part: Component, application: Application | None, catalogue: Catalogue) -> JobCategory:
    if not (name := part.job_category or (application and application.job_category)):
        return _NO_CATEGORY
    if name not in catalogue.categories:
        names = ", ".join(catalogue.categories)
        remedy = f"Set jobCategory to one of: {names}." if names else "This site has none, so leave jobCategory out."
        raise InvalidArgument(f"There is no job category {name!r}. {remedy}")
    return catalogue.categories[name]


def parts_of(template: JobTemplate) -> Sequence[Component]:
    return template.components or (template,)


def needs_machines(template: JobTemplate) -> bool:
    return any(map(filters_hosts, parts_of(template)))


def request_of(
    template: JobTemplate,
    catalogue: Catalogue,
    survey: Survey | None,
    reservation: str | None,
) -> Request:
    """Without `survey`, the demands on hosts are left out."""
    application = application_of(template, catalogue)
    queue = template.queue_name or (application.queue_name if application else None)
    parts = tuple(
        _resources(part, category_of(part, application, catalogue), queue, survey) for part in parts_of(template)
    )
    return parts[0]._replace(
        components=parts if template.components else (),
        wallclock=wallclock_limit(template),
        start_time=template.start_time.timestamp() if template.start_time else None,
        priority=template.priority or 0,
        accounting_id=template.accounting_id,
        reservation=reservation,
        rerunnable=bool(template.rerunnable),
        email=tuple(template.email or ()),
        email_on_started=bool(template.email_on_started),
        email_on_terminated=bool(template.email_on_terminated),
    )


def slots_of(part: Component) -> int:
    return part.min_slots or (part.nodes or 1) * (part.slots_per_process or 1)


def _resources(part: Component, category: JobCategory, queue: str | None, survey: Survey | None) -> Request:
    request = Request(
        slots=slots_of(part),
        max_slots=part.max_slots,
        slots_per_process=part.slots_per_process or 1,
        nodes=part.nodes,
        exclusive=bool(part.exclusive),
        memory=part.min_phys_memory,
        queue=part.queue_name or queue,
        native_options=tuple(((part.native_options or {}) | category.native_options).items()),
    )
    if survey is None or not filters_hosts(part):
        return request
    hosts = suitable_hosts(part, request.queue, survey)
    chosen = set(hosts)
    others = tuple(machine.name for machine in survey.machines if machine.name not in chosen)
    return request._replace(hosts=tuple(hosts), excluded_hosts=others) if others else request
