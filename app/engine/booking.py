"""Asks the scheduler for one reservation, at the earliest time that its template allows."""

import time
from collections.abc import Sequence

from adapters.accounts import Account, find_account
from adapters.reservations import Booking, Reserved, Unavailable
from app.engine.site import Site
from app.engine.term import Deposed, Term
from app.store.reservations import Reservation, users_of
from app.translate.hosts import filters_hosts, serves, suitable_hosts
from app.translate.needs import category_of
from app.translate.window import window_of
from schemas.errors import DeniedByDrms
from schemas.reservations import ReservationTemplate
from schemas.template import Component

_MOST_TRIES = 100


async def book(term: Term, row: Reservation, existing: Sequence[Reserved]) -> None:
    """Raises the refusal, or TryLater."""
    site, template = term.site, ReservationTemplate.model_validate_json(row.template)
    scheduler, caps = site.reserving(), site.settings.reservations
    account = find_account(row.account)
    part = Component(**{name: value for name, value in template if name in Component.model_fields})
    options = tuple(category_of(part, None, site.settings).native_options.items())
    hosts = await _hosts(site, account, part)
    most = template.max_slots and min(template.max_slots, caps.max_slots or template.max_slots)
    window = window_of(template, time.time(), caps.max_advance)
    slides = window.last_start > window.first_start
    spans = window.spans([*(other.end for other in existing), *await scheduler.job_ends()] if slides else ())
    reason = ""
    for start, end in spans[:_MOST_TRIES]:
        if not term.leads():
            raise Deposed("Another replica may lead now.")
        booking = Booking(row.tag, account, users_of(row), start, end, template.min_slots or 1, most, hosts, options)
        try:
            return await scheduler.reserve(booking)
        except Unavailable as error:
            reason = error.detail.rstrip(".")
    when = "at that time"
    if slides:
        when = "anywhere in that window" if len(spans) <= _MOST_TRIES else f"at the {_MOST_TRIES} earliest openings"
    raise Unavailable(f"The slots are not available {when}. {reason}. Ask for fewer, or for another time.")


async def _hosts(site: Site, account: Account, part: Component) -> tuple[str, ...] | None:
    """The operator could reserve any machine, so this keeps a user to those of the queues open to that user."""
    machines = (await site.machines.get()).value
    queues = [queue.name for queue in (await site.queues.get()).value if await site.adapter.may_use(account, queue)]
    usable = {machine.name for machine in machines if any(serves(machine, queue) for queue in queues)}
    if len(usable) == len(machines) and not (filters_hosts(part) or part.min_phys_memory):
        return None
    suitable = suitable_hosts(part, None, await site.survey([part], machines))
    if hosts := tuple(name for name in suitable if name in usable):
        return hosts
    raise DeniedByDrms("The machines that would do are only in queues that you may not use. Ask for others.")
