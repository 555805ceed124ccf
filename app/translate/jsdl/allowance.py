"""What the sweeps of one document may cost, all taken together."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import CO_GENERATOR
from types import FrameType

from app.translate.jsdl.limits import MAX_BYTES, MAX_FILE_TOKENS, MAX_PARAMETERS, MAX_XPATH_SECONDS
from app.translate.jsdl.tree import Node
from schemas.errors import Finding, InvalidArgument, TooLarge

_TIMED_MODULES = ("elementpath", "app.translate.jsdl.xpath")


class _OutOfTime(BaseException):
    """Not an Exception, so that the XPath library cannot swallow it."""


class Allowance:
    def __init__(self) -> None:
        self._seconds = MAX_XPATH_SECONDS
        self._parameters = self._file_tokens = self._characters = 0

    def count_parameter(self) -> None:
        self._parameters += 1
        if self._parameters > MAX_PARAMETERS:
            raise TooLarge(f"A document may have {MAX_PARAMETERS:,} Sweeps and parameters in all. Split it.")

    def count_file_tokens(self, pairs: int) -> None:
        self._file_tokens += pairs
        if self._file_tokens > MAX_FILE_TOKENS:
            raise TooLarge(f"A document may have {MAX_FILE_TOKENS:,} pairs of TemplateFile and FileToken. Split it.")

    def count_characters(self, characters: int) -> None:
        self._characters += characters
        if self._characters > MAX_BYTES:
            raise TooLarge(f"The values for one job may have {MAX_BYTES >> 20} MiB in all. Stage them in as files.")

    @contextmanager
    def timing_xpath(self, match: Node) -> Iterator[None]:
        # A thread cannot be interrupted from outside, but its profile hook is called all the time.
        deadline = time.thread_time() + self._seconds
        next_look = time.monotonic() + self._seconds

        def look_at_clock(frame: FrameType, event: str, argument: object) -> None:
            nonlocal next_look
            if time.monotonic() > next_look and _can_stop(frame, event):
                if (left := deadline - time.thread_time()) <= 0:
                    raise _OutOfTime
                next_look = time.monotonic() + left

        profiler = sys.getprofile()
        try:
            sys.setprofile(look_at_clock)
            try:
                yield
            finally:
                sys.setprofile(profiler if callable(profiler) else None)
        except _OutOfTime:
            message = (
                f"The XPath of a document may take {MAX_XPATH_SECONDS} s of processor time. "
                "Use fewer Matches, or plain paths from the root."
            )
            raise InvalidArgument.of([Finding(message=message, path=match.path, line=match.line)]) from None
        self._seconds = deadline - time.thread_time()


def _can_stop(frame: FrameType, event: str) -> bool:
    """Python swallows an exception from a finaliser, such as a generator that closes, and drops the hook."""
    is_plain_call = event == "c_call" or (event == "call" and not frame.f_code.co_flags & CO_GENERATOR)
    return is_plain_call and frame.f_globals.get("__name__", "").startswith(_TIMED_MODULES)
