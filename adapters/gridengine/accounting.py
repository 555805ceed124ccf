"""Reads what qacct says of jobs that have ended."""

import re
from collections.abc import Mapping
from signal import NSIG, SIGKILL, SIGXCPU

from adapters.contract import Observation
from adapters.gridengine.cluster import Queue
from adapters.gridengine.jobs import split_name
from adapters.gridengine.output import instant, objects, seconds
from adapters.launch.records import CLAIM_LOST
from schemas.states import JobState, SubState

# The values of `failed`, from accounting(5).
_REQUEUED = (24, 25)
_HOST_FAILED = range(17, 24)
_AFTER_THE_JOB = range(12, 17)
_LIMIT = 37
_SIGNALLED = 100

_CPU_READS_LOW = 0.8
_NO_QUEUE = Queue("")

Verdict = tuple[SubState | None, str | None]


def parse_accounting(output: str, instance: str, queues: Mapping[str, Queue]) -> list[Observation]:
    """Each attempt has a record, and the last one counts."""
    jobs: dict[tuple[str, str, str | None], Observation] = {}
    for record in objects(output, "qname"):
        failed, status = (record.get(key, "").partition(" ")[0] for key in ("failed", "exit_status"))
        if not (failed.isdigit() and status.isdigit()) or record.get("pe_taskid", "NONE") != "NONE":
            continue
        task = record.get("taskid", "")
        native_id = record.get("jobnumber", "") + (f".{task}" if task.isdigit() else "")
        key = native_id, record.get("owner", ""), record.get("jobname")  # Ids are reused.
        restarts = jobs[key].restarts + 1 if key in jobs and jobs[key].sub_state == SubState.PREEMPTED else 0
        signal = int(status) - 128 if failed != "0" and 128 < int(status) < 128 + NSIG else None
        if restarts and (failed, int(status)) == ("0", CLAIM_LOST):
            verdict: Verdict = SubState.PREEMPTED, "Grid Engine restarted the job, which is not rerunnable."
        else:
            verdict = _verdict(record, int(failed), int(status), signal, queues.get(record["qname"], _NO_QUEUE))
        name, tag, _ = split_name(record.get("jobname", ""), instance)
        slots = int(record["slots"]) if record.get("slots", "").isdigit() else None
        jobs[key] = Observation(
            native_id,
            key[1],
            tag,
            int(task) if task.isdigit() else 1,
            JobState.FAILED if verdict[0] else JobState.DONE,
            f"failed {failed}",
            *verdict,
            name=name,
            queue=record["qname"],
            slots=slots,
            # Only the first host is named, so a parallel job keeps the hosts that were seen before.
            machines=((record.get("hostname", ""), 1),) if slots == 1 else (),
            submitted_at=instant(record.get("qsub_time")),
            started_at=instant(record.get("start_time")),
            finished_at=instant(record.get("end_time")),
            restarts=restarts,
            exit_status=int(status) if verdict[0] in (None, SubState.EXIT_STATUS) else None,
            signal=signal,
        )
    return list(jobs.values())


def _verdict(record: Mapping[str, str], failed: int, status: int, signal: int | None, queue: Queue) -> Verdict:
    """`failed` outranks the exit status, which is 0 for a job that never started."""
    words = " ".join(record["failed"].split())
    if failed == 0 or failed in _AFTER_THE_JOB:
        return SubState.EXIT_STATUS if status else None, None
    if failed in _REQUEUED:
        return SubState.PREEMPTED, "Grid Engine put the job back in the queue, and it did not run again."
    if failed in _HOST_FAILED:
        return SubState.NODE_FAILURE, f"Grid Engine lost the job on its machine (failed {words})."
    if failed not in (_LIMIT, _SIGNALLED):
        return SubState.LAUNCH_FAILED, f"Grid Engine could not start the job (failed {words})."
    if failed == _LIMIT or record.get("deleted_by", "").startswith("execd@"):  # Version 9 says the second.
        return _limit(record, queue)
    if signal == SIGXCPU or (signal == SIGKILL and _used_its_cpu(record, queue)):
        return SubState.CPU_LIMIT, "Grid Engine ended the job at its limit of CPU time."
    if signal in (None, SIGKILL):  # The launch script outlives a program that is killed by itself.
        return SubState.TERMINATED, "The job was cancelled outside the gateway, or all its processes were killed."
    return SubState.SIGNAL, None


def _limit(record: Mapping[str, str], queue: Queue) -> Verdict:
    """The record does not say which of its limits a job crossed."""
    if seconds(record.get("ru_wallclock", "0")) + 1 >= min(_asked(record, "h_rt"), queue.wallclock):
        return SubState.WALLCLOCK_LIMIT, None
    if _used_its_cpu(record, queue):
        return SubState.CPU_LIMIT, "Grid Engine ended the job at its limit of CPU time."
    if record.get("arid", "").isdigit():
        return SubState.RESERVATION_ENDED, "Grid Engine ended the job with its reservation."
    # Version 9 shows only the command line, and so hides the limits that were set in another way.
    if "category" not in record and not re.search(r"[ ,]h_(vmem|rss)=", record.get("submit_cmd_line", "")):
        return SubState.TERMINATED, "Grid Engine ended the job at a limit of time or memory, and does not say which."
    return SubState.MEMORY_LIMIT, "Grid Engine ended the job at a limit that was not one of time: most likely h_vmem."


def _used_its_cpu(record: Mapping[str, str], queue: Queue) -> bool:
    return seconds(record.get("cpu", "0")) >= _CPU_READS_LOW * min(_asked(record, "h_cpu"), queue.cpu)


def _asked(record: Mapping[str, str], resource: str) -> float:
    found = re.findall(rf"[ ,]{resource}=([0-9:]+)", record.get("category") or record.get("submit_cmd_line", ""))
    return seconds(found[-1] if found else "INFINITY")
