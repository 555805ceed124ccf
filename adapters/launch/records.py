"""A job's record: its claim and how it ended. The owner can write it, so it is untrusted input."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from signal import NSIG
from typing import NamedTuple

from adapters.accounts import Account
from adapters.runner import Runner
from adapters.words import parts
from schemas.errors import TryLater
from schemas.states import SubState

CLAIM_LOST = 125
"""The exit status of a launch script that did not get the claim."""

_NAMES_PER_COMMAND = 4000
_LIMITS = {cause.value: cause for cause in (SubState.WALLCLOCK_LIMIT, SubState.CPU_LIMIT, SubState.DEADLINE)}
_CLAIM = re.compile(r"@claim ([A-Za-z0-9-]{1,64}) ([0-9]{1,9}) ([A-Za-z0-9][A-Za-z0-9_.+;-]{0,127})")
_START = re.compile(r"@start ([!-~]{0,255}) ([0-9]{0,6}) ([!-~]{0,255})")
_TIMES = re.compile(r"([0-9]{1,9})m([0-9]{1,2})[.,]([0-9]{1,9})s")
_EXIT = re.compile(r"@exit ([0-9]{1,3}) ([01]) ([0-9]{1,10}\.[0-9]+) ([0-9]{1,10}\.[0-9]+)")

# A name with a ! is revoked first: with the claim taken, no copy of that job can ever start.
_READ = r"""
[ -d "$0" ] || (umask 077 && mkdir -p "$0")
cd "$0" || exit
set -C
present=
for name; do
    case $name in !*)
        name=${name#!}
        [ -e "$name" ] || [ -L "$name" ] || echo @revoked >"$name" || [ -e "$name" ] || exit
    esac
    if [ -e "$name" ] || [ -L "$name" ]; then present="$present $name"; fi
done
[ -z "$present" ] || exec find $present -maxdepth 0 -printf '%p:%T@\n' \
    -type f -size -128 -size +0 -exec grep -aH '' {} +
"""


class Claim(NamedTuple):
    tag: str
    task: int
    native_id: str


class Exit(NamedTuple):
    status: int
    signal: int | None
    stopped: bool
    """The launch script was sent SIGTERM, so the program may not have ended of its own accord."""
    launch_error: str | None
    """Why the program never started."""
    cpu_time: int
    started_at: float
    finished_at: float


class Record(NamedTuple):
    revoked: bool = False
    claim: Claim | None = None
    host: str | None = None
    slots: int | None = None
    queue: str | None = None
    limit: SubState | None = None
    exit: Exit | None = None
    """Of the last attempt."""


def record_paths(work_root: str, job_id: str) -> list[str]:
    return [f"{work_root}/records/{job_id}{suffix}" for suffix in ("", ".script", ".launch")]


async def read_records(
    runner: Runner, account: Account, work_root: str, job_ids: Sequence[str], revoke: Collection[str] = ()
) -> dict[str, Record]:
    """The records that exist. The claims of `revoke` are taken first, where they are free."""
    records: dict[str, Record] = {}
    for part in parts(job_ids, _NAMES_PER_COMMAND) or [[]]:
        names = [f"!{name}" if name in revoke else name for name in part]
        result = await runner.run(["/bin/sh", "-c", _READ, f"{work_root}/records", *names], account)
        if result.status:
            raise TryLater(f"Cannot use {work_root} as {account.name}: {result.words}")
        lines = defaultdict(list)
        for line in result.text.replace("\0", "").split("\n")[:-1]:
            name, _, text = line.partition(":")
            lines[name].append(text)
        records |= {name: parse_record(float(found[0]), found[1:]) for name, found in lines.items()}
    return records


def parse_record(modified_at: float, lines: Sequence[str]) -> Record:
    if lines and lines[0] == "@revoked":
        return Record(revoked=True)
    found = _CLAIM.fullmatch(lines[0]) if lines else None
    if not found:
        return Record()
    claim = Claim(found[1], int(found[2]), found[3])
    starts = [at for at, line in enumerate(lines) if line.startswith("@start ")]
    if not starts:
        return Record(claim=claim)
    attempt = lines[starts[-1] :]
    first_end = next((line for line in attempt if line.startswith(("@limit ", "@exit "))), "")
    limit = _LIMITS.get(first_end.removeprefix("@limit "))
    start = _START.fullmatch(attempt[0])
    host, slots, queue = start.groups() if start else ("", "", "")
    ending = _parse_exit(modified_at, attempt[1:])
    return Record(False, claim, host or None, int(slots) if slots else None, queue or None, limit, ending)


def _parse_exit(modified_at: float, lines: Sequence[str]) -> Exit | None:
    said: list[str] = []
    ran = False
    cpu_time = 0.0
    for line in lines:
        if line == "@run":
            ran, said = True, []
        elif times := _TIMES.findall(line):  # The children's line comes last.
            cpu_time = sum(int(minutes) * 60 + float(f"{whole}.{part}") for minutes, whole, part in times)
        elif found := _EXIT.fullmatch(line):
            status = int(found[1])
            signal = status - 128 if said and 128 < status < 128 + NSIG else None
            error = None if ran or signal else _launch_error(said)
            started_at = modified_at - min(max(float(found[4]) - float(found[3]), 0), 10**8)
            return Exit(status, signal, found[2] == "1", error, round(cpu_time), started_at, modified_at)
        elif not line.startswith("@limit "):
            said.append(line)
    return None


def _launch_error(said: Sequence[str]) -> str:
    for line in said:
        if line.startswith("@fail "):
            return line[6:2000]
    # The shell puts the script's name and line in front, which mean nothing to the user.
    words = re.sub(r"^\S+: (line )?\d+: ", "", said[-1][:2000]) if said else "see its standard error"
    return f"The job could not be set up: {words}."
