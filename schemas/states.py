"""Job states, the moves between them, and the control actions."""

from collections import deque
from enum import StrEnum
from functools import cache


class JobState(StrEnum):
    """The nine states of DRMAA v2."""

    QUEUED = "QUEUED"
    QUEUED_HELD = "QUEUED_HELD"
    RUNNING = "RUNNING"
    SUSPENDED = "SUSPENDED"
    REQUEUED = "REQUEUED"
    REQUEUED_HELD = "REQUEUED_HELD"
    DONE = "DONE"
    FAILED = "FAILED"
    UNDETERMINED = "UNDETERMINED"


class SubState(StrEnum):
    """Why a job waits, what it is busy with, or why it ended."""

    SUBMITTING = "submitting"
    DRMS_UNAVAILABLE = "drms_unavailable"
    DEPENDENCY = "dependency"
    THROTTLED = "throttled"
    STAGING_IN = "staging_in"
    RESOURCES = "resources"
    PRIORITY = "priority"
    START_TIME = "start_time"
    RESERVATION = "reservation"
    POLICY = "policy"
    USER_HOLD = "user_hold"
    SYSTEM_HOLD = "system_hold"
    STAGING_OUT = "staging_out"
    TERMINATING = "terminating"
    EXIT_STATUS = "exit_status"
    SIGNAL = "signal"
    TERMINATED = "terminated"
    WALLCLOCK_LIMIT = "wallclock_limit"
    CPU_LIMIT = "cpu_limit"
    MEMORY_LIMIT = "memory_limit"
    DEADLINE = "deadline"
    RESERVATION_ENDED = "reservation_ended"
    NODE_FAILURE = "node_failure"
    PREEMPTED = "preempted"
    LAUNCH_FAILED = "launch_failed"
    REJECTED = "rejected"
    STAGE_IN_FAILED = "stage_in_failed"
    STAGE_OUT_FAILED = "stage_out_failed"
    OUTCOME_UNKNOWN = "outcome_unknown"


class Action(StrEnum):
    HOLD = "hold"
    RELEASE = "release"
    SUSPEND = "suspend"
    RESUME = "resume"
    TERMINATE = "terminate"


class Until(StrEnum):
    STARTED = "started"
    TERMINATED = "terminated"


ENDED = frozenset({JobState.DONE, JobState.FAILED, JobState.UNDETERMINED})
NOT_STARTED = frozenset({JobState.QUEUED, JobState.QUEUED_HELD})
EXECUTING = frozenset({JobState.RUNNING, JobState.SUSPENDED})
HELD = frozenset({JobState.QUEUED_HELD, JobState.REQUEUED_HELD})
LIVE = frozenset(JobState) - ENDED

AWAITED = {Until.STARTED: frozenset(JobState) - NOT_STARTED, Until.TERMINATED: ENDED}

_ABNORMAL = (JobState.FAILED, JobState.UNDETERMINED)
NEXT: dict[JobState, tuple[JobState, ...]] = {
    JobState.QUEUED: (JobState.QUEUED_HELD, JobState.RUNNING, *_ABNORMAL),
    JobState.QUEUED_HELD: (JobState.QUEUED, *_ABNORMAL),
    JobState.RUNNING: (JobState.SUSPENDED, JobState.REQUEUED, JobState.DONE, *_ABNORMAL),
    JobState.SUSPENDED: (JobState.RUNNING, *_ABNORMAL),
    JobState.REQUEUED: (JobState.REQUEUED_HELD, JobState.RUNNING, *_ABNORMAL),
    JobState.REQUEUED_HELD: (JobState.REQUEUED, *_ABNORMAL),
    JobState.DONE: (),
    JobState.FAILED: (),
    JobState.UNDETERMINED: (),
}

# For each action, the states in which it is legal and where it leads from each.
EFFECT: dict[Action, dict[JobState, JobState]] = {
    Action.HOLD: {JobState.QUEUED: JobState.QUEUED_HELD, JobState.REQUEUED: JobState.REQUEUED_HELD},
    Action.RELEASE: {JobState.QUEUED_HELD: JobState.QUEUED, JobState.REQUEUED_HELD: JobState.REQUEUED},
    Action.SUSPEND: {JobState.RUNNING: JobState.SUSPENDED},
    Action.RESUME: {JobState.SUSPENDED: JobState.RUNNING},
    Action.TERMINATE: {state: JobState.FAILED for state in JobState if state in LIVE},
}


@cache
def steps(start: JobState, goal: JobState) -> tuple[JobState, ...]:
    """The shortest legal way between two states, since polling can miss the ones in between."""
    ways: deque[tuple[JobState, ...]] = deque([(start,)])
    while ways:
        way = ways.popleft()
        if way[-1] == goal:
            return way[1:]
        ways.extend((*way, state) for state in NEXT[way[-1]] if state not in way)
    raise ValueError(f"no way leads from {start} to {goal}")
