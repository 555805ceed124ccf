"""What stops a command, and the exit codes."""

from enum import IntEnum
from typing import Any

Json = dict[str, Any]


class Exit(IntEnum):
    """The low numbers are left to jobs, whose status `run` and `wait` pass on. 65 to 77 are those of sysexits.h."""

    MEMBERS_FAILED = 1
    REFUSED = 65
    NOT_FOUND = 66
    UNAVAILABLE = 69
    LOCAL_FILE = 74
    DENIED = 77
    TIMED_OUT = 124
    NO_STATUS = 125
    INTERRUPTED = 130
    BROKEN_PIPE = 141


class Failure(Exception):
    """`repeated` means that a try got no clear answer, and so may have had effect."""

    def __init__(self, *lines: str, code: Exit = Exit.REFUSED, repeated: bool = False) -> None:
        super().__init__(*lines)
        self.lines = list(lines)
        self.code = code
        self.repeated = repeated


class Refusal(Failure):
    """The gateway's problem document."""

    def __init__(self, status: int, problem: Json, repeated: bool) -> None:
        findings = problem.get("problems")
        lines = [spell_finding(finding) for finding in findings] if findings else [problem["detail"]]
        codes = {401: Exit.DENIED, 403: Exit.DENIED, 404: Exit.NOT_FOUND, 410: Exit.NOT_FOUND, 429: Exit.UNAVAILABLE}
        code = Exit.UNAVAILABLE if status >= 500 else codes.get(status, Exit.REFUSED)
        super().__init__(*lines, code=code, repeated=repeated or status >= 500)
        self.status = status


def spell_finding(finding: Json) -> str:
    line = f"line {finding['line']}" if "line" in finding else None
    message = finding["message"].replace("ignore=", "--ignore ")
    return ": ".join(filter(None, (line, finding.get("path"), message)))
