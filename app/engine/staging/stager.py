"""Runs the errands of all jobs that are in a staging phase, so that no lane or account holds up another."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

from adapters.accounts import find_account
from adapters.runner import Runner
from adapters.tasks import persevere
from app.config.settings import Settings
from app.engine.lanes import serve_lanes
from app.engine.staging.errand import Errand
from app.engine.staging.plan import Step, Verb
from app.engine.staging.steps import Circumstances, Mover
from app.engine.term import Term
from app.files.place import Place
from app.outbound import open_client
from app.store import arrays, jobs, work
from app.store.changes import Decision
from app.store.rows import JobRow
from app.store.sql import Tx
from app.store.tables import Phase
from schemas.errors import GatewayError
from schemas.template import JobTemplate

_ERRANDS_PER_LANE = 500
_LOCAL_TURNS, _REMOTE_TURNS = 4, 8
"""Steps at once in a lane. They are counted apart, so that a slow server does not hold up copies."""
_LANES_PER_ACCOUNT = 4
_GATHER = 1
"""Seconds for which members that are staged in wait for others, to share a native array."""

Running = dict[int, tuple[Errand, asyncio.Task[Decision]]]


async def run_staging(settings: Settings, term: Term) -> None:
    async with await asyncio.to_thread(open_client, settings.outbound) as client:
        stager = Stager(term, Mover(client, settings.limits.upload_bytes), settings.staging.retry_seconds)
        phases = (Phase.STAGE_IN, Phase.STAGE_OUT)
        await asyncio.gather(*(serve_lanes(term, phase, partial(stager.drain, phase)) for phase in phases))


class Stager:
    def __init__(self, term: Term, mover: Mover, retry_seconds: float) -> None:
        self._term = term
        self._mover = mover
        self._retry_seconds = retry_seconds
        self._runner = Runner(timeout=term.site.files.timeout)
        """Its own, so that a user's open downloads do not count against that user's jobs."""
        self._turns: WeakValueDictionary[tuple[int | str, bool], asyncio.Semaphore] = WeakValueDictionary()

    async def drain(self, phase: Phase, lane: int) -> None:
        term = self._term
        array = await term.db.peek(arrays.get_array, lane)
        if array and array.building_at is not None:
            return
        gather = _GATHER if array and phase == Phase.STAGE_IN else 0
        running: Running = {}
        with term.hub.listen(lane) as bell:
            try:
                while True:
                    began = time.monotonic()
                    await self._conclude(running)
                    new, gone = await term.db.read(_survey, term.site.name, phase, lane, set(running))
                    self._dismiss([running.pop(job_id) for job_id in gone])
                    for job, template in new:
                        errand = Errand(job, template, self._retry_seconds, partial(self._attempt, job), self._annotate)
                        running[job.id] = errand, asyncio.create_task(persevere(errand.run))
                        running[job.id][1].add_done_callback(lambda _: bell.ring())
                    if not running:
                        return
                    rest = max(gather, 3 * (time.monotonic() - began))
                    await asyncio.wait([task for _, task in running.values()], timeout=min(rest, _GATHER))
                    await bell.wait(10)
            finally:
                for _, task in running.values():
                    task.cancel()

    async def _conclude(self, running: Running) -> None:
        decisions = {job_id: task.result() for job_id, (_, task) in running.items() if task.done()}
        await self._term.amend(list(decisions), lambda job: decisions[job.id](job))
        self._dismiss([running.pop(job_id) for job_id in decisions])

    def _dismiss(self, over: Sequence[tuple[Errand, asyncio.Task[Decision]]]) -> None:
        """For jobs that have left the phase. Their marks go only now, when no restart can need them."""
        for _, task in over:
            task.cancel()
        if marks := [mark for errand, _ in over for mark in errand.marks]:
            self._term.tasks.spawn(self._remove(over[0][0].job.account, marks))

    async def _remove(self, account: str, marks: Sequence[str]) -> None:
        with suppress(GatewayError):
            await self._runner.run(["xargs", "-0", "rm", "-f"], find_account(account), input="\0".join(marks).encode())

    async def _attempt(self, job: JobRow, step: Step, how: Circumstances) -> None:
        remote = step.verb in (Verb.GET, Verb.PUT)
        most = _REMOTE_TURNS if remote else _LOCAL_TURNS
        of_lane = self._turns.setdefault((job.lane, remote), asyncio.Semaphore(most))
        of_account = self._turns.setdefault((job.account, remote), asyncio.Semaphore(most * _LANES_PER_ACCOUNT))
        async with of_lane, of_account:
            while not self._term.leads():
                await asyncio.sleep(0.2)
            await self._mover.carry_out(Place(self._runner, find_account(job.account), how.mark), step, how)

    async def _annotate(self, job: JobRow, words: str) -> None:
        with suppress(GatewayError):  # Trouble with the store is not the job's fault.
            await self._term.amend([job.id], lambda now: {"annotation": words} if now.phase == job.phase else None)


def _survey(
    tx: Tx, drms: str, phase: Phase, lane: int, running: set[int]
) -> tuple[list[tuple[JobRow, JobTemplate]], set[int]]:
    """The jobs to begin with, and those of the running ones that have left the phase."""
    ids = work.ids_in_lane(tx, drms, [phase], lane, _ERRANDS_PER_LANE)
    unseen = running.difference(ids)
    gone = unseen - {job.id for job in jobs.get_jobs(tx, unseen) if job.phase == phase}
    fresh = sorted(set(ids) - running)[: _ERRANDS_PER_LANE - len(running) + len(gone)]
    texts = jobs.get_templates(tx, fresh)
    templates = {text: JobTemplate.model_validate_json(text) for text in set(texts.values())}
    found = sorted((job for job in jobs.get_jobs(tx, texts) if job.phase == phase), key=lambda job: job.id)
    return [(job, templates[texts[job.id]]) for job in found], gone
