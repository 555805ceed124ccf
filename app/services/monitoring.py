"""Machines, queues, jobs and reservations, from the store and a short cache."""

import asyncio
import itertools
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from adapters.contract import Observation
from app.auth.caller import Caller
from app.engine.site import Site
from app.gateway import Gateway
from app.services.elsewhere import jobs_from_elsewhere
from app.services.jobs import check_filter
from app.services.reservations import describe, describe_foreign, may_see
from app.services.views import cut_page, job_info, position_of
from app.store import census, reservations, search
from schemas.base import Snapshot
from schemas.errors import TryLater
from schemas.jobs import JobFilter, JobInfo, Order, Paging
from schemas.machines import MachineFilter, MachineInfo, QueueInfo
from schemas.reservations import ReservationInfo
from schemas.states import ENDED, EXECUTING


async def list_machines(site: Site, wanted: MachineFilter) -> str:
    """A Snapshot as JSON, put together from pieces that are kept: thousands of machines take long to render."""
    machines, at = await site.machines.get()
    paging = Paging.model_construct(limit=wanted.limit or len(machines), cursor=wanted.cursor)
    names = frozenset(wanted.name) if wanted.name else None
    if wanted.requirements:
        meeting = await site.inventory.meeting(wanted.requirements, machines)
        names = meeting if names is None else meeting & names
    places = range(position_of(paging) or 0, len(machines))
    page, cursor = cut_page(
        places if names is None else [place for place in places if machines[place].name in names],
        paging,
        lambda place: place + 1,
    )
    documents = await site.inventory.documents(machines)
    frame = Snapshot[MachineInfo](items=[], next=cursor, as_of=at).to_json()
    return frame.replace("[]", f"[{','.join(documents[place] for place in page)}]", 1)


async def list_queues(caller: Caller, site: Site, names: Sequence[str]) -> Snapshot[QueueInfo]:
    queues, at = await site.queues.get()
    wanted = [queue for queue in queues if not names or queue.name in names]
    usable = [queue for queue in wanted if await site.adapter.may_use(caller.account, queue)]
    with suppress(TryLater):
        counts, counted_at = await _count_jobs(site)
        usable, at = [_with_counts(queue, counts, queues) for queue in usable], min(at, counted_at)
    return Snapshot[QueueInfo](items=usable, as_of=at)


async def _count_jobs(site: Site) -> tuple[Counter[tuple[str | None, bool]], float]:
    """By queue, or None if the scheduler has yet to choose, and by whether they run."""
    counts: Counter[tuple[str | None, bool]] = Counter()
    if site.adapter.traits.free_queries:  # Only the leader can ask the embedded scheduler, whose jobs are all ours.
        for drms, state, count in await site.db.read(census.live_jobs_by_state):
            counts[None, state in EXECUTING] += count if drms == site.name else 0
        return counts, time.time()
    listing, at = await site.listing.get()
    return await asyncio.to_thread(_count_listed, listing), at


def _count_listed(listing: Sequence[Observation]) -> Counter[tuple[str | None, bool]]:
    return Counter((job.queue, job.state in EXECUTING) for job in listing if job.state not in ENDED)


def _with_counts(queue: QueueInfo, counts: Counter[tuple[str | None, bool]], queues: Sequence[QueueInfo]) -> QueueInfo:
    """A job that names no queue waits for the default one, or for all if there is no default."""
    is_open = queue.attributes.get("default") or not any(other.attributes.get("default") for other in queues)
    totals = {"waitingJobs": 0, "runningJobs": 0}
    for (named, runs), count in counts.items():
        if queue.name in named.split(",") if named else is_open:
            totals["runningJobs" if runs else "waitingJobs"] += count
    return QueueInfo(name=queue.name, attributes=queue.attributes | totals)


async def list_jobs(gateway: Gateway, caller: Caller, site: Site, wanted: JobFilter) -> Snapshot[JobInfo]:
    after, at = check_filter(wanted), time.time()
    found: list[tuple[int, JobInfo]] = []
    # On a shared account they could be anybody's, and the embedded scheduler has none.
    if not (caller.shares_account or site.adapter.traits.free_queries):
        at = site.confirmed_at or at
        with suppress(TryLater):  # The jobs in the store are still worth an answer.
            listing, at = await site.listing.get()
            others = jobs_from_elsewhere(site, listing, at, caller.account.name, wanted, after)
            found = await asyncio.to_thread(lambda: list(itertools.islice(others, wanted.limit + 1)))
    rows = await gateway.db.read(search.drms_jobs, site.name, None if caller.oversees else caller.user, wanted, after)
    known = {(job.native_id, job.account) for job in rows if job.phase}  # An owner can change a job's tag.
    found = [(position, job) for position, job in found if (job.native_id, job.job_owner) not in known]
    found += [(job.id, job_info(gateway, job)) for job in rows]
    found.sort(key=lambda pair: pair[0], reverse=wanted.order == Order.NEWEST)
    page, cursor = cut_page(found, wanted, lambda pair: pair[0])
    return Snapshot[JobInfo](items=[job for _, job in page], next=cursor, as_of=at)


async def list_reservations(gateway: Gateway, caller: Caller, site: Site) -> Snapshot[ReservationInfo]:
    site.reserving()
    rows = await gateway.db.read(reservations.live, site.name)
    items, at = await describe(gateway, caller, (row for row in rows if may_see(caller, row))), time.time()
    with suppress(TryLater):
        others, at = await site.foreign_reservations()
        items += [describe_foreign(site, other) for other in others if caller.account.name in other.users]
    return Snapshot[ReservationInfo](items=items, as_of=at)
