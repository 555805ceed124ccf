"""The commands that read jobs and arrays."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

from app.cli import reservations, waiting
from app.cli.client import FOR_EVER, MAX_PAGE, gateway
from app.cli.control import for_each
from app.cli.failures import Exit, Failure, Json
from app.cli.options import SECONDS, id_argument, ids_argument, in_session, json_option
from app.cli.output import Columns, note, print_fields, print_json, print_list, say, spell_machines
from app.cli.places import Place, is_array, is_reservation, path_of, reservation_path
from app.cli.quantities import spell_instant, spell_span
from schemas.states import ENDED, LIVE, JobState, Until

_GROUPS = {"LIVE": LIVE, "ENDED": ENDED}


def _reason(job: Json) -> Any:
    if job.get("jobSubState") == "exit_status":
        return f"exit {job.get('exitStatus')}"
    return job.get("terminatingSignal") if job.get("jobSubState") == "signal" else job.get("jobSubState")


def _member(job: Json) -> str | None:
    return f"{job['jobArrayId']}[{job['arrayIndex']}]" if "jobArrayId" in job else None


_JOB_COLUMNS: Columns = {
    "ID": lambda job: job["jobId"],
    "STATE": lambda job: job["jobState"],
    "REASON": _reason,
    "DRMS": lambda job: job["drms"],
    "SUBMITTED": lambda job: spell_instant(job.get("submissionTime")),
    "TIME": lambda job: spell_span(job.get("wallclockTime")),
    "ARRAY": _member,
    "NAME": lambda job: job.get("jobName"),
}
_ARRAY_COLUMNS: Columns = {
    "ID": lambda array: array["jobArrayId"],
    "SUBMITTED": lambda array: spell_instant(array["submissionTime"]),
    "SIZE": lambda array: array["size"],
    "MEMBERS": waiting.spell_counts,
    "NAME": lambda array: array.get("jobName"),
}
_HISTORY_COLUMNS: Columns = {
    "TIME": lambda change: spell_instant(change["time"]),
    "STATE": lambda change: change["jobState"],
    "REASON": lambda change: change.get("annotation") or change.get("jobSubState"),
}


def _parse_states(text: str) -> list[str]:
    names = [name.strip() for name in text.upper().split(",")]
    if unknown := [name for name in names if name not in JobState.__members__ and name not in _GROUPS]:
        raise ValueError(f"{unknown[0]} is not one of {', '.join([*JobState, *_GROUPS])}.")
    return [str(state) for name in names for state in _GROUPS.get(name, [name])]


@click.command()
@click.argument("array", required=False)
@in_session
@click.option("--state", type=_parse_states, metavar="STATES", multiple=True, help="Such as failed,done or live.")
@click.option("--name", "jobName", metavar="TEXT", help="Only with this name.")
@click.option("--queue", "-q", "queueName", metavar="NAME", help="Only in this queue.")
@click.option("--label", "-l", metavar="NAME[=VALUE]", multiple=True, help="Only with this label.")
@click.option("--limit", type=click.IntRange(1, 10**9), default=50, metavar="N", help="The most to list; 50 if absent.")
@click.option("--all", "everything", is_flag=True, help="No limit.")
@click.option("--ids", "only_ids", is_flag=True, help="Print only the ids.")
@json_option
def jobs(
    place: Place,
    array: str | None,
    state: list[list[str]],
    limit: int,
    everything: bool,
    only_ids: bool,
    as_json: bool,
    **wanted: Any,
) -> None:
    """List your jobs, the newest first, or an ARRAY's members."""
    wanted["jobState"] = tuple(sorted({name for names in state for name in names}))
    most = None if everything else limit + 1
    found: Iterator[Json]
    if array is None:
        found = place.newest_jobs(most, **wanted)
    elif is_array(array):
        found = islice(gateway().items(f"{path_of(array)}/jobs", most or MAX_PAGE, **wanted), most)
    else:
        raise click.UsageError(f"{array} is no array's id. `batchgate show` takes a job's, and --session a name.")
    listed = list(found)
    shown = listed if everything else listed[:limit]
    if only_ids:
        for job in shown:
            say(job["jobId"])
    else:
        print_list(shown, _JOB_COLUMNS, as_json, "No jobs match." if any(wanted.values()) else "No jobs.")
    if len(listed) > len(shown):
        note(f"There are more than these {limit}. --all lists them.")


@click.command()
@in_session
@json_option
def arrays(place: Place, as_json: bool) -> None:
    """List a session's arrays."""
    print_list(gateway().items(f"{place.session}/arrays"), _ARRAY_COLUMNS, as_json, "No arrays.")


@click.command()
@id_argument
@click.option("--template", is_flag=True, help="Print the job's template, which `submit` takes again.")
@json_option
def show(name: str, template: bool, as_json: bool) -> None:
    """Show a job with its history, an array or a reservation."""
    if template and (is_array(name) or is_reservation(name)):
        raise click.UsageError("--template needs the id of a job.")
    path = reservation_path(name) if is_reservation(name) else path_of(name)
    resource = gateway().get(path + ("/template" if template else ""))
    if as_json or template:
        print_json(resource)
    elif is_reservation(name):
        print_fields(reservations.fields_of(resource))
    elif is_array(name):
        print_fields(_array_fields(resource))
    else:
        history = gateway().get(f"{path_of(name)}/history")["items"]
        print_fields(_job_fields(resource))
        click.echo()
        print_list(history, _HISTORY_COLUMNS, False, "No history.")


def _job_fields(job: Json) -> Json:
    return {
        "Job": job["jobId"],
        "Name": job.get("jobName"),
        "State": job["jobState"],
        "Reason": job.get("annotation") or job.get("jobSubState"),
        "Exit status": job.get("exitStatus"),
        "Signal": job.get("terminatingSignal"),
        "DRMS": job["drms"],
        "Session": job.get("sessionName"),
        "Owner": job["jobOwner"],
        "Native id": job.get("nativeId"),
        "Native state": job.get("nativeState"),
        "Queue": job.get("queueName"),
        "Slots": job.get("slots"),
        "Machines": spell_machines(job.get("allocatedMachines")),
        "Run time": spell_span(job.get("wallclockTime")),
        "CPU time": spell_span(job.get("cpuTime")),
        "Confirmed": None if job["jobState"] in ENDED else spell_instant(job.get("confirmedAt")),
        "Folder": job.get("workingDirectory"),
        "Array": _member(job),
        "Sweep": job.get("sweepValues"),
        "Labels": job.get("labels"),
        "Retry of": job.get("retryOf"),
    }


def _array_fields(array: Json) -> Json:
    return {
        "Array": array["jobArrayId"],
        "Name": array.get("jobName"),
        "Size": array["size"],
        "Members": waiting.spell_counts(array),
        "Most at once": array.get("maxParallel"),
        "DRMS": array["drms"],
        "Session": array.get("sessionName"),
        "Submitted": spell_instant(array["submissionTime"]),
        "Folder": array["directory"],
    }


@click.command()
@ids_argument
@click.option("--started", is_flag=True, help="Wait only for the start.")
@click.option("--timeout", **SECONDS, help="Give up after this, with exit code 124.")
@json_option
def wait(names: list[str], started: bool, timeout: int | None, as_json: bool) -> int:
    """Wait for jobs or arrays to end.

    The exit code is the first of their statuses that is not 0.
    """
    until = Until.STARTED if started else Until.TERMINATED
    deadline = time.monotonic() + (FOR_EVER if timeout is None else timeout)

    def wait_for_one(name: str) -> int:
        try:
            resource = waiting.wait_for(name, until, deadline - time.monotonic())
        except KeyboardInterrupt:
            raise Failure(waiting.goes_on(name), code=Exit.INTERRUPTED) from None
        print_json(resource) if as_json else say(waiting.summary(resource))
        if not waiting.has_arrived(resource, until):
            return Exit.TIMED_OUT
        return waiting.exit_code(resource) if waiting.has_arrived(resource, Until.TERMINATED) else 0

    return for_each(names, wait_for_one)
