"""Lists jobs with one query. What that leaves out takes another, which is made only when it is due."""

import time
from collections.abc import Collection, Sequence
from contextlib import suppress

from cachetools import FIFOCache

from adapters.contract import JobRef, Observation
from adapters.gridengine import jobs
from adapters.gridengine.client import Client
from adapters.words import parts
from schemas.errors import GatewayError
from schemas.states import HELD, SubState

_HOLDS_LAST = 30
_HOUR = 3600
_MONTH = 30 * 24 * _HOUR


class Listing:
    def __init__(self, client: Client, instance: str) -> None:
        self._client = client
        self._instance = instance
        self.system_holds: set[str] = set()
        """The native ids of the jobs that their owners cannot release."""
        self._holds_known: set[str] = set()
        self._holds_asked_at = 0.0
        self._oldest_starts: FIFOCache[float, float] = FIFOCache(10)
        self._oldest_starts[0] = time.time() - _MONTH  # For the jobs that ended while the gateway was down.

    async def everything(self) -> list[Observation]:
        listed = await self._qstat("prs", ["*"])
        starts = (job.started_at for job in listed if job.tag and job.started_at)
        self._oldest_starts.setdefault(time.time() // 60, min(starts, default=time.time()))
        return await self._explained(listed, stale=time.monotonic() - self._holds_asked_at > _HOLDS_LAST)

    async def only(self, refs: Sequence[JobRef]) -> list[Observation]:
        ids = {ref.native_id for ref in refs}
        listed = [job for job in await self._qstat("prs", {ref.account for ref in refs}) if job.native_id in ids]
        # A job that its owner has renamed is known by its time of submission, which running jobs do not show.
        if renamed := {number_of(job) for job in listed if not (job.tag or job.submitted_at)}:
            submitted = (await self._details(renamed)).submitted
            listed = [job._replace(submitted_at=submitted.get(number_of(job), job.submitted_at)) for job in listed]
        return await self._explained(listed, stale=True)

    def horizon(self) -> int:
        """A time before which none of the jobs that have ended lately can have started."""
        return int(min(self._oldest_starts.values())) - _HOUR

    async def _qstat(self, states: str, accounts: Collection[str]) -> list[Observation]:
        argv = ["qstat", "-xml", "-f", "-ne", "-r", "-s", states, "-u", ",".join(sorted(accounts))]
        return await self._client.read(argv, lambda text: jobs.parse_queue(text, self._instance, time.time()))

    async def _details(self, numbers: Collection[str]) -> jobs.Details:
        details = jobs.Details({}, {})
        for part in parts(sorted(numbers)):
            found = await self._client.read(["qstat", "-xml", "-j", ",".join(part)], jobs.parse_details)
            details.submitted.update(found.submitted)
            details.errors.update(found.errors)
        return details

    async def _explained(self, listed: list[Observation], stale: bool) -> list[Observation]:
        """Say whose each hold is, and what each error was."""
        held = {job.native_id for job in listed if job.tag and job.state in HELD}
        if held and (stale or not held <= self._holds_known):
            self.system_holds = {job.native_id for job in await self._qstat("hsho", ["*"])}
            self._holds_known, self._holds_asked_at = held, time.monotonic()
        errors = {}
        with suppress(GatewayError):  # The details of one job must not hold up the news of all.
            errors = (await self._details({number_of(job) for job in listed if job.tag and job.parked})).errors

        def explain(job: Observation) -> Observation:
            if job.parked:
                return job._replace(annotation=errors.get((number_of(job), job.task), job.annotation))
            if job.state in HELD and job.native_id in self.system_holds:
                return job._replace(sub_state=SubState.SYSTEM_HOLD, annotation="The site's operators hold the job.")
            return job

        return list(map(explain, listed)) if errors or self.system_holds else listed


def number_of(job: Observation | JobRef) -> str:
    return job.native_id.partition(".")[0]
