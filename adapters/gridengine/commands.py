"""Builds the command lines that submit and control jobs."""

import math
import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import Annotated

from pydantic import PositiveInt, StringConstraints

from adapters.contract import Options, Request, Submission
from adapters.words import parts, submitted_ids
from schemas.errors import InvalidArgument

Name = Annotated[str, StringConstraints(pattern=r"^[!-~]+$")]

_SUBMITTED = re.compile(r'^(?:Your job(?:-array)? )?([0-9]+)(?:\.[0-9:-]+)?(?: \(".*submitted)?\s*$', re.MULTILINE)
_WITHOUT_VALUE = ("clear", "cwd", "h", "hard", "help", "notify", "soft", "terse", "V", "verify")
_LOWEST_PRIORITY = -1023
_LAST_INSTANT = 2**32 - 1  # A later one wraps round, into the past.
_LONGEST_EXPRESSION = 2000
_HOSTS_PER_WORD = 400
# Grid Engine kills without warning, so the launch script, which sends SIGTERM first, gets a head start.
_WALLCLOCK_GRACE = 5


class GridEngineOptions(Options):
    parallel_environment: Name = "smp"
    """For jobs of more than one slot."""
    spread_environments: dict[PositiveInt, Name] = {}  # noqa: RUF012
    """For `nodes`: by slots on each host, the parallel environment that has this allocation rule."""
    memory_resource: Name = "mem_total"
    """What `minPhysMemory` asks for."""
    memory_per_slot: bool = False
    """Whether that resource is a consumable, which Grid Engine multiplies by the slots."""
    exclusive_resource: Name = "exclusive"
    """What `exclusive` asks for."""


def qsub_argv(submission: Submission, options: GridEngineOptions, queue_limits: Collection[float] = ()) -> list[str]:
    """The script comes on standard input, and opens its own streams. Defaults from sge_request are overridden."""
    request = submission.request
    argv = ["qsub", *site_options(request.native_options), "-terse", "-N", job_name(submission)]
    argv += ["-hard", "-C", "", "-b", "n", "-S", "/bin/sh", "-wd", "/"]
    argv += ["-i", "/dev/null", "-o", "/dev/null", "-e", "/dev/null", "-r", "y" if request.rerunnable else "n"]
    if submission.hold:
        argv.append("-h")
    if submission.script.size > 1:
        argv += ["-t", f"1-{submission.script.size}"]
        argv += ["-tc", str(submission.max_parallel)] if submission.max_parallel else []
    argv += _policy_options(request) + _mail_options(request) + _resource_options(request, options, queue_limits)
    return [*argv, "-w", "e"]  # A job that no queue could ever run would otherwise wait for ever.


def job_name(submission: Submission) -> str:
    """The name is all that both qstat and qacct show, so it carries the tag, and the start time if there is one."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", submission.name or "batchgate")[:64]
    name = f"{name}.{submission.tag}" if name[0].isalpha() else f"j{name}.{submission.tag}"
    start = _start(submission.request)
    return f"{name}.{start}" if start else name


def _start(request: Request) -> int | None:
    return math.ceil(request.start_time) if request.start_time and request.start_time > time.time() else None


def date_time(at: int, attribute: str) -> str:
    if at > _LAST_INSTANT:
        raise InvalidArgument(f"Grid Engine knows no time after February 2106. Give an earlier {attribute}.")
    return time.strftime("%Y%m%d%H%M.%S", time.gmtime(at))


def _plain(text: str, attribute: str) -> str:
    if found := re.search(r"""[^!-~]|[/:@\\*?,|&!()"'\[\]]""", text):
        raise InvalidArgument(f"Grid Engine does not allow {found[0]!r} in {attribute}. Leave it out.")
    return text


def _policy_options(request: Request) -> list[str]:
    if not _LOWEST_PRIORITY <= request.priority <= 0:
        raise InvalidArgument(
            f"Grid Engine lets users only lower a job's priority. Set priority to between {_LOWEST_PRIORITY} and 0."
        )
    argv = ["-p", str(request.priority)] if request.priority else []
    if start := _start(request):
        argv += ["-a", date_time(start, "startTime")]
    if request.accounting_id:
        argv += ["-A", _plain(request.accounting_id, "accountingId")]
    if request.reservation:
        argv += ["-ar", request.reservation]
    return argv


def _mail_options(request: Request) -> list[str]:
    events = "b" * request.email_on_started + "ea" * request.email_on_terminated
    return ["-M", ",".join(request.email), "-m", events] if request.email and events else []


def _resource_options(request: Request, options: GridEngineOptions, queue_limits: Collection[float]) -> list[str]:
    argv = slot_options(environment_of(request, options), request.slots, _most_slots(request))
    if wallclock := request.wallclock:
        # The grace must not cost the job a queue, or a reservation, that is just long enough.
        limits = [wallclock] if request.reservation else [limit for limit in queue_limits if limit >= wallclock]
        argv += ["-l", f"h_rt={int(min([wallclock + _WALLCLOCK_GRACE, *limits]))}"]
    if request.memory:
        shares = request.slots // (request.nodes or 1) if options.memory_per_slot else 1
        argv += ["-l", f"{options.memory_resource}={math.ceil(request.memory / shares)}K"]
    if request.exclusive:
        argv += ["-l", f"{options.exclusive_resource}=true"]
    queues = [_plain(request.queue, "queueName")] if request.queue else []
    return argv + place_options(queues, request.hosts, request.excluded_hosts)


def _most_slots(request: Request) -> int | None:
    """Any more slots would have to come in whole processes and on the same number of hosts."""
    return None if (request.nodes or 1) > 1 or request.slots_per_process > 1 else request.max_slots


def environment_of(request: Request, options: GridEngineOptions) -> str:
    nodes = request.nodes or 1
    if own := dict(request.native_options).get("pe"):
        if request.nodes:
            raise InvalidArgument(f"The parallel environment {own} decides on the hosts. Leave nodes out.")
        return own
    if nodes == 1:
        return options.parallel_environment if (_most_slots(request) or request.slots) > 1 else ""
    each, rest = divmod(request.slots, nodes)
    if rest or each % request.slots_per_process or each not in options.spread_environments:
        offered = " or ".join(map(str, sorted(options.spread_environments)))
        remedy = f"Set minSlots to nodes times {offered}." if offered else "Leave nodes out."
        raise InvalidArgument(
            f"No parallel environment here spreads {request.slots} slots over {nodes} nodes. {remedy}"
        )
    return options.spread_environments[each]


def slot_options(environment: str, slots: int, max_slots: int | None) -> list[str]:
    return ["-pe", environment, f"{slots}-{max_slots or slots}"] if environment else []


def place_options(queues: Sequence[str], hosts: Sequence[str] | None, excluded: Sequence[str] = ()) -> list[str]:
    argv = ["-q", ",".join(queues)] if queues else []
    if not hosts:
        return argv
    expression = min("|".join(hosts), f"!({'|'.join(excluded)})", key=len) if excluded else "|".join(hosts)
    if len(expression) <= _LONGEST_EXPRESSION:
        return [*argv, "-l", f"h={expression}"]
    instances = [f"{queue}@{host}" for queue in queues or ["*"] for host in hosts]
    return [word for part in parts(instances, _HOSTS_PER_WORD) for word in ("-q", ",".join(part))]


def site_options(native_options: Iterable[tuple[str, str]]) -> list[str]:
    """A value never stands where it could be taken for another option. `pe` only names the environment."""
    argv = []
    for key, value in native_options:
        if key in _WITHOUT_VALUE and value:
            raise InvalidArgument(f"The option {key} in nativeOptions takes no value. Give an empty one.")
        if key != "pe":
            argv += [f"-{key}"] if key in _WITHOUT_VALUE else [f"-{key}", value]
    return argv


def parse_submitted(output: str, size: int) -> list[str]:
    """The native ids, as `NUMBER` or `NUMBER.TASK`."""
    return submitted_ids(output, _SUBMITTED, ".", size)


def job_words(ids: Iterable[str]) -> list[str]:
    """Name many jobs briefly. Never by an array's bare id, which would mean all its tasks."""
    words = []
    arrays = defaultdict(set)
    for native_id in ids:
        # An id may come from a job's record, and these commands also take names and patterns.
        if found := re.fullmatch(r"([0-9]+)\.([0-9]+)", native_id):
            arrays[found[1]].add(int(found[2]))
        elif native_id.isdigit():
            words.append(native_id)
    for number, tasks in arrays.items():
        for _, pairs in groupby(enumerate(sorted(tasks)), key=lambda pair: pair[1] - pair[0]):
            run = [task for _, task in pairs]
            words.append(f"{number}.{run[0]}-{run[-1]}")
    return words
