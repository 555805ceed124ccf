"""Machines and queues, from a short cache."""

from collections.abc import Sequence

from app.auth.caller import Caller
from app.engine.site import Site
from schemas.base import Snapshot
from schemas.machines import MachineInfo, QueueInfo


async def list_machines(site: Site, names: Sequence[str]) -> Snapshot[MachineInfo]:
    machines, at = await site.machines.get()
    return Snapshot[MachineInfo](
        items=[machine for machine in machines if not names or machine.name in names], as_of=at
    )


async def list_queues(caller: Caller, site: Site, names: Sequence[str]) -> Snapshot[QueueInfo]:
    queues, at = await site.queues.get()
    wanted = [queue for queue in queues if not names or queue.name in names]
    return Snapshot[QueueInfo](
        items=[queue for queue in wanted if await site.adapter.may_use(caller.account, queue)], as_of=at
    )
