"""All the staging of one job in one phase, and what becomes of the job."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator

from adapters.accounts import find_account
from app.engine import lifecycle
from app.engine.lifecycle import Outcome
from app.engine.staging.plan import Kept, Step, Verb, holds, steps_after, steps_before
from app.engine.staging.steps import Circumstances, Empty, Missing, describe
from app.ids import Kind
from app.store.changes import Decision
from app.store.rows import JobRow, job_folder, session_folder
from app.store.sql import Values
from app.store.tables import Phase
from app.translate.program import places_of
from schemas.errors import GatewayError, TryLater
from schemas.states import JobState, SubState
from schemas.template import JobTemplate

_LONGEST_PAUSE = 60
_EMPTY_GRACE = 3
"""Seconds for which an empty output may be one whose bytes are still on their way."""


class Errand:
    def __init__(
        self,
        job: JobRow,
        template: JobTemplate,
        retry_seconds: float,
        attempt: Callable[[Step, Circumstances], Awaitable[None]],
        annotate: Callable[[JobRow, str], Awaitable[None]],
    ) -> None:
        self.job = job
        self.marks: list[str] = []
        """To be removed once the job has left the phase."""
        self._template = template
        self._pauses = _pauses(retry_seconds)
        self._attempt = attempt
        self._annotate = annotate
        self._empty_until = time.monotonic() + min(_EMPTY_GRACE, retry_seconds)

    async def run(self) -> Decision:
        job, folder = self.job, job_folder(self.job)
        try:
            home = find_account(job.account).home
        except GatewayError as error:
            return self._decision(error.detail)
        places = places_of(self._template, home, session_folder(job.work_root, job.session_id), folder, job.array_index)
        if job.phase == Phase.STAGE_IN:
            working = places.working if holds(folder, places.working) else ""
            return self._decision(await self._stage_in(steps_before(self._template, places), working))
        return self._decision(await self._stage_out(steps_after(self._template, places)))

    def _decision(self, trouble: str | None) -> Decision:
        def decide(job: JobRow) -> Values | None:
            if job.phase != self.job.phase:
                return None
            if job.phase == Phase.STAGE_OUT:
                return lifecycle.ended(job, _with_trouble(lifecycle.kept_outcome(job), trouble))
            if trouble:
                return lifecycle.failed(job, SubState.STAGE_IN_FAILED, trouble)
            return lifecycle.entering(Phase.READY, job.state)

        return decide

    async def _stage_in(self, steps: list[Step], working: str) -> str | None:
        """What went wrong, if anything."""
        for number, step in enumerate(steps):
            try:
                await self._persist(step, Circumstances(self._mark(number), is_input=True, folder=working))
            except GatewayError as error:
                return _words(step, error)
        return None

    async def _stage_out(self, steps: list[Step]) -> str | None:
        """A job that failed delivers what it has. One that never ran delivers nothing, since that would be stale."""
        outcome = lifecycle.kept_outcome(self.job)
        ran = self.job.dispatch_time and outcome.cause != SubState.LAUNCH_FAILED
        troubles: list[str] = []
        kept = Kept()
        for number, step in enumerate(steps):
            if step.verb is Verb.DELETE:
                if kept.is_harmed_by_deleting(step.file):
                    continue
            elif not ran:
                kept.add_undelivered(step.file)
                continue
            elif step.verb is Verb.COPY:
                kept.add(step.destination)
                kept.add(f"{step.destination}/{step.file.rpartition('/')[2]}")  # Should that be a folder.
            try:
                how = Circumstances(self._mark(number), is_input=False)
                await self._persist(step, how, is_owed=outcome.state == JobState.DONE)
            except GatewayError as error:
                troubles.append(_words(step, error))
                kept.add_undelivered(step.file)
        if not troubles:
            return None
        others = f" {len(troubles) - 1} more failed too." if troubles[1:] else ""
        return f"{troubles[0]}{others} The job's files are kept."

    async def _persist(self, step: Step, how: Circumstances, is_owed: bool = True) -> None:
        """Try again while the job has pauses left. A file that is not owed may be missing."""
        while True:
            doubts_empty = is_owed and not how.is_input and time.monotonic() < self._empty_until
            try:
                return await self._attempt(step, how._replace(needs_content=doubts_empty))
            except Empty:
                await asyncio.sleep(0.5)
            except TryLater as error:
                if isinstance(error, Missing) and not is_owed:
                    return None
                if (pause := next(self._pauses, None)) is None:
                    raise
                await self._annotate(self.job, f"{_words(step, error)} It will be tried again.")
                await asyncio.sleep(pause)

    def _mark(self, number: int) -> str:
        job = self.job
        self.marks.append(f"{job.work_root}/staging/{Kind.JOB.spell(job.id)}.{job.phase}.{number}")
        return self.marks[-1]


def _pauses(total: float) -> Iterator[float]:
    pause = min(1, total / 8)
    while total > 0:
        yield min(pause, total)
        total, pause = total - pause, min(2 * pause, _LONGEST_PAUSE)


def _words(step: Step, error: GatewayError) -> str:
    return f"Cannot {describe(step)}. {error.detail}"


def _with_trouble(outcome: Outcome, trouble: str | None) -> Outcome:
    """A job's own failure outranks that of its stage-out."""
    if not trouble:
        return outcome
    if outcome.state == JobState.DONE:
        return outcome._replace(state=JobState.FAILED, cause=SubState.STAGE_OUT_FAILED, annotation=trouble)
    own = lifecycle.because(outcome.cause, outcome.annotation)["annotation"]
    return outcome._replace(annotation=f"{own} {trouble}" if own else trouble)
