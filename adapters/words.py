"""Job ids on their way to and from a scheduler's commands."""

import re
from collections.abc import Sequence
from typing import TypeVar

from schemas.errors import DrmCommunication

Word = TypeVar("Word")


def parts(words: Sequence[Word], size: int = 200) -> list[Sequence[Word]]:
    """Each is short enough for one command."""
    return [words[at : at + size] for at in range(0, len(words), size)]


def submitted_ids(output: str, number: re.Pattern[str], separator: str, size: int) -> list[str]:
    """The native ids of a job, or of an array's tasks. Sites print banners, so only one number may match."""
    found = set(number.findall(output))
    if len(found) != 1:
        raise DrmCommunication(f"The scheduler gave no single job id: {output[-200:]!r}")
    job = found.pop()
    return [f"{job}{separator}{task}" for task in range(1, size + 1)] if size > 1 else [job]
