"""Builds HTCondor's submit descriptions and constraints, and reads its refusals."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable

from adapters.contract import Request, Submission
from adapters.htcondor.jobs import ONCE, START_TIME, TAG
from adapters.launch.records import CLAIM_LOST
from adapters.launch.script import Dialect
from adapters.launch.spool import script_path
from adapters.runner import Result
from schemas.errors import DeniedByDrms, DrmCommunication, GatewayError, InvalidArgument, TryLater

# $1 is TAG-TASK. A late copy of an abandoned submit may find its successor's script, and has no task there.
DIALECT = Dialect(task="${1#$_bg_tag-}", native_id="$2", placement="$3 $4 ")

# With the work root out of reach, it ends as the script itself would.
_START = f'[ -r "$0" ] || exit {CLAIM_LOST}; exec /bin/sh "$0" "$@"'
_JOB_ID = "\0"  # Stands for a macro in a text that is yet to be escaped.
_BACKSTOP = 60
_SUBMITTED = re.compile(r"^([0-9]+)\.0 - \1\.([0-9]+)\s*$", re.MULTILINE)
_FULL = re.compile(r"would exceed MAX_JOBS_(SUBMITTED|PER_OWNER)")
_UNREACHABLE = re.compile(r"CEDAR:|SECMAN:|timed out|Can't find address|Failed to (connect|fetch)", re.IGNORECASE)
_DENIED = re.compile(r"permission denied|not allowed|is disabled|Cannot allocate a cluster id", re.IGNORECASE)
# condor_submit says this both of a refusal, whose reason follows, and of an answer that never came.
_NO_REASON = re.compile(r"Failed to (commit job submission into the queue|create (cluster|proc)|queue job)\.?$")
_NO_MATCH = re.compile(r"Couldn't find/\w+ all jobs matching constraint .*")


def submit_description(submission: Submission, kill_wait: int) -> str:
    """For condor_submit's standard input. All users can read what it sets, so it only points to the script."""
    request = submission.request
    options = {key.lower(): _literal(value, "nativeOptions") or "true" for key, value in request.native_options}
    demands = _demands(request) + ([f"({options.pop('requirements')})"] if "requirements" in options else [])
    commands = _program(submission) | _resources(request) | _policy(submission, kill_wait)
    if demands:
        commands["requirements"] = " && ".join(demands)
    taken = {key.lower() for key in commands} | {"queue", "task", "job", "max_materialize", "max_idle"}
    for key in options:
        if key in taken or not re.fullmatch(r"\+?[a-z_][a-z0-9_.]*", key):
            raise InvalidArgument(f"nativeOptions cannot set {key!r} for this job on HTCondor. Leave it out.")
    lines = [f"{key} = {value}" for key, value in (options | commands).items()]
    tasks = [f"{task} {job_id}" for task, job_id in enumerate(submission.script.job_ids, 1)]
    return "\n".join([*lines, "queue task, job from (", *tasks, ")", ""])


def _program(submission: Submission) -> dict[str, str]:
    # HTCondor sends SIGTERM to the first process alone. timeout, with no limit, passes it on to the rest.
    words = ["0", "/bin/sh", "-c", _START, script_path(submission.script, _JOB_ID)]
    fixed = " ".join("'" + word.replace("'", "''").replace('"', '""') + "'" for word in words)
    fixed = "$(job)".join(_literal(part, "work_root") for part in fixed.split(_JOB_ID))
    return {
        "universe": "vanilla",
        "executable": "/usr/bin/timeout",
        "arguments": f'"{fixed} {submission.tag}-$(task) $(Cluster).$(Process) $$(Machine) {submission.request.slots}"',
        "transfer_executable": "false",
        "should_transfer_files": "NO",
        "initialdir": "/",
        "getenv": "HOME, USER, LOGNAME, SHELL, PATH",
        "batch_name": re.sub(r'[\x00-\x1f\x7f$"\'\\]', " ", submission.name or "")[:200].strip() or "batchgate",
        f"MY.{TAG}": f'"{submission.tag}"',
    }


def _resources(request: Request) -> dict[str, str]:
    commands = {"request_cpus": str(request.slots)}
    if request.memory:
        commands["request_memory"] = f"{math.ceil(request.memory / 1024)}M"
    return commands


def _demands(request: Request) -> list[str]:
    demands = [] if request.rerunnable else ["NumJobStarts == 0"]
    if request.start_time:  # deferral_time would take a slot, and show as running, while the job waits.
        demands.append(f"time() >= MY.{START_TIME}")
    if request.hosts:
        names = ", ".join(json.dumps(host, ensure_ascii=False) for host in request.hosts)
        demands.append(f"member(TARGET.Machine, {{{_literal(names, 'candidateMachines')}}})")
        demands.append("TARGET.Arch =!= undefined")  # Unless it is named, condor_submit demands its own.
    return demands


def _policy(submission: Submission, kill_wait: int) -> dict[str, str]:
    request = submission.request
    commands = {"hold": str(submission.hold).lower(), "job_max_vacate_time": str(kill_wait)}
    if not request.rerunnable:
        commands[f"MY.{ONCE}"] = "true"
    if request.start_time:
        commands[f"MY.{START_TIME}"] = str(math.ceil(request.start_time))
    if request.wallclock:
        commands["allowed_job_duration"] = str(request.wallclock + _BACKSTOP)
    if request.priority:
        commands["priority"] = str(request.priority)
    if request.accounting_id:
        commands["accounting_group"] = _literal(request.accounting_id, "accountingId")
    if request.email and request.email_on_terminated:
        commands |= {"notify_user": _literal(", ".join(request.email), "email"), "notification": "Complete"}
    return commands


def _literal(text: str, attribute: str) -> str:
    """Text that neither ends its line nor is expanded, at submission or at the match."""
    if re.search(r"[\x00-\x1f\x7f]|\$\$|\\\s*$", text):
        raise InvalidArgument(
            f"HTCondor cannot take $$, a control character or a final backslash in {attribute}. Leave that out."
        )
    return text.replace("$", "$(DOLLAR)")


def parse_submitted(output: str, size: int) -> list[str]:
    """The native ids, as `CLUSTER.PROC`. Sites print banners around them."""
    found = {cluster for cluster, last in _SUBMITTED.findall(output) if int(last) + 1 == size}
    if len(found) != 1:
        raise DrmCommunication(f"condor_submit gave no single range of job ids: {output[-200:]!r}")
    cluster = found.pop()
    return [f"{cluster}.{proc}" for proc in range(size)]


def constraint(native_ids: Iterable[str]) -> str:
    """True for just these jobs. An id may come from a record, which the owner can write."""
    procs = defaultdict(list)
    for native_id in native_ids:
        if found := re.fullmatch(r"([0-9]+)\.([0-9]+)", native_id):
            procs[found[1]].append(found[2])
    each = (f"ClusterId == {cluster} && member(ProcId, {{{','.join(own)}}})" for cluster, own in procs.items())
    return f"({' || '.join(each) or 'false'})"


def control_failure(result: Result) -> GatewayError | None:
    """It is no failure if the jobs have left the state that the command needs."""
    said = result.stderr.decode(errors="replace").strip()
    if not result.status or _NO_MATCH.fullmatch(said):
        return None
    if _DENIED.search(said):
        return DeniedByDrms(f"HTCondor refused: {result.words}")
    return DrmCommunication(f"HTCondor did not answer: {result.words}")


def submit_failure(result: Result) -> GatewayError:
    """Only what HTCondor clearly refused counts as refused: anything else may have happened."""
    words = result.words
    if _FULL.search(words):
        return TryLater(f"HTCondor cannot take the job now: {words}")
    if result.status != 1 or "ERROR" not in words or _UNREACHABLE.search(words) or _NO_REASON.search(words):
        return DrmCommunication(f"HTCondor did not answer: {words}")
    return (DeniedByDrms if _DENIED.search(words) else InvalidArgument)(f"HTCondor refused: {words}")
