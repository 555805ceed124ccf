"""What the scheduler's word and the job's record mean for a job. Pure functions."""

from functools import lru_cache

from adapters.contract import JobRef, Observation
from adapters.launch.records import CLAIM_LOST, Exit, Record
from app.engine.lifecycle import Outcome, because, leaving_scheduler, next_due, signal_name
from app.ids import Kind
from app.store.jobs import encode_pairs
from app.store.rows import JobRow
from app.store.sql import Values
from app.store.tables import Phase
from schemas.states import ENDED, EXECUTING, NOT_STARTED, JobState, SubState

CLOCK_SKEW = 2
_TERM_OR_KILL = (143, 137)
_AGAIN = {JobState.QUEUED: JobState.REQUEUED, JobState.QUEUED_HELD: JobState.REQUEUED_HELD}
NO_TRACE = Outcome(
    JobState.UNDETERMINED,
    SubState.OUTCOME_UNKNOWN,
    "The scheduler says that the job has ended, but neither its record nor its folder shows that it ever ran.",
)
_FROM_OUTSIDE = "The job was cancelled outside the gateway."


def reference(job: JobRow) -> JobRef:
    return JobRef(Kind.JOB.spell(job.id), job.account, job.native_id or "", job.native_state)


@lru_cache(4096)
def _machines(machines: tuple[tuple[str, int | None], ...]) -> str:
    slots: dict[str, int | None] = {}
    for host, count in machines:
        slots[host] = count and count + (slots.get(host) or 0)
    return encode_pairs(slots)


def _facts(job: JobRow, seen: Observation) -> Values:
    facts: Values = {"native_state": seen.native_state, "queue_name": seen.queue or job.queue_name}
    if seen.machines:
        facts |= {"machines": _machines(seen.machines), "slots": seen.slots}
    if seen.restarts > (job.restarts or 0):
        facts["restarts"] = seen.restarts
    return facts


def progress(job: JobRow, seen: Observation, now: float) -> Values:
    """The changes for a job that the scheduler still has. Mostly there are none."""
    wanted = _facts(job, seen) | {"phase": Phase.SUBMITTED, "native_id": seen.native_id, "missing": None}
    state = seen.state or job.state
    restarted = "restarts" in wanted
    if job.state not in NOT_STARTED or restarted:
        state = _AGAIN.get(state, state)
    if not job.stop_cause:
        wanted |= because(seen.sub_state, seen.annotation)
    if job.running_since and (restarted or state not in EXECUTING):
        spent = max(min(now, seen.started_at or now) - job.running_since, 0)
        wanted |= {"running_since": None, "wallclock_time": (job.wallclock_time or 0) + spent}
    if state not in NOT_STARTED:
        started_at = min(max(seen.started_at or now, job.submission_time), now)
        wanted["dispatch_time"] = job.dispatch_time or started_at
        if state in EXECUTING and (restarted or not job.running_since):
            wanted["running_since"] = started_at
    wanted["state"] = state
    changes = {name: value for name, value in wanted.items() if getattr(job, name) != value}
    if not changes:
        return changes
    changes |= {"confirmed_at": now, "unannounced": None, "due_at": next_due(job._replace(**changes))}
    return changes | {"annotation": wanted.get("annotation", job.annotation)}


def of_last_attempt(job: JobRow, seen: Observation | None, record: Record) -> Record:
    """A record that is late may still end with the attempt that a requeue stopped."""
    ending, started_at = record.exit, (seen and seen.started_at) or job.running_since
    if job.rerunnable and ending and ending.stopped and ending.finished_at + CLOCK_SKEW < (started_at or 0):
        return record._replace(exit=None)
    return record


def ran_to_its_end(seen: Observation | None) -> bool:
    """Whether the scheduler says that the job's script got past the claim, and ended by itself."""
    if not seen or seen.state not in ENDED:
        return False
    return seen.sub_state in (None, SubState.EXIT_STATUS) and seen.exit_status != CLAIM_LOST


def outcome_of(job: JobRow, seen: Observation | None, record: Record, patient: bool) -> Outcome | None:
    """How a job ended that the scheduler calls ended, or has forgotten. None if it is too early to say."""
    ending = record.exit
    verdict = seen.sub_state if seen and seen.sub_state != SubState.EXIT_STATUS else None
    # A shell passes on the death of its child, and the launch script may have ended before its own signal came.
    passed_on = ending and ending.status in _TERM_OR_KILL and (job.stop_cause or verdict)
    natural = ending and not ending.stopped and not ending.signal and not passed_on
    status, signal = _numbers(seen, ending)
    if record.limit:
        return Outcome(JobState.FAILED, record.limit, None, status, signal)
    if verdict in (SubState.NODE_FAILURE, SubState.PREEMPTED) and job.rerunnable and patient and not job.stop_cause:
        return None  # The scheduler may yet put it back.
    if ending and natural and verdict != SubState.MEMORY_LIMIT:
        return _own_outcome(ending)
    by_signal = verdict in (None, SubState.TERMINATED, SubState.SIGNAL)
    completed = seen and seen.state == JobState.DONE
    if job.stop_cause and by_signal and (verdict or ending or record.revoked or not (job.action or completed)):
        return Outcome(JobState.FAILED, job.stop_cause, None, status, signal)
    if seen and verdict:
        words = seen.annotation or (_FROM_OUTSIDE if verdict == SubState.TERMINATED else None)
        return (
            _killed(signal)
            if verdict == SubState.SIGNAL and signal
            else Outcome(JobState.FAILED, verdict, words, status, signal)
        )
    if ending:
        return _own_outcome(ending) if seen or not ending.stopped else _cut_short(status, signal)
    if completed:  # The script exits with 0 only if the program did.
        return Outcome(JobState.DONE, exit_status=0)
    if record.revoked and not job.dispatch_time:
        return Outcome(JobState.FAILED, SubState.TERMINATED, _FROM_OUTSIDE)
    return None if patient else _without_record(job, seen, record)


def _numbers(seen: Observation | None, ending: Exit | None) -> tuple[int | None, int | None]:
    if ending:
        return (None, ending.signal) if ending.signal else (None if ending.launch_error else ending.status, None)
    return (seen.exit_status, seen.signal) if seen else (None, None)


def _killed(signal: int) -> Outcome:
    return Outcome(JobState.FAILED, SubState.SIGNAL, f"The job was killed by {signal_name(signal)}.", None, signal)


def _exited(status: int) -> Outcome:
    if status == 0:
        return Outcome(JobState.DONE, exit_status=0)
    return Outcome(JobState.FAILED, SubState.EXIT_STATUS, f"The program exited with status {status}.", status)


def _own_outcome(ending: Exit) -> Outcome:
    if ending.launch_error:
        status = ending.status if ending.status in (126, 127) else None
        return Outcome(JobState.FAILED, SubState.LAUNCH_FAILED, ending.launch_error, status)
    return _killed(ending.signal) if ending.signal else _exited(ending.status)


def _cut_short(status: int | None, signal: int | None) -> Outcome:
    words = "The job was told to stop from outside the gateway, and the scheduler no longer says why."
    return Outcome(JobState.FAILED, SubState.TERMINATED, words, status, signal)


def _without_record(job: JobRow, seen: Observation | None, record: Record) -> Outcome:
    if seen and seen.exit_status == CLAIM_LOST and not record.claim:
        words = f"The job could not write to {job.work_root} on its machine. Ask the site whether that is shared."
        return Outcome(JobState.FAILED, SubState.LAUNCH_FAILED, words)
    if seen and seen.exit_status and seen.exit_status != CLAIM_LOST:
        return _exited(seen.exit_status)
    if seen and seen.sub_state == SubState.EXIT_STATUS and seen.annotation:
        return Outcome(JobState.FAILED, SubState.EXIT_STATUS, seen.annotation)
    words = "The job started, but the scheduler cannot say how it ended, and it left no exit record."
    return Outcome(JobState.UNDETERMINED, SubState.OUTCOME_UNKNOWN, words)


def conclusion(job: JobRow, seen: Observation | None, record: Record, outcome: Outcome, now: float) -> Values:
    """All the changes for a job that has ended at the scheduler."""
    changes: Values = {"native_state": None, "confirmed_at": now, "running_since": None}
    if record.host and not job.machines:
        changes |= {"machines": _machines(((record.host, record.slots),)), "slots": record.slots}
    changes["queue_name"] = job.queue_name or record.queue
    if seen:
        changes |= {"native_id": seen.native_id, **_facts(job._replace(**changes), seen)}
    timed = record.exit or seen
    finished_at = min(max((timed and timed.finished_at) or now, job.running_since or job.submission_time), now)
    started_at = (timed and timed.started_at) or job.running_since
    # The record of a requeued job that never started again is that of an attempt which is already counted.
    counted = job.state in _AGAIN.values() and not (started_at and finished_at > (job.confirmed_at or 0))
    if not record.revoked and not counted and (started_at or record.claim):
        started_at = min(started_at or finished_at, finished_at)
        changes["dispatch_time"] = job.dispatch_time or max(started_at, job.submission_time)
        changes["wallclock_time"] = (job.wallclock_time or 0) + finished_at - started_at
    if record.exit:
        changes["cpu_time"] = record.exit.cpu_time
    if record.revoked:
        changes["twinned"] = True
    changes["finish_time"] = finished_at
    return changes | leaving_scheduler(job._replace(**changes), outcome)
