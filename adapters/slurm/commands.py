"""Builds Slurm's command lines, and reads its refusals."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from adapters.contract import Request, Submission
from adapters.runner import Result
from adapters.words import parts, submitted_ids
from schemas.errors import DeniedByDrms, DrmCommunication, GatewayError, InvalidArgument, TryLater

_TASKS_PER_WORD = 500
_SUBMITTED = re.compile(r"^(?:Submitted batch job )?([0-9]+)(?:;\S+| on cluster \S+)?\s*$", re.MULTILINE)
_UNREACHABLE = re.compile(
    r"timed out|unable to contact|zero bytes|connect|communication|unexpected message|transport|protocol|"
    r"munge|authentication|standby|configuration (file|source)|i/o error|no space left",
    re.IGNORECASE,
)
_TEMPORARY = re.compile(
    r"temporarily|MaxSubmit|submissions disabled|try again|partition not available|not yet running|in transition",
    re.IGNORECASE,
)
_DENIED = re.compile(r"not permitted|denied|invalid user|invalid account", re.IGNORECASE)


def sbatch_argv(submission: Submission, now: float) -> list[str]:
    """The script comes on standard input, and opens its own streams."""
    request = submission.request
    if request.priority > 0:
        raise InvalidArgument("Slurm lets users only lower a job's priority. Set priority to 0 or less.")
    name = re.sub(r"[\x00-\x1f\x7f]", " ", submission.name or "")[:200].strip() or "batchgate"
    common = [f"--job-name={name}", f"--comment={submission.tag}", "--chdir=/"]
    common += [
        "--output=/dev/null",
        "--error=/dev/null",
        "--requeue" if request.rerunnable else "--no-requeue",
    ]
    common += _policy_options(request, now)
    if submission.hold:
        common.append("--hold")
    if submission.script.size > 1:
        throttle = f"%{submission.max_parallel}" if submission.max_parallel else ""
        common.append(f"--array=1-{submission.script.size}{throttle}")
    first, *others = request.components or [request]
    argv = ["sbatch", "--parsable", *common, *_mail_options(request), *_resource_options(first)]
    for component in others:
        argv += [":", *common, "--exclude=", *_resource_options(component)]  # Else it inherits the last --exclude.
    return argv


def with_own_memory(request: Request, settings: Mapping[str, str]) -> Request:
    """A component inherits --mem from the one before, and nothing unsets it. So it gets the default in words."""
    each_cpu, each_node = settings.get("DefMemPerCPU", ""), settings.get("DefMemPerNode", "")
    parts, inherits = [], False
    for part in request.components:
        has_own = bool(part.memory) or "mem" in dict(part.native_options)
        if inherits and not has_own:
            size = str(int(each_cpu) * math.ceil(part.slots / (part.nodes or 1))) if each_cpu.isdigit() else each_node
            part = part._replace(native_options=(*part.native_options, ("mem", size if size.isdigit() else "0")))
        parts.append(part)
        inherits |= has_own
    return request._replace(components=tuple(parts))


def _policy_options(request: Request, now: float) -> list[str]:
    options = []
    if request.wallclock:
        options.append(f"--time={math.ceil(request.wallclock / 60)}")
    if request.start_time and request.start_time > now:
        options.append(f"--begin=now+{math.ceil(request.start_time - now) + 1}")
    if request.priority:
        options.append(f"--nice={-request.priority}")
    if request.accounting_id:
        options.append(f"--account={request.accounting_id}")
    if request.reservation:
        options.append(f"--reservation={request.reservation}")
    return options


def _mail_options(request: Request) -> list[str]:
    kinds = ["BEGIN"] * request.email_on_started + ["END", "FAIL"] * request.email_on_terminated
    if not (request.email and kinds):
        return []
    return [f"--mail-user={','.join(request.email)}", f"--mail-type={','.join(kinds)}"]


def _resource_options(request: Request) -> list[str]:
    tasks = request.slots // request.slots_per_process
    options = [f"--ntasks={tasks}"]
    if request.slots_per_process > 1:
        options.append(f"--cpus-per-task={request.slots_per_process}")
    if request.nodes:
        options.append(f"--nodes={request.nodes}")
        if tasks % request.nodes == 0:  # Slurm would otherwise fill the first node first.
            options.append(f"--ntasks-per-node={tasks // request.nodes}")
    if request.exclusive:
        options.append("--exclusive")
    if request.memory:
        options.append(f"--mem={math.ceil(request.memory / 1024)}M")
    if request.queue:
        options.append(f"--partition={request.queue}")
    if request.excluded_hosts:  # --nodelist would demand every host, and not a subset.
        options.append(f"--exclude={','.join(request.excluded_hosts)}")
    return options + [f"--{key}={value}" if value else f"--{key}" for key, value in request.native_options]


def parse_submitted(output: str, size: int) -> list[str]:
    """The native ids, as `NUMBER` or `NUMBER_TASK`."""
    return submitted_ids(output, _SUBMITTED, "_", size)


def job_words(ids: Iterable[str]) -> list[str]:
    """Name many jobs briefly. Never by an array's bare id, which would mean all its tasks."""
    words = []
    arrays = defaultdict(list)
    for native_id in ids:
        number, _, task = native_id.partition("_")
        if task:
            arrays[number].append(task)
        else:
            words.append(number)
    for number, tasks in arrays.items():
        words += [f"{number}_[{','.join(part)}]" for part in parts(tasks, _TASKS_PER_WORD)]
    return words


def failure(command: str, result: Result) -> GatewayError:
    """Only what Slurm clearly refused counts as refused: anything else may have happened."""
    words = result.words
    if _TEMPORARY.search(words):
        return TryLater(f"Slurm cannot do this now: {words}")
    if result.status not in range(1, 256) or 124 <= result.status < 160 or _UNREACHABLE.search(words):
        return DrmCommunication(f"Slurm did not answer: {words}")
    if words.startswith("sudo:") or (command == "sbatch" and not re.search("sbatch:|allocation failure:", words)):
        return DrmCommunication(f"{command} failed: {words}")
    return (DeniedByDrms if _DENIED.search(words) else InvalidArgument)(f"Slurm refused: {words}")
