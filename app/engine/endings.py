"""Finds out what became of jobs that have ended at the scheduler, or are not there."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from cachetools import TTLCache

from adapters.accounts import find_account
from adapters.contract import Observation
from adapters.launch.records import Record, read_records
from adapters.words import parts
from app.engine import lifecycle, verdicts
from app.engine.listing import Listing, listing_of
from app.engine.term import JOBS_PER_WRITE, Term
from app.ids import Kind
from app.store import changes, work
from app.store.rows import JobRow, job_folder
from app.store.sql import Tx, Values
from app.store.tables import Phase
from schemas.errors import GatewayError, TryLater
from schemas.states import ENDED, NOT_STARTED, SubState

Case = tuple[JobRow, Observation | None]
Update = tuple[JobRow, Values]

# A submit that timed out may still be in the scheduler's socket.
_UNCONFIRMED_GRACE = 2
_PRINT_PRESENT = 'while read -r job folder; do [ ! -d "$folder" ] || echo "$job"; done'


class Endings:
    def __init__(self, term: Term) -> None:
        self._term = term
        self._site = term.site
        self._doubts: TTLCache[tuple[int, str | None, float | None], float] = TTLCache(
            1_000_000, ttl=10 * term.site.settings.record_grace + 600
        )

    async def settle(self, cases: Sequence[Case]) -> None:
        """The jobs of one account and work root. One that stays in doubt is looked at again later."""
        jobs = [job for job, _ in cases]
        try:  # A parked job would run after all, should an administrator clear its error before we remove it.
            records = await self._records(
                jobs, [job for job, seen in cases if job.stop_cause or (seen and seen.parked)]
            )
        except TryLater:  # A work root that cannot be written must not keep the scheduler's verdicts waiting.
            records = await self._records(jobs, [job for job, seen in cases if job.stop_cause and not seen])
        cases = await self._recalled(cases, records)
        unrun = [job for job, seen in cases if not seen and job.id not in records and job.state in NOT_STARTED]
        lost = await self._lost(unrun)
        # Only with the claim in hand can we say that a cancelled job never ran.
        if cancelled := [job for job in unrun if job.id not in lost and job.phase == Phase.SUBMITTED]:
            self._term.require_lead()  # A deposed leader's executor lacks the jobs of its successor.
            records |= await self._records(cancelled, revoke=cancelled)
        traceless = await self._traceless(cases, records)

        now = time.time()
        updates: list[Update] = []
        abandoning: list[Update] = []
        for at, (job, seen) in enumerate(cases, 1):
            if at % JOBS_PER_WRITE == 0:  # A whole array may end at once.
                await asyncio.sleep(0)
            record = verdicts.of_last_attempt(job, seen, records.get(job.id, Record()))
            if job.id in lost:
                abandoning.append((job, lifecycle.taken_back(job, SubState.SUBMITTING)))
            elif adoption := _adoption(job, record):
                (abandoning if adoption["tag"] != job.tag else updates).append((job, adoption))
                self._term.hint(job.id)
            elif seen and seen.state not in ENDED:
                updates.append((job, verdicts.progress(job, seen, now)))
            elif job.id in traceless:
                if self._doubted_for(job) >= self._site.settings.record_grace:
                    updates.append((job, verdicts.conclusion(job, seen, record, verdicts.NO_TRACE, now)))
            elif seen or job.id in records or job.phase == Phase.SUBMITTED:
                outcome = verdicts.outcome_of(job, seen, record, patient=True)
                if not outcome and self._doubted_for(job) >= self._site.settings.record_grace:
                    outcome = verdicts.outcome_of(job, seen, record, patient=False)
                if outcome:
                    lingers = seen.parked if seen else record.revoked
                    ending = verdicts.conclusion(job, seen, record, outcome, now)
                    (abandoning if lingers else updates).append((job, ending))
        await self._term.apply(updates)
        await self._abandon(abandoning)

    async def adopt_claimants(self, jobs: Sequence[JobRow]) -> None:
        """For jobs of which an abandoned copy has started."""
        records = await self._records(jobs, revoke=[])
        adoptions = [(job, _adoption(job, records[job.id])) for job in jobs if job.id in records]
        if found := [(job, adoption) for job, adoption in adoptions if adoption and adoption["tag"] != job.tag]:
            await self._abandon(found)
            for job, _ in found:
                self._term.hint(job.id)

    async def end_overlooked(self, jobs: Sequence[JobRow], restarted_at: float) -> None:
        """For jobs that the scheduler calls running, although it may have lost the news of their end in a crash."""
        records, now = await self._records(jobs, revoke=[]), time.time()
        updates = []
        for job in jobs:
            record = verdicts.of_last_attempt(job, None, records.get(job.id, Record()))
            if adoption := _adoption(job, record):
                updates.append((job, adoption))
            elif record.exit and record.exit.finished_at < restarted_at + verdicts.CLOCK_SKEW:
                outcome = verdicts.outcome_of(job, None, record, patient=False)
                updates += [(job, verdicts.conclusion(job, None, record, outcome, now))] if outcome else []
        await self._abandon(updates)

    async def _abandon(self, updates: Sequence[Update]) -> None:
        for part in parts(updates, JOBS_PER_WRITE):
            await self._term.write(_abandon, part)

    async def _records(self, jobs: Sequence[JobRow], revoke: Sequence[JobRow]) -> dict[int, Record]:
        names = [Kind.JOB.spell(job.id) for job in jobs]
        revoked = {Kind.JOB.spell(job.id) for job in revoke}
        found = await read_records(self._site.files, find_account(jobs[0].account), jobs[0].work_root, names, revoked)
        return {Kind.JOB.read(name): record for name, record in found.items()}

    async def _recalled(self, cases: Sequence[Case], records: dict[int, Record]) -> list[Case]:
        def is_clear(record: Record | None) -> bool:
            natural = record and record.exit and not record.exit.stopped and not record.exit.signal
            return bool(record and record.revoked) or (bool(natural) and not self._site.adapter.traits.always_recall)

        gone = [job for job, seen in cases if not seen and job.native_id and not is_clear(records.get(job.id))]
        listing = Listing([], self._site.instance)
        with suppress(GatewayError):  # Accounting is a second opinion, and may be away on its own.
            remembered = await self._site.adapter.recall([verdicts.reference(job) for job in gone]) if gone else []
            listing = await listing_of(self._site, remembered, (job for job in gone if job.id not in records))
        return [(job, seen or listing.find(job)) for job, seen in cases]

    async def _traceless(self, cases: Sequence[Case], records: dict[int, Record]) -> set[int]:
        """Those that the scheduler says ran to their end, but that left neither a record nor their folder.

        After a crash, Slurm can credit a job that it never launched with the end of another that had its id.
        """
        unproven = [job for job, seen in cases if job.id not in records and verdicts.ran_to_its_end(seen)]
        if not unproven:
            return set()
        folders = "".join(f"{job.id} {job_folder(job)}\n" for job in unproven).encode()
        account = find_account(unproven[0].account)
        result = await self._site.files.run(["/bin/sh", "-c", _PRINT_PRESENT], account, input=folders)
        return {job.id for job in unproven} - set(map(int, result.text.split()))

    async def _lost(self, unrun: Sequence[JobRow]) -> set[int]:
        """Of the jobs with neither tag nor claim, those that never arrived or that a restart has wiped out."""
        lost = {
            job.id for job in unrun if job.phase == Phase.SUBMITTING and self._doubted_for(job) > _UNCONFIRMED_GRACE
        }
        if acknowledged := [job for job in unrun if job.phase == Phase.SUBMITTED]:
            started_at = (await self._site.adapter.describe()).started_at or 0
            lost |= {job.id for job in acknowledged if started_at > self._last_seen(job)}
        return lost

    def _last_seen(self, job: JobRow) -> float:
        """An acknowledgement may have been stored long after it was given, and after listings that left it out."""
        return self._site.confirmation_of(job) if job.native_state else job.handed_at or 0

    def _doubted_for(self, job: JobRow) -> float:
        """Since its last sign of life, so that an earlier doubt does not use up the grace."""
        now = time.monotonic()
        return now - self._doubts.setdefault((job.id, job.tag, job.confirmed_at), now)


def _adoption(job: JobRow, record: Record) -> Values | None:
    """Whichever copy holds the claim is the job."""
    claim = record.claim
    if not claim or (claim.tag, claim.native_id) == (job.tag, job.native_id):
        return None
    followed = {"phase": Phase.SUBMITTED, "unannounced": None, "missing": None, "native_state": None}
    return claim._asdict() | followed | ({} if job.stop_cause else lifecycle.because(None))


def _abandon(tx: Tx, updates: Sequence[Update]) -> None:
    """Change jobs, and remember the submissions that they had, in case the scheduler has those."""
    changed = set(changes.amend(tx, *changes.if_unchanged((job, new | {"twinned": True}) for job, new in updates)))
    work.add_strays(tx, [job for job, _ in updates if job.id in changed and job.tag])
