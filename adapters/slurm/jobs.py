"""Reads what squeue and sacct say of jobs."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from adapters.contract import Observation
from adapters.launch.records import CLAIM_LOST
from adapters.slurm.nodes import Release, expand_hosts
from schemas.errors import DrmCommunication
from schemas.states import ENDED, HELD, JobState, SubState

_QUEUE_FORMAT = (
    "ArrayJobID ArrayTaskID HetJobID UserName Comment State Reason exit_code Partition NumCPUs NodeList "
    "SubmitTime StartTime EndTime RestartCnt Name"
)
_QUEUE_FIELDS = _QUEUE_FORMAT.split()
ACCOUNTING_FIELDS = "JobID,User,State,ExitCode,Partition,NCPUS,NodeList,Submit,Start,End"

_WAITING = ("PENDING", "REQUEUED", "REQUEUE_FED", "EXPEDITING")
_HELD = ("REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT")
_RUNNING = ("RUNNING", "CONFIGURING", "COMPLETING", "RESIZING", "SIGNALING", "STAGE_OUT")
_STATES: dict[str, tuple[JobState, SubState | None]] = {
    **dict.fromkeys(_WAITING, (JobState.QUEUED, None)),
    **dict.fromkeys(_HELD, (JobState.QUEUED_HELD, SubState.SYSTEM_HOLD)),
    **dict.fromkeys(_RUNNING, (JobState.RUNNING, None)),
    "SUSPENDED": (JobState.SUSPENDED, None),
    "STOPPED": (JobState.SUSPENDED, None),
    "COMPLETED": (JobState.DONE, None),
    "FAILED": (JobState.FAILED, SubState.EXIT_STATUS),
    "CANCELLED": (JobState.FAILED, SubState.TERMINATED),
    "TIMEOUT": (JobState.FAILED, SubState.WALLCLOCK_LIMIT),
    "DEADLINE": (JobState.FAILED, SubState.DEADLINE),
    "OUT_OF_MEMORY": (JobState.FAILED, SubState.MEMORY_LIMIT),
    "NODE_FAIL": (JobState.FAILED, SubState.NODE_FAILURE),
    "BOOT_FAIL": (JobState.FAILED, SubState.NODE_FAILURE),
    "PREEMPTED": (JobState.FAILED, SubState.PREEMPTED),
}
_REASONS = {
    "None": None,
    "Resources": SubState.RESOURCES,
    "Licenses": SubState.RESOURCES,
    "ReqNodeNotAvail": SubState.RESOURCES,
    "Nodes": SubState.RESOURCES,
    "Priority": SubState.PRIORITY,
    "BeginTime": SubState.START_TIME,
    "Reservation": SubState.RESERVATION,
    "JobArrayTaskLimit": SubState.THROTTLED,
}
_INTERRUPTED = ("NODE_FAIL", "PREEMPTED", "REQUEUED", "RESIZING")
_REQUEUE_TAKES = 3600
_SHOWS_WHOLE_STATUS = (25, 11)  # Until then, sacct drops its highest bit.
_LAUNCH_FAILURE = 53  # Slurm's error number 4021, shown as if it were a signal.


def queue_format(secret: str) -> str:
    """For SQUEUE_FORMAT2. Names and comments can imitate rows, so the ends of fields and rows must be unguessable."""
    return f":|{secret},".join(_QUEUE_FIELDS) + f":/{secret}"


def _queue_rows(output: str, secret: str) -> Iterator[list[str]]:
    *rows, rest = output.split(f"/{secret}")
    if secret in rest or output.count(f"|{secret}") != len(rows) * (len(_QUEUE_FIELDS) - 1):
        raise DrmCommunication(f"The output of squeue is cut short or has other fields: {output[:80]!r}")
    return (row.split(f"|{secret}") for row in rows)


def parse_queue(output: str, secret: str) -> list[Observation]:
    jobs: dict[str, Observation] = {}
    share = {"": ""}.setdefault  # The tasks of an array have the same texts, and the listing is kept.
    for number, task, leader, user, comment, native_state, reason, code, queue, *rest in _queue_rows(output, secret):
        cpus, nodes, submitted, started, finished, restarts, name = rest
        native_id = number.rpartition("\n")[2]  # After the line break, and any banner.
        if task.isdigit():
            native_id += f"_{task}"
        elif leader.isdigit() and leader != "0":
            native_id = leader
        state, sub_state, annotation, status, signal = _interpret(native_state, reason, code)
        slots = int(cpus) if nodes and cpus.isdigit() else None
        job = Observation(
            native_id,
            share(user, user),
            None if comment == "(null)" else share(comment, comment),
            int(task) if task.isdigit() else 1,
            state,
            share(native_state, native_state),
            sub_state,
            annotation,
            share(name, name),
            share(queue, queue),
            slots,
            _machines(nodes, slots),
            _instant(submitted),
            _instant(started) if nodes else None,
            _instant(finished) if state in ENDED else None,
            int(restarts) if restarts.isdigit() else 0,
            status,
            signal,
        )
        if other := jobs.get(native_id):
            first, second = (job, other) if number.endswith(leader) else (other, job)
            job = _one_job(first, second)
        jobs[native_id] = job
    return list(jobs.values())


def _one_job(leader: Observation, component: Observation) -> Observation:
    """The components of a heterogeneous job have a row each."""
    slots = (leader.slots or 0) + (component.slots or 0)
    return leader._replace(slots=slots or None, machines=leader.machines + component.machines)


def parse_accounting(output: str, release: Release) -> list[Observation]:
    """Each attempt has a row, with a submit time of its own. The last gives the verdict, the first the time."""
    jobs: dict[str, list[Observation]] = defaultdict(list)
    rows = filter(None, (_accounting_row(line, release) for line in output.splitlines()))
    for row in sorted(rows, key=lambda row: row.submitted_at or 0):
        same_id = jobs[row.native_id]
        if same_id and _is_next_attempt(same_id[-1], row):
            earlier = same_id.pop()
            row = row._replace(submitted_at=earlier.submitted_at, restarts=earlier.restarts + 1)
        same_id.append(row)
    return [job for same_id in jobs.values() for job in same_id if job.state in ENDED]


def _is_next_attempt(earlier: Observation, row: Observation) -> bool:
    """If not, the id has been recycled."""
    pause = (row.submitted_at or 0) - (earlier.finished_at or 0)
    return earlier.native_state in _INTERRUPTED and pause < _REQUEUE_TAKES


def _accounting_row(line: str, release: Release) -> Observation | None:
    """No field holds a user's text, so the plain delimiter will do."""
    fields = line.split("|")
    if len(fields) != ACCOUNTING_FIELDS.count(",") + 1:
        return None
    job_id, user, native_state, code, queue, cpus, nodes, submitted, started, finished = fields
    native_id, _, component = job_id.partition("+")
    task = native_id.partition("_")[2] or "1"
    status, _, signal = code.partition(":")
    if component not in ("", "0") or not (task + status + signal).isdigit():
        return None
    native_state = native_state.partition(" ")[0]  # As in "CANCELLED by 1001".
    state, sub_state, annotation, exit_status, exit_signal = _interpret(native_state, "None", code)
    if sub_state == SubState.EXIT_STATUS and exit_status != CLAIM_LOST and release < _SHOWS_WHOLE_STATUS:
        annotation = f"The program exited with status {status} or {int(status) + 128}: Slurm's accounting mixes them."
        exit_status = None
    nodes = "" if nodes == "None assigned" else nodes
    slots = int(cpus) if nodes and cpus.isdigit() else None
    return Observation(
        native_id,
        user,
        None,
        int(task),
        state,
        native_state,
        sub_state,
        annotation,
        queue=queue,
        slots=slots,
        machines=_machines(nodes, slots),
        submitted_at=_instant(submitted),
        started_at=_instant(started) if nodes else None,
        finished_at=_instant(finished),
        exit_status=exit_status,
        signal=exit_signal,
    )


@lru_cache(1024)
def _interpret(
    native_state: str, reason: str, code: str
) -> tuple[JobState | None, SubState | None, str | None, int | None, int | None]:
    """State, sub-state, annotation, exit status and signal."""
    state, sub_state = _STATES.get(native_state, (None, None))
    if state == JobState.QUEUED or state in HELD:
        return *_why_waiting(state, sub_state, reason), None, None
    if state not in ENDED or (raw := _wait_status(code)) is None:
        return state, sub_state, None, None, None
    if sub_state == SubState.EXIT_STATUS and os.WTERMSIG(raw) == _LAUNCH_FAILURE:
        return state, SubState.LAUNCH_FAILED, f"Slurm could not start the job: {reason}.", None, None
    if sub_state == SubState.EXIT_STATUS and os.WIFSIGNALED(raw):
        return state, SubState.SIGNAL, None, None, os.WTERMSIG(raw)
    ended_by_itself = sub_state in (None, SubState.EXIT_STATUS)
    return state, sub_state, None, os.WEXITSTATUS(raw) if ended_by_itself else None, None


def _wait_status(code: str) -> int | None:
    """From `STATUS:SIGNAL`, or from the number itself, which is what the squeue of older releases prints."""
    if not (found := re.fullmatch(r"([0-9]+)(?::([0-9]+))?", code)):
        return None
    return int(code) & 0xFFFF if found[2] is None else int(found[2]) & 127 or (int(found[1]) & 255) << 8


def _why_waiting(
    state: JobState, sub_state: SubState | None, reason: str
) -> tuple[JobState, SubState | None, str | None]:
    if reason == "JobHeldUser":
        return JobState.QUEUED_HELD, SubState.USER_HOLD, None
    if state in HELD or "held" in reason.lower() or reason == "JobHoldMaxRequeue":
        return JobState.QUEUED_HELD, SubState.SYSTEM_HOLD, f"Slurm holds the job: {reason}."
    sub_state = _REASONS.get(reason.replace(",", " ").partition(" ")[0], SubState.POLICY)
    return state, sub_state, f"Slurm keeps the job waiting: {reason}." if sub_state else None


@lru_cache(4096)
def _machines(nodes: str, slots: int | None) -> tuple[tuple[str, int | None], ...]:
    hosts = expand_hosts(nodes)
    return tuple((host, slots if len(hosts) == 1 else None) for host in hosts)


def _instant(text: str) -> float | None:
    return float(text) if text.isdigit() else None
