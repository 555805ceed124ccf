"""A replica's time as the leader of one DRMS."""

import logging
import time
from collections.abc import Sequence

from adapters.tasks import Tasks
from adapters.words import parts
from app.engine.site import Site
from app.store import changes
from app.store.database import Answer, Arguments, Query
from app.store.gateway import get_epoch, update_drms
from app.store.hub import Bell
from app.store.rows import JobRow
from app.store.sql import Tx, Values
from schemas.errors import TryLater

log = logging.getLogger(__name__)

JOBS_PER_WRITE = 500


class Deposed(TryLater):
    pass


class Term:
    def __init__(self, site: Site, epoch: int) -> None:
        self.site = site
        self.db = site.db
        self.hub = site.db.hub
        self.epoch = epoch
        self.valid_until = float("inf")
        self.in_flight: dict[str, int] = {}
        """The tags whose submit command has not yet answered, each with its number of jobs."""
        self.executing = False
        """Whether any job is thought to be running."""
        self.hinted: dict[int, bool] = {}
        """Jobs to look at soon, each with whether its end is expected."""
        self.reconciler = Bell()
        self.stirred = False
        """Something was submitted, so polling should speed up."""
        self.table_use = 0
        """How many places in the scheduler's job table are ours."""
        self.crowded = False
        """Jobs wait for such a place."""
        self.tasks = Tasks()
        """They are cancelled when the term is over."""
        self.submits = Tasks()
        self._outage_stored = True

    def leads(self) -> bool:
        return time.monotonic() < self.valid_until

    def require_lead(self) -> None:
        """For acts outside the store, which the epoch cannot fence: call it after the reads that they rest on."""
        if not self.leads():
            raise Deposed("Another replica may lead by now.")

    def hint(self, job_id: int, ended: bool = False) -> None:
        self.hinted[job_id] = ended or self.hinted.get(job_id, False)
        self.reconciler.ring()

    async def write(self, query: Query[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        """Write, unless another replica has taken over."""

        def fenced(tx: Tx) -> Answer:
            if self.db.shared and get_epoch(tx, self.site.name) != self.epoch:
                raise Deposed("Another replica leads now.")
            return query(tx, *args, **kwargs)

        return await self.db.write(fenced)

    async def amend(self, ids: Sequence[int], decide: changes.Decision) -> list[int]:
        """Change jobs a part at a time, so that other writes get their turn."""
        changed = []
        for part in parts(ids, JOBS_PER_WRITE):
            changed += await self.write(changes.amend, part, decide)
        return changed

    async def apply(self, updates: Sequence[tuple[JobRow, Values]]) -> list[int]:
        """Change the jobs that are still as they were read."""
        return await self.amend(*changes.if_unchanged(updates))

    async def report_outage(self, outage: str | None) -> None:
        if (outage is None) != (self.site.outage is None):
            log.warning("%s: %s", self.site.name, outage or "the scheduler answers again")
            self.site.outage, self._outage_stored = outage, False
            self.reconciler.ring()
        if not self._outage_stored:
            await self.write(update_drms, self.site.name, {"outage": outage})
            self._outage_stored = (outage is None) == (self.site.outage is None)
