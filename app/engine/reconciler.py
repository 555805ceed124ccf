"""Keeps the store's jobs in step with the scheduler's."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from app.engine import verdicts
from app.engine.aftermath import Aftermath
from app.engine.endings import Case, Endings, Update
from app.engine.lifecycle import AT_SCHEDULER
from app.engine.listing import Listing, listing_of
from app.engine.pace import Pace
from app.engine.strays import clear_strays
from app.engine.term import Term
from app.store import work
from app.store.gateway import update_drms
from app.store.jobs import get_jobs
from app.store.rows import JobRow
from app.store.tables import Phase
from schemas.errors import GatewayError
from schemas.states import ENDED, EXECUTING

_FEW = 200
_NEVER = float("inf")
_PATIENCE_FOR_RECORDS = 2
# A scheduler learns of a job's end a moment after the job has written its hint.
_HINT_DELAYS = (0.012, 0.012, 0.03, 0.06, 0.12, 0.25, 0.5, 1, 2)
_FREE_HINT_DELAYS = (0, 0.02, 0.1, 0.5, 2)


class _Watch(NamedTuple):
    at: float
    looks: int
    until_ended: bool


class _Comparison(NamedTuple):
    updates: list[Update]
    cases: list[Case]
    """The jobs that have ended at the scheduler, or are not there."""


class Reconciler:
    def __init__(self, term: Term) -> None:
        self._term = term
        self._site = site = term.site
        free = site.adapter.traits.free_queries
        self._endings = Endings(term)
        self._aftermath = Aftermath(term, self._endings)
        self._pace = Pace(site.settings.poll_interval, free, bool(site.hints))
        self._delays = _FREE_HINT_DELAYS if free else _HINT_DELAYS
        self._watched: dict[int, _Watch] = {}
        self._settling: dict[tuple[str, str], asyncio.Task[None]] = {}

    async def run(self) -> None:
        term, pace = self._term, self._pace
        while True:
            now = time.monotonic()
            self._watched |= {job: _Watch(now + self._delays[0], 0, ended) for job, ended in term.hinted.items()}
            term.hinted.clear()
            if term.stirred:
                term.stirred = False
                pace.hurry()
            soonest = min(self._watched.values()).at if self._watched and not self._site.outage else _NEVER
            until_hinted = max(soonest - now, pace.until_hinted())
            if pace.until_listing() <= 0:
                await self._list_all()
            elif until_hinted <= 0:
                await self._look_at_hinted()
            elif until_hinted < 0.02 or len(self._watched) > _FEW:  # Further hints can wait that long.
                await asyncio.sleep(min(until_hinted, 0.05))
            elif await term.reconciler.wait(min(pace.until_listing(), until_hinted)):
                pace.wake()

    async def _list_all(self) -> None:
        term, site = self._term, self._site
        # Jobs are read before the queue: one that was submitted after the listing would seem lost.
        handed_over = await term.db.read(work.handed_over, site.name)
        jobs = [job for job in handed_over if job.native_id or job.tag not in term.in_flight]
        strays = await term.db.peek(work.get_strays, site.name)
        accounts = {job.account for job in jobs} | {stray.account for stray in strays}
        began, used = time.time(), term.table_use
        try:
            observations = await site.adapter.list_jobs(sorted(accounts))
            listing = await listing_of(site, observations, jobs)
        except GatewayError as error:
            await self._note_outage(error)
            return
        took = time.time() - began
        site.listing.put(observations, began)
        updates, cases = await self._compare(jobs, listing, began)
        term.table_use += listing.ours - used
        await term.apply(updates)
        cases, vanished = await self._mark_missing(cases)
        if jobs:
            await term.write(update_drms, site.name, {"confirmed_at": began})
        site.confirmed_at = began
        await term.report_outage(None)
        await self._settle(cases)
        busy = await clear_strays(term, self._endings, strays, listing)
        await self._aftermath.review([job for job in jobs if job.state in EXECUTING and listing.find(job)])

        moved = any("state" in changes for _, changes in updates)
        term.executing = moved or any(job.state in EXECUTING for job in jobs)
        changed = busy or moved or vanished or any(not job.missing for job, _ in cases)
        live = bool(handed_over or strays or term.crowded or term.table_use > listing.ours)
        term.crowded = False
        self._pace.listed(took, changed, live, term.executing or bool(cases))

    async def _mark_missing(self, cases: Sequence[Case]) -> tuple[list[Case], bool]:
        """Keep the time at which they were last seen, before the site's time moves on."""
        absent = [job for job, seen in cases if not (seen or job.missing) and job.phase == Phase.SUBMITTED]
        marks = {
            (job.id, job.tag): {"missing": True, "confirmed_at": self._site.confirmation_of(job)} for job in absent
        }
        await self._term.amend(
            [job.id for job in absent], lambda job: marks.get((job.id, job.tag)) if job.phase else None
        )
        return [(job._replace(**marks.get((job.id, job.tag), {})), seen) for job, seen in cases], bool(absent)

    async def _look_at_hinted(self) -> None:
        began, db = time.monotonic(), self._term.db
        watched, self._watched = self._watched, {}
        found = await (db.peek if len(watched) < _FEW else db.read)(get_jobs, watched)
        live = [job for job in found if job.drms == self._site.name and job.phase in AT_SCHEDULER]
        answered = set()
        if jobs := [job for job in live if job.phase == Phase.SUBMITTED]:
            now = time.time()
            try:
                observations = await self._site.adapter.look_up([verdicts.reference(job) for job in jobs])
                listing = await listing_of(self._site, observations, jobs)
            except GatewayError as error:
                await self._note_outage(error)
                return
            updates, cases = await self._compare(jobs, listing, now)
            applied, _ = await asyncio.gather(self._term.apply(updates), self._settle(cases))
            answered = {job.id for job, changes in updates if "state" in changes} & set(applied)
            self._term.executing = True
            self._pace.hinted(time.monotonic() - began)
        for job in live:
            _, looks, until_ended = watched[job.id]
            if (until_ended or job.id not in answered) and looks + 1 < len(self._delays):
                self._watched[job.id] = _Watch(time.monotonic() + self._delays[looks + 1], looks + 1, until_ended)

    async def _note_outage(self, error: GatewayError) -> None:
        """No job changes."""
        self._pace.failed()
        await self._term.report_outage(error.detail)

    async def _compare(self, jobs: Sequence[JobRow], listing: Listing, now: float) -> _Comparison:
        def compare() -> _Comparison:
            found = _Comparison([], [])
            for job in jobs:
                seen = listing.find(job)
                if seen is None or seen.state in ENDED:
                    found.cases.append((job, seen))
                elif changes := verdicts.progress(job, seen, now):
                    found.updates.append((job, changes))
            return found

        return compare() if len(jobs) < _FEW else await asyncio.to_thread(compare)

    async def _settle(self, cases: Sequence[Case]) -> None:
        """Each account apart, so that one hung home folder delays nobody else."""
        by_root = defaultdict(list)
        for job, seen in cases:
            by_root[job.account, job.work_root].append((job, seen))
        self._settling = {root: task for root, task in self._settling.items() if not task.done()}
        started = {
            root: self._term.tasks.spawn(self._endings.settle(own))
            for root, own in by_root.items()
            if root not in self._settling
        }
        self._settling |= started
        if started:
            await asyncio.wait(started.values(), timeout=_PATIENCE_FOR_RECORDS)
