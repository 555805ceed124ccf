"""A path, and the account that may touch it."""

from contextlib import AbstractAsyncContextManager
from typing import NamedTuple

from adapters.accounts import Account
from adapters.runner import Result, Runner, Stream
from schemas.errors import DeniedByDrms, GatewayError, InvalidArgument, InvalidState, NotFound, TooLarge, TryLater

PART = ".batchgate-*.part"
"""A file that is still being written."""

# The tools speak English, since the runner sets no locale.
_CAUSES: dict[str, type[GatewayError]] = {
    "Permission denied": DeniedByDrms,
    "Operation not permitted": DeniedByDrms,
    "Read-only file system": DeniedByDrms,
    "No such file or directory": NotFound,
    "Too many levels of symbolic links": InvalidArgument,
    "File name too long": InvalidArgument,
    "Not a directory": InvalidState,
    "Is a directory": InvalidState,
    "File exists": InvalidState,
    "Directory not empty": InvalidState,
    "No space left on device": TooLarge,
    "Disk quota exceeded": TooLarge,
    "File too large": TooLarge,
}
_REMEDIES = {
    DeniedByDrms: "Your account lacks the right.",
    TooLarge: "Free some space.",
    TryLater: "Try again, or tell the site.",
}


def complaint(result: Result) -> tuple[type[GatewayError], str]:
    cause = next((cause for cause in _CAUSES if result.words.endswith(cause)), None)
    return (_CAUSES[cause], cause) if cause else (TryLater, result.words)


class Place(NamedTuple):
    runner: Runner
    account: Account
    path: str
    """Absolute. Bytes that are not UTF-8 are surrogates, as in `os.fsdecode`."""

    def shell(self, script: str, *arguments: str) -> AbstractAsyncContextManager[Stream]:
        """The script gets the path as $1."""
        return self.runner.stream(["/bin/sh", "-c", script, "sh", self.path, *arguments], self.account)

    def failure(self, verb: str, result: Result) -> GatewayError:
        """The error for what a script complained of."""
        kind, cause = complaint(result)
        if kind is InvalidState and verb != "write":  # Nothing can be below a file.
            kind = NotFound
        return kind(f"Cannot {verb} {self.path}: {cause}. {_REMEDIES.get(kind, 'Check the path.')}")
