"""Divides the gateway's share of a scheduler's job table, so that nobody can lock others out of it."""

from collections import Counter

from adapters.contract import SchedulerInfo
from app.engine.term import Term

FEW = 100
_HEADROOM = 0.1


class TableShare:
    """Large arrays stop short of the headroom. Half of it is for single jobs and small arrays, and all of it
    for the first few jobs of each account."""

    def __init__(self, term: Term) -> None:
        self._term = term
        self._by_account: Counter[str] = Counter()
        self._counted_at = 0.0

    def room(self, account: str, count: int, scheduler: SchedulerInfo) -> int:
        """How many of so many jobs may go now."""
        term = self._term
        share = max(int(scheduler.max_jobs * term.site.settings.job_table_share), 1)
        free = share - term.table_use - sum(term.in_flight.values())
        room = free - int(share * _HEADROOM / (1 if count > FEW else 2))
        if room < count:
            term.crowded = True
            room = max(room, min(free, FEW - self._use_by(account)))
        return max(min(room, count), 0)

    def note_taken(self, account: str, count: int) -> None:
        self._by_account[account] += count

    def _use_by(self, account: str) -> int:
        site = self._term.site
        if (listing := site.listing.last) and listing.at > self._counted_at:
            ours = (seen.account for seen in listing.value if seen.tag and seen.tag.startswith(site.instance))
            self._by_account, self._counted_at = Counter(ours), listing.at
        return self._by_account[account]
