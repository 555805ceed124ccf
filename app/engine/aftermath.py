"""After a scheduler's restart, looks for jobs that it lists as running although they had ended.

Slurm, killed before it has saved a job's end, can go on calling the job running and keeping its slots.
"""

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from app.engine.endings import Endings
from app.engine.term import Term
from app.store.rows import JobRow
from schemas.errors import GatewayError

_DESCRIPTION_LASTS = 60


class Aftermath:
    def __init__(self, term: Term, endings: Endings) -> None:
        self._term = term
        self._endings = endings
        self._restarted_at: float | None = None
        self._due = 0.0

    async def review(self, running: Sequence[JobRow]) -> None:
        """First after `record_grace`, in which the scheduler may still catch up, and then ever more rarely."""
        site, grace = self._term.site, self._term.site.settings.record_grace
        if not running:
            return
        with suppress(GatewayError):
            started_at = (await site.scheduler.get(min(grace, _DESCRIPTION_LASTS))).value.started_at
            if started_at and started_at != self._restarted_at:
                self._restarted_at, self._due = started_at, started_at + grace
        if not self._restarted_at or (now := time.time()) < self._due:
            return
        self._due = now + (now - self._restarted_at)
        by_root = defaultdict(list)
        for job in running:
            if (job.handed_at or 0) < self._restarted_at:
                by_root[job.account, job.work_root].append(job)
        for own in by_root.values():
            self._term.tasks.spawn(self._endings.end_overlooked(own, self._restarted_at))
