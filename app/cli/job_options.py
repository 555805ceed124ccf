"""The options that describe a job. Each beats the attribute of the same meaning in a file."""

import os
from typing import Any

import click
from click import option

from app.cli import completion
from app.cli.documents import Jsdl
from app.cli.failures import Json
from app.cli.options import COUNT, INSTANT, PAIRS, SIZE, SPAN, parse_pair, stacked
from app.cli.places import is_array
from app.cli.quantities import parse_range

_CONDITIONS = ("started", "succeeded", "failed", "ended")
_LIMITS = ("WALLCLOCK_TIME", "CPU_TIME")
_DICTIONARIES = ("jobEnvironment", "labels", "nativeOptions")
_ONLY_JSDL = ("ignore", "together")
_JSDL_PARAMETERS = {
    "WALLCLOCK_TIME": "wallclockTime",
    **{name: name for name in ("queueName", "accountingId", "jobCategory", "submitAsHold", "reservationId")},
    **{name: name for name in ("maxParallel", *_ONLY_JSDL)},
}


def _parse_variable(text: str) -> tuple[str, str]:
    if "=" in text:
        return parse_pair(text)
    if text not in os.environ:
        raise ValueError(f"{text} is not set here. Give {text}=VALUE.")
    return text, os.environ[text]


def _parse_dependency(text: str) -> Json:
    name, _, condition = text.partition(":")
    if (condition := condition.lower() or "succeeded") not in _CONDITIONS:
        raise ValueError(f"The condition must be one of {', '.join(_CONDITIONS)}.")
    return {"jobArrayId" if is_array(name) else "jobId": name, "condition": condition}


# Each is stored under its attribute's name.
need_options = stacked(
    option("--slots", "-n", "minSlots", **COUNT, help="How many slots, which usually are cores."),
    option("--memory", "--mem", "-m", "minPhysMemory", **SIZE, help="Memory on each host, such as 4G."),
    option("--category", "jobCategory", metavar="NAME", help="One of the site's categories, for GPUs or MPI."),
    option("--machine", "candidateMachines", metavar="HOST", multiple=True, help="Use only these hosts."),
    option("--requires", "requirements", metavar="CEL", help="What each host must meet."),
)
job_options = stacked(
    option("--name", "-J", "jobName", metavar="TEXT", help="The job's name."),
    option("--queue", "-q", "queueName", metavar="NAME", shell_complete=completion.queue_names, help="The queue."),
    option("--time", "-t", "WALLCLOCK_TIME", **SPAN, help="The limit on its run time, such as 90m or 1:30:00."),
    option("--cpu-time", "CPU_TIME", **SPAN, help="The limit on its CPU time."),
    need_options,
    option("--nodes", "-N", "nodes", **COUNT, help="How many hosts to spread the slots over."),
    option("--exclusive", "exclusive", flag_value=True, default=None, help="Take whole hosts."),
    option(
        "--env",
        "-e",
        "jobEnvironment",
        type=_parse_variable,
        metavar="NAME[=VALUE]",
        multiple=True,
        help="A variable. Without a value, it gets the one that it has here.",
    ),
    option("--label", "-l", "labels", **PAIRS, help="A note that `jobs` can filter by."),
    option("--chdir", "workingDirectory", metavar="PATH", help="Run in this folder, instead of the job's own."),
    option("--stdin", "inputPath", metavar="PATH", help="The file that it reads, such as one of its inputs."),
    option("--account", "-A", "accountingId", metavar="NAME", help="The project to charge."),
    option("--reservation", "reservationId", metavar="ID", help="Run in this reservation."),
    option("--priority", "priority", **COUNT, help="Higher runs sooner among your jobs."),
    option("--begin", "startTime", **INSTANT, help="Do not start before this, such as 18:00 or +2h."),
    option("--deadline", "deadlineTime", **INSTANT, help="End the job at this time."),
    option(
        "--after",
        "dependencies",
        type=_parse_dependency,
        metavar="ID[:CONDITION]",
        multiple=True,
        help="Wait until that job or array has succeeded, or else: started, failed, ended.",
    ),
    option("--hold", "submitAsHold", flag_value=True, default=None, help="Do not start before `release`."),
    option("--rerunnable", "rerunnable", flag_value=True, default=None, help="The scheduler may start it again."),
    option("--native", "nativeOptions", **PAIRS, help="A scheduler option that the site allows."),
    option("--array", "-a", "array", type=parse_range, metavar="RANGE", help="A job for each index: 1-100, 1-99:2%10."),
    option("--max-parallel", "maxParallel", **COUNT, help="The most members of an array that run at once."),
    option("--ignore", "ignore", metavar="NAME", multiple=True, help="Waive a problem of a JSDL file."),
    option("--together/--apart", "together", default=None, help="Several JSDL definitions are one job, or an array."),
)


def given(options: Json) -> Json:
    return {name: value for name, value in options.items() if value not in (None, ())}


def jsdl_parameters(options: Json) -> Json:
    if others := [name for name in options if name not in _JSDL_PARAMETERS]:
        raise click.UsageError(f"{_flag_of(others[0])} does not go with JSDL. Say it in the document.")
    return {_JSDL_PARAMETERS[name]: value for name, value in options.items()}


def templates_of(request: Json) -> list[Json]:
    """Those in a template or an array request. What has the wrong shape is left for the gateway to refuse."""
    found = request.get("jobTemplates", [request.get("jobTemplate", request)])
    return [template for template in found if isinstance(template, dict)] if isinstance(found, list) else []


def is_array_request(document: Json | Jsdl) -> bool:
    return isinstance(document, dict) and ("jobTemplate" in document or "jobTemplates" in document)


def with_options(request: Json, options: Json) -> Json:
    attributes = dict(options)
    if others := [name for name in _ONLY_JSDL if name in attributes]:
        raise click.UsageError(f"{_flag_of(others[0])} is only for JSDL files.")
    if indices := attributes.pop("array", None):
        request = (request if is_array_request(request) else {"jobTemplate": request}) | {"step": None} | indices
    if "maxParallel" in attributes:
        if not is_array_request(request):
            raise click.UsageError("--max-parallel is only for arrays. Add --array.")
        request["maxParallel"] = attributes.pop("maxParallel")
    for template in templates_of(request):
        for name, value in attributes.items():
            if name in _LIMITS:
                extend(template, "resourceLimits", {name: value})
            elif name in _DICTIONARIES:
                extend(template, name, dict(value))
            elif name == "dependencies":
                extend(template, name, list(value))
            else:
                template[name] = value
    return given(request)


def extend(template: Json, name: str, more: Json | list[Any]) -> None:
    present = template.get(name, type(more)())
    if isinstance(present, dict) and isinstance(more, dict):
        template[name] = present | more
    elif isinstance(present, list) and isinstance(more, list):
        template[name] = present + more


def _flag_of(name: str) -> str:
    return next(option.opts[0] for option in click.get_current_context().command.params if option.name == name)
