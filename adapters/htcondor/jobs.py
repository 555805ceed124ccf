"""Reads what condor_q and condor_history say of jobs."""

from typing import NamedTuple

from adapters.contract import Observation
from adapters.htcondor.ads import Ad, number, parse_ads, text
from schemas.states import ENDED, JobState, SubState

# Our own attributes of a job.
TAG = "BatchgateTag"
ONCE = "BatchgateOnce"
START_TIME = "BatchgateStartTime"

ATTRIBUTES = (
    "ClusterId,ProcId,Owner,JobStatus,JobBatchName,RequestCpus,QDate,JobCurrentStartDate,EnteredCurrentStatus,"
    "RemoteHost,LastRemoteHost,NumJobStarts,NumShadowStarts,NumJobReconnects,HoldReasonCode,HoldReasonSubCode,"
    f"HoldReason,RemoveReason,ExitBySignal,ExitCode,ExitSignal,{TAG},{ONCE},{START_TIME}"
)

IDLE, RUNNING, REMOVED, COMPLETED, HELD, TRANSFERRING, SUSPENDED = range(1, 8)
_NAMES = dict(enumerate(("Idle", "Running", "Removed", "Completed", "Held", "TransferringOutput", "Suspended"), 1))
_EXECUTING = {RUNNING: JobState.RUNNING, TRANSFERRING: JobState.RUNNING, SUSPENDED: JobState.SUSPENDED}

_BY_REQUEST, _AT_SUBMISSION, _OUT_OF_RESOURCES, _OF_DISK = 1, 15, 34, 104
# The values of HoldReasonCode that stand for a failure, which a release would not mend.
_FAILURES = {
    **dict.fromkeys((6, 7, 8, 9, 10, 14, 23), SubState.LAUNCH_FAILED),
    _OUT_OF_RESOURCES: SubState.MEMORY_LIMIT,
    46: SubState.WALLCLOCK_LIMIT,
    47: SubState.WALLCLOCK_LIMIT,
}


class _Verdict(NamedTuple):
    state: JobState | None
    sub_state: SubState | None = None
    annotation: str | None = None
    exit_status: int | None = None
    signal: int | None = None


_USER_HOLD = _Verdict(JobState.QUEUED_HELD, SubState.USER_HOLD)
_EVICTED = _Verdict(JobState.FAILED, SubState.PREEMPTED, "HTCondor evicted the job, which is not rerunnable.")


def parse_jobs(output: str, now: float) -> list[Observation]:
    return [_observation(ad, now) for ad in parse_ads(output) if "ClusterId" in ad and "ProcId" in ad]


def _observation(ad: Ad, now: float) -> Observation:
    status = number(ad, "JobStatus") or 0
    verdict = _verdict(ad, status, now)
    ended = verdict.state in ENDED
    slot = text(ad, "RemoteHost") or (text(ad, "LastRemoteHost") if ended else None)
    slots = number(ad, "RequestCpus") if slot else None
    return Observation(
        f"{ad['ClusterId']}.{ad['ProcId']}",
        text(ad, "Owner") or "",
        text(ad, TAG),
        (number(ad, "ProcId") or 0) + 1,
        verdict.state,
        _NAMES.get(status) or f"JobStatus {status}",
        verdict.sub_state,
        verdict.annotation,
        name=text(ad, "JobBatchName"),
        slots=slots,
        machines=((slot.rpartition("@")[2], slots),) if slot else (),
        submitted_at=number(ad, "QDate"),
        started_at=number(ad, "JobCurrentStartDate") if slot else None,
        finished_at=number(ad, "EnteredCurrentStatus") if ended else None,
        restarts=_restarts(ad, waiting=not slot),
        exit_status=verdict.exit_status,
        signal=verdict.signal,
        parked=ended and status in (IDLE, HELD),
    )


def _verdict(ad: Ad, status: int, now: float) -> _Verdict:
    if status in _EXECUTING:
        return _Verdict(_EXECUTING[status])
    if status == COMPLETED:
        return _completion(ad)
    if status not in (IDLE, HELD, REMOVED) or "RemoteHost" in ad:  # With a host, its processes are still dying.
        return _Verdict(None)
    if status == REMOVED:  # Its ExitCode may be 0.
        reason = text(ad, "RemoveReason") or "no reason was given"
        return _Verdict(JobState.FAILED, SubState.TERMINATED, f"The job was cancelled outside the gateway: {reason}")
    spent = ONCE in ad and bool(number(ad, "NumJobStarts"))
    if status == HELD:
        return _hold(ad, spent)
    if spent:
        return _EVICTED
    early = (number(ad, START_TIME) or 0) > now
    return _Verdict(JobState.QUEUED, SubState.START_TIME if early else SubState.RESOURCES)


def _completion(ad: Ad) -> _Verdict:
    if ad.get("ExitBySignal") is True:  # ExitSignal alone may be left from an earlier attempt.
        return _Verdict(JobState.FAILED, SubState.SIGNAL, signal=number(ad, "ExitSignal"))
    code = number(ad, "ExitCode")
    if code == 0:
        return _Verdict(JobState.DONE, exit_status=0)
    return _Verdict(JobState.FAILED, SubState.EXIT_STATUS, exit_status=code)


def _hold(ad: Ad, spent: bool) -> _Verdict:
    """HTCondor holds jobs that other schedulers would fail, and kills a running job in order to hold it."""
    code, reason = number(ad, "HoldReasonCode") or 0, text(ad, "HoldReason") or "no reason was given"
    of_disk = code == _OUT_OF_RESOURCES and number(ad, "HoldReasonSubCode") == _OF_DISK
    if code in _FAILURES and not of_disk:
        return _Verdict(JobState.FAILED, _FAILURES[code], f"HTCondor stopped the job: {reason}")
    if spent:
        words = f"HTCondor stopped the job to hold it, and it is not rerunnable: {reason}"
        return _Verdict(JobState.FAILED, SubState.TERMINATED if code == _BY_REQUEST else SubState.PREEMPTED, words)
    holder = reason.rpartition("(by user ")[2].removesuffix(")").partition("@")[0]
    if code == _AT_SUBMISSION or (code == _BY_REQUEST and holder == ad.get("Owner")):
        return _USER_HOLD
    return _Verdict(JobState.QUEUED_HELD, SubState.SYSTEM_HOLD, f"HTCondor holds the job: {reason}")


def _restarts(ad: Ad, waiting: bool) -> int:
    """NumJobStarts counts the current attempt minutes late, and a shadow also starts to reconnect."""
    starts = number(ad, "NumJobStarts") or 0
    if not starts or ONCE in ad:
        return 0
    earlier_shadows = (number(ad, "NumShadowStarts") or 0) - (number(ad, "NumJobReconnects") or 0) - 1
    return starts if waiting else max(min(starts, earlier_shadows), 0)
