"""Finds our jobs among observations. A native id alone proves nothing, since schedulers reuse them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence

from adapters.contract import Observation
from app.engine.site import Site
from app.engine.verdicts import CLOCK_SKEW
from app.store.rows import JobRow

_SUBMIT_TAKES = 30
_FEW = 2000


class Listing:
    def __init__(self, observations: Iterable[Observation], instance: str) -> None:
        self._by_tag: dict[tuple[str | None, int | None, str], list[Observation]] = defaultdict(list)
        self._untagged: dict[tuple[str | None, str], list[Observation]] = defaultdict(list)
        self.ours = 0
        self.restarted_at: float | None = None
        """Since when the scheduler may have been giving out ids again."""
        for seen in observations:
            if seen.tag and seen.tag.startswith(instance):
                self._by_tag[seen.tag, seen.task, seen.account].append(seen)
                self.ours += 1
            else:
                self._untagged[seen.native_id, seen.account].append(seen)

    def tagged(self, tag: str | None, task: int | None, account: str) -> list[Observation]:
        return self._by_tag.get((tag, task, account), [])

    def untagged(self, job: JobRow) -> list[Observation]:
        return self._untagged.get((job.native_id, job.account), [])

    def find(self, job: JobRow) -> Observation | None:
        for seen in self.tagged(job.tag, job.task, job.account):
            if job.native_id in (None, seen.native_id):
                return seen
        # The owner can overwrite a tag, and accounting may not keep it. Then the time has to fit.
        for seen in self.untagged(job):
            handed_at, submitted_at = job.handed_at or 0, seen.submitted_at or 0
            # The scheduler's times are cut to whole seconds, and that of its start is rounded up.
            across_restart = self.restarted_at and handed_at < self.restarted_at <= submitted_at + 1
            if handed_at and -CLOCK_SKEW <= submitted_at - handed_at <= _SUBMIT_TAKES and not across_restart:
                return seen
        return None


async def listing_of(site: Site, observations: Sequence[Observation], jobs: Iterable[JobRow]) -> Listing:
    """If one of these jobs could only be found by its id, the scheduler is asked when it started."""
    if len(observations) < _FEW:
        listing = Listing(observations, site.instance)
    else:
        listing = await asyncio.to_thread(Listing, observations, site.instance)
    if listing.ours < len(observations) and any(map(listing.untagged, jobs)):
        listing.restarted_at = (await site.adapter.describe()).started_at
    return listing
