"""The changes that move a job between the phases of its life."""

import json
import signal
import time
from typing import NamedTuple

from app.store.rows import JobRow
from app.store.sql import Values
from app.store.tables import Phase
from schemas.states import EFFECT, HELD, Action, JobState, SubState

AT_SCHEDULER = (Phase.SUBMITTING, Phase.SUBMITTED)

_WORDS = {
    SubState.SUBMITTING: "The job is on its way to the scheduler.",
    SubState.DEPENDENCY: "The job waits for the jobs that it depends on.",
    SubState.THROTTLED: "The job waits for its turn, under maxParallel or the gateway's share of the queue.",
    SubState.STAGING_IN: "Its input files are being fetched.",
    SubState.STAGING_OUT: "Its output files are being delivered.",
    SubState.RESOURCES: "The job waits for free slots.",
    SubState.START_TIME: "The job waits for its startTime.",
    SubState.RESERVATION: "The job waits for its reservation to begin.",
    SubState.USER_HOLD: "The job is held until it is released.",
    SubState.SYSTEM_HOLD: "The scheduler or its administrator holds the job.",
    SubState.TERMINATING: "The job is being terminated.",
    SubState.TERMINATED: "The job was terminated on request.",
    SubState.WALLCLOCK_LIMIT: "The job reached its wall-clock time limit, WALLCLOCK_TIME.",
    SubState.CPU_LIMIT: "The job reached its CPU time limit, CPU_TIME.",
    SubState.MEMORY_LIMIT: "The job ran out of memory. Raise minPhysMemory.",
    SubState.DEADLINE: "The job reached its deadlineTime.",
    SubState.RESERVATION_ENDED: "The job's reservation has ended.",
    SubState.NODE_FAILURE: "The job's machine failed.",
    SubState.PREEMPTED: "The scheduler ended the job in favour of another.",
    SubState.LAUNCH_FAILED: "The job could not be started on its machine.",
}


class Outcome(NamedTuple):
    state: JobState
    cause: SubState | None = None
    annotation: str | None = None
    exit_status: int | None = None
    signal: int | None = None


def because(sub_state: SubState | None, annotation: str | None = None) -> Values:
    return {"sub_state": sub_state, "annotation": annotation or (sub_state and _WORDS.get(sub_state))}


def signal_name(number: int) -> str:
    return signal.Signals(number).name if number in set(signal.Signals) else f"SIG{number}"


def entering(phase: Phase, state: JobState, throttled: bool = False) -> Values:
    """Into one of the phases before the scheduler."""
    waits = {Phase.WAITING: SubState.DEPENDENCY, Phase.STAGE_IN: SubState.STAGING_IN}
    ready = SubState.USER_HOLD if state in HELD else SubState.THROTTLED if throttled else SubState.SUBMITTING
    return {"phase": phase, **because(waits.get(phase, ready))}


def ended(job: JobRow, outcome: Outcome) -> Values:
    return {
        "state": outcome.state,
        **because(outcome.cause, outcome.annotation),
        "exit_status": outcome.exit_status,
        "terminating_signal": signal_name(outcome.signal) if outcome.signal else None,
        "finish_time": job.finish_time or time.time(),
        "phase": None,
        "action": None,
        "due_at": None,
        "outcome": None,
        "missing": None,
    }


def failed(job: JobRow, cause: SubState, annotation: str | None = None) -> Values:
    """For a job that the scheduler does not have. What was staged in may have to be deleted first."""
    has_inputs = job.stages_in and job.phase != Phase.WAITING and not job.unannounced
    return (leaving_scheduler if has_inputs else ended)(job, Outcome(JobState.FAILED, cause, annotation))


def leaving_scheduler(job: JobRow, outcome: Outcome) -> Values:
    """The job ends, or keeps its outcome for later if it has files to see to first."""
    if not job.stages_out:
        return ended(job, outcome)
    return {
        "state": JobState.RUNNING if job.dispatch_time else job.state,
        **because(SubState.STAGING_OUT),
        "phase": Phase.STAGE_OUT,
        "outcome": json.dumps(outcome),
        "action": None,
        "due_at": None,
        "missing": None,
    }


def kept_outcome(job: JobRow) -> Outcome:
    return Outcome(*json.loads(job.outcome or ""))


def stopping(job: JobRow, cause: SubState) -> Values | None:
    """End a job: at once if the scheduler cannot have it, and else through the leader."""
    if job.phase == Phase.STAGE_OUT:
        if (kept := kept_outcome(job)).state == JobState.DONE:
            kept = Outcome(JobState.FAILED, cause, "The job was ended before all its outputs were delivered.", 0)
        return ended(job, kept)
    asked: Values = {"action": Action.TERMINATE, "refusal": None, "due_at": time.time()}
    if job.phase == Phase.READY and job.twinned:  # An earlier submit may yet arrive, so the claim must be taken.
        asked["phase"] = Phase.SUBMITTING
    elif job.phase not in AT_SCHEDULER:
        return failed(job, cause) if job.phase else None
    return {**asked, "stop_cause": job.stop_cause or cause, **because(SubState.TERMINATING)}


def acting(job: JobRow, action: Action) -> Values | None:
    """Hold or release a job that is still with the gateway; pass anything else to the leader."""
    if action == Action.TERMINATE:
        return stopping(job, SubState.TERMINATED)
    if job.phase in AT_SCHEDULER:
        return {"action": action, "refusal": None, "due_at": time.time()}
    assert job.phase
    state = EFFECT[action][job.state]
    return {"state": state, **entering(job.phase, state)}


def taken_back(job: JobRow, sub_state: SubState, annotation: str | None = None) -> Values:
    """The scheduler does not have the job after all, so it is ready again, with whatever was asked meanwhile."""
    if job.stop_cause:
        return failed(job, job.stop_cause)
    state = EFFECT[job.action].get(job.state, job.state) if job.action else job.state
    forgotten = dict.fromkeys(("tag", "task", "native_id", "native_state", "missing", "action"))
    return {
        "state": state,
        "phase": Phase.READY,
        "due_at": job.deadline,
        **forgotten,
        **because(sub_state, annotation),
    }


def next_due(job: JobRow) -> float | None:
    """The launch script enforces the limits, but it cannot while it waits or is suspended."""
    if job.action or job.stop_cause:
        return job.due_at
    times = [job.deadline]
    if job.state == JobState.SUSPENDED and job.wallclock_limit and job.running_since:
        times.append(job.running_since + job.wallclock_limit)
    return min(filter(None, times), default=None)
