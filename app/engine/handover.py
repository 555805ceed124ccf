"""Gives a group to the scheduler, so that a crash at any moment neither loses nor doubles it."""

import json
import sys
import time
from collections.abc import Sequence

from cachetools import TTLCache

from app.engine import lifecycle
from app.engine.grouping import Group
from app.engine.term import Term
from app.store import arrays, changes, work
from app.store.jobs import get_jobs
from app.store.rows import JobRow
from app.store.sql import Tx, Values
from app.store.tables import Phase
from schemas.errors import DeniedByDrms, DrmCommunication, GatewayError, InvalidArgument, TooLarge, TryLater
from schemas.states import HELD, SubState

_REST_AFTER_REFUSAL = 3
_BEFORE_SCHEDULER = (Phase.WAITING, Phase.STAGE_IN, Phase.READY)


class _Overtaken(Exception):
    """A job was held or terminated while its group was being built."""


class Handover:
    def __init__(self, term: Term) -> None:
        self._term = term
        self._resting: TTLCache[tuple[int, str], bool] = TTLCache(100_000, ttl=_REST_AFTER_REFUSAL)
        self._largest: TTLCache[int, int] = TTLCache(100_000, ttl=3600)

    def largest_group(self, lane: int) -> int:
        """A limit on a user's queued jobs refuses a larger group for ever, so each refusal halves the size."""
        return self._largest.get(lane, sys.maxsize)

    def resting_queues(self, lane: int) -> list[str]:
        """Those for which the scheduler has just told this lane to try later."""
        return [queue for resting, queue in self._resting if resting == lane]

    async def mark(self, groups: Sequence[Group], limit: int | None) -> list[Group]:
        """Commit the tags first: a crash during the submit then leaves rows that say what to look for."""
        now = time.time()
        updates = [
            (
                job,
                {
                    "phase": Phase.SUBMITTING,
                    "tag": submission.tag,
                    "task": task,
                    "part_limit": limit,
                    "handed_at": now,
                },
            )
            for submission, jobs in groups
            for task, job in enumerate(jobs, 1)
        ]

        def mark_all(tx: Tx) -> None:
            if len(changes.amend(tx, *changes.if_unchanged(updates))) < len(updates):
                raise _Overtaken

        self._term.in_flight |= {submission.tag: len(jobs) for submission, jobs in groups}
        try:
            await self._term.write(mark_all)
        except Exception as error:
            for submission, _ in groups:
                del self._term.in_flight[submission.tag]
            if isinstance(error, _Overtaken):
                return []
            self._term.reconciler.ring()  # The commit may have gone through all the same.
            raise
        return [Group(submission._replace(max_parallel=limit), jobs) for submission, jobs in groups]

    async def submit(self, group: Group) -> None:
        term, (submission, jobs) = self._term, group
        try:
            if not submission.script.size:
                raise TooLarge("The job's script is too large for the scheduler. Upload large texts as files.")
            if term.site.outage or not term.leads():
                raise TryLater(term.site.outage or "The gateway is changing its leader.")
            native_ids = await term.site.adapter.submit(submission)
        except DrmCommunication as error:  # It may have arrived: the reconciler will look for the tag.
            doubt = lifecycle.because(SubState.DRMS_UNAVAILABLE, error.detail) | {"unannounced": None}
            await self._settle(group, lambda job: doubt)
            term.stirred = True
            await term.report_outage(error.detail)
        except TryLater as error:
            self._resting.update(((job.lane, job.queue_name or ""), True) for job in jobs)
            if not term.site.outage:
                self._largest[jobs[0].lane] = max(len(jobs) // 2, 1)
            cause, words = SubState.DRMS_UNAVAILABLE if term.site.outage else SubState.POLICY, error.detail
            await self._settle(group, lambda job: lifecycle.taken_back(job, cause, words) | {"unannounced": None})
        except GatewayError as error:
            await self.reject(jobs, error, submission.tag)
        else:
            term.table_use += len(jobs)
            if len(jobs) == self._largest.get(jobs[0].lane):
                self._largest[jobs[0].lane] *= 2
            await self._settle(group, _acknowledgement(native_ids, submission.request.queue))
            term.stirred |= not submission.hold and not term.site.adapter.traits.free_queries
        finally:
            del term.in_flight[submission.tag]
            term.reconciler.ring()

    async def _settle(self, group: Group, decide: changes.Decision) -> None:
        tag = group.submission.tag
        await self._term.write(
            changes.amend,
            [job.id for job in group.jobs],
            lambda job: decide(job) if job.tag == tag and job.phase == Phase.SUBMITTING else None,
        )

    async def reject(self, jobs: Sequence[JobRow], error: GatewayError, tag: str | None = None) -> None:
        """Fail refused jobs. An array of which the scheduler has nothing yet is refused whole."""
        first = jobs[0]
        ids = [job.id for job in jobs]
        silent = not first.array_id or await self._term.db.read(_is_unheard_of, first.array_id, tag)
        if first.array_id and silent:
            ids += await self._term.db.read(work.ids_in_lane, first.drms, _BEFORE_SCHEDULER, first.lane)
        refusal = storable(error)

        def decide(job: JobRow) -> Values | None:
            if job.phase not in _BEFORE_SCHEDULER and (job.phase, job.tag) != (Phase.SUBMITTING, tag):
                return None
            unheard = {"unannounced": True, "refusal": refusal} if job.unannounced and silent else {}
            return lifecycle.failed(job, SubState.REJECTED, error.detail) | {"tag": None} | unheard

        await self._term.amend(ids, decide)


def _is_unheard_of(tx: Tx, array_id: int, tag: str | None) -> bool:
    """Whether its request has had no answer, and the scheduler nothing but the group with this tag."""
    first = get_jobs(tx, arrays.member_ids(tx, array_id, most=1))
    return all(job.unannounced for job in first) and not arrays.ever_handed_over(tx, array_id, tag)


def refusal_of(job: JobRow) -> GatewayError | None:
    """The error for a job that was refused before anybody had heard of it."""
    return stored_error(job) if job.unannounced and job.sub_state == SubState.REJECTED else None


def storable(error: GatewayError) -> str:
    return json.dumps([type(error).__name__, error.detail])


def stored_error(job: JobRow) -> GatewayError:
    kind, detail = json.loads(job.refusal or "")
    return {"DeniedByDrms": DeniedByDrms, "TooLarge": TooLarge}.get(kind, InvalidArgument)(detail)


def _acknowledgement(native_ids: Sequence[str], queue: str | None) -> changes.Decision:
    common = {"phase": Phase.SUBMITTED, "confirmed_at": time.time(), "unannounced": None}
    reasons = {held: lifecycle.because(SubState.USER_HOLD if held else None) for held in (True, False)}

    def decide(job: JobRow) -> Values:
        assert job.task
        changes = {**common, "native_id": native_ids[job.task - 1], "queue_name": queue}
        if job.action:  # Asked for meanwhile. Naming it wakes the controller.
            changes["action"] = job.action
        return changes if job.stop_cause else changes | reasons[job.state in HELD]

    return decide
