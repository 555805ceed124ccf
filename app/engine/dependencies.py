"""Lets jobs go on once their dependencies are met, and fails those whose never can be."""

import asyncio
import time

from app.engine import lifecycle
from app.engine.term import JOBS_PER_WRITE, Term
from app.ids import Kind
from app.store import changes, dependencies, hub
from app.store.dependencies import Ruling
from app.store.rows import JobRow
from app.store.sql import Tx, Values
from app.store.tables import Phase
from schemas.states import SubState


async def run_dependencies(term: Term) -> None:
    name = term.site.name
    new_dependants = hub.work_of(name, Phase.WAITING)
    while True:
        with term.hub.listen(new_dependants) as added, term.hub.listen(new_dependants, hub.PROGRESS) as moved:
            began = time.monotonic()
            rulings = await term.db.read(dependencies.rulings, name)
            took = time.monotonic() - began
            await asyncio.gather(*(_enforce(term, ruling) for ruling in rulings or ()))
            await asyncio.sleep(5 * took)
            await (added if rulings is None else moved).wait(30)


async def _enforce(term: Term, ruling: Ruling) -> None:
    while await term.write(_enforce_part, term.site.name, ruling) == JOBS_PER_WRITE:
        pass


def _enforce_part(tx: Tx, drms: str, ruling: Ruling) -> int:
    ids = dependencies.take_dependants(tx, drms, ruling, JOBS_PER_WRITE)
    waiting = dependencies.still_waiting(tx, ids)

    def decide(job: JobRow) -> Values | None:
        if job.phase != Phase.WAITING:
            return None
        if not ruling.met:
            return lifecycle.failed(job, SubState.DEPENDENCY, _why_never(ruling))
        if job.id in waiting:
            return None
        return lifecycle.entering(Phase.STAGE_IN if job.stages_in else Phase.READY, job.state)

    changes.amend(tx, ids, decide)
    return len(ids)


def _why_never(ruling: Ruling) -> str:
    kind = Kind.ARRAY if ruling.is_array else Kind.JOB
    return (
        f"Its dependency can never be met: it needs the {kind.name.lower()} {kind.spell(ruling.parent_id)} "
        f"to have {ruling.condition}, but that ended as {ruling.parent_state}."
    )
