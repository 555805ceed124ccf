"""Reads what qstat says of jobs."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from adapters.contract import Observation
from adapters.gridengine.output import Element, document, instant, seconds
from schemas.errors import DrmCommunication
from schemas.states import JobState, SubState

PARKING_STATUS = 100

_STATE = re.compile(r"[dEhqRrSsTtw]+")
_TASKS = re.compile(r"([0-9]+)(?:-([0-9]+)(?::([1-9][0-9]*))?)?")


class Details(NamedTuple):
    submitted: dict[str, float | None]
    """When each job was submitted, by its number."""
    errors: dict[tuple[str, int], str]
    """Why a job's task is in the error state."""


def split_name(name: str, instance: str) -> tuple[str, str | None, int]:
    """The name itself, our tag and the start time. It undoes `commands.job_name`."""
    own, _, rest = name.partition(".")
    tag, _, start = rest.partition(".")
    if tag.startswith(instance) and (not start or start.isdecimal()):
        return own, tag, int(start or 0)
    return name, None, 0


def parse_queue(output: str, instance: str, now: float) -> list[Observation]:
    """From `qstat -xml -f -r`, in which a parallel job has a row for each of its queue instances."""
    jobs: dict[str, Observation] = {}
    for place, element in _rows(output):
        row = {str(field.tag): field.text or "" for field in element}
        queue, _, host = place.partition("@")
        native_state = row.get("state", "")
        name, tag, start = split_name(row.get("JB_name", ""), instance)
        state, sub_state, annotation = _interpret(native_state, start > now)
        slots = int(row["slots"]) if host and row.get("slots", "").isdigit() else None
        facts = (
            state,
            native_state,
            sub_state,
            annotation,
            name,
            queue or (_requested_queues(element) if "hard_req_queue" in row else None),
            slots,
            ((host, slots),) if host else (),
            instant(row.get("JB_submission_time")),
            instant(row.get("JAT_start_time")),
        )
        for native_id, task in _ids(row):
            job = Observation(
                native_id,
                row.get("JB_owner", ""),
                tag,
                task,
                *facts,
                restarts=int("R" in native_state),  # It does not say how many.
                parked=state == JobState.FAILED,
            )
            if host and (part := jobs.get(native_id)):
                job = part._replace(slots=(part.slots or 0) + (slots or 0), machines=part.machines + job.machines)
            jobs[native_id] = job
    return list(jobs.values())


def _rows(output: str) -> Iterator[tuple[str, Element]]:
    """Each job's row, after the queue instance in which it runs."""
    listing = document(output, "job_info")
    for section in listing.iter("Queue-List", "job_info"):
        place = section.findtext("name", "") if section.tag == "Queue-List" else ""
        for row in section.iterchildren("job_list"):
            yield place, row


def _requested_queues(row: Element) -> str | None:
    names = sorted({(field.text or "").partition("@")[0] for field in row.iterchildren("hard_req_queue")})
    return ",".join(names) if all(re.fullmatch(r"[\w.-]+", name) for name in names) else None


def _ids(row: Mapping[str, str]) -> list[tuple[str, int]]:
    """The waiting tasks of an array share a row, as in `1,4-10:3`."""
    number, tasks = row.get("JB_job_number", ""), row.get("tasks")
    if not tasks and number.isdigit():
        return [(number, 1)]
    ids = []
    for span in (tasks or "").split(","):
        if not (number.isdigit() and (found := _TASKS.fullmatch(span))):
            raise DrmCommunication(f"qstat names a job in a way that we cannot read: {number!r}, {span!r}")
        first, last, step = found.groups()
        ids += [(f"{number}.{task}", task) for task in range(int(first), int(last or first) + 1, int(step or 1))]
    return ids


@lru_cache(256)
def _interpret(letters: str, too_early: bool) -> tuple[JobState | None, SubState | None, str | None]:
    if not _STATE.fullmatch(letters):
        return None, None, None
    if "E" in letters:
        return JobState.FAILED, SubState.LAUNCH_FAILED, "Grid Engine could not start the job."
    if "S" in letters or "T" in letters:
        return JobState.SUSPENDED, None, "Grid Engine has suspended the job with its queue, or for the host's load."
    if "s" in letters:
        return JobState.SUSPENDED, None, None
    if "r" in letters or "t" in letters:  # A hold does nothing to a job that runs.
        return JobState.RUNNING, None, None
    if "h" in letters:
        return JobState.QUEUED_HELD, SubState.USER_HOLD, None
    if "q" not in letters:
        return None, None, None
    if too_early:
        return JobState.QUEUED, SubState.START_TIME, "The job waits for its start time."
    return JobState.QUEUED, None, None


def parse_details(output: str) -> Details:
    """From `qstat -xml -j`."""
    submitted, errors = details = Details({}, {})
    if "<unknown_jobs" in output and "<detailed_job_info" not in output:
        return details
    for job in document(output, "detailed_job_info").iterfind("djob_info/*"):
        number = job.findtext("JB_job_number", "")
        submitted[number] = instant(job.findtext("JB_submission_time"))
        for task in job.iterfind("JB_ja_tasks/*"):
            if messages := [message.text or "" for message in task.iter("QIM_message")]:
                errors[number, int(task.findtext("JAT_task_number", "1"))] = _reason(messages[-1])
    return details


def _reason(message: str) -> str:
    if re.search(rf"exit_status of job start = {PARKING_STATUS}\b", message):
        return "The job could not write to work_root on its machine. Ask the site whether that is shared."
    words = re.sub(r"^.*?\[[0-9:]+\]: (error: )?", "", " ".join(message.split()))
    return f"Grid Engine could not start the job: {words[:1000]}."


def parse_ends(output: str, queue_limits: Mapping[str, float]) -> list[float]:
    """From `qstat -xml -f -r`: when the running jobs reach their time limits."""
    ends = set()
    for place, row in _rows(output):
        asked = seconds(row.findtext("hard_request[@name='h_rt']", "INFINITY"))
        limit = min(asked, queue_limits.get(place.partition("@")[0], float("inf")))
        if (started_at := instant(row.findtext("JAT_start_time"))) and limit < float("inf"):
            ends.add(started_at + limit)
    return sorted(ends)
