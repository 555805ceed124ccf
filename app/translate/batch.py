"""What every kind of job document is turned into."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from schemas.arrays import ArrayRequest
from schemas.errors import Finding
from schemas.template import JobTemplate


class Member(NamedTuple):
    array_index: int
    template: JobTemplate
    sweep_values: dict[str, str] | None = None


@dataclass(frozen=True)
class Batch:
    count: int
    """Known before any member is made, so that a huge array is refused at no cost."""
    members: Callable[[], Iterator[Member]]
    """Makes the members one by one, on each call anew. May raise InvalidArgument for a faulty one."""
    is_array: bool = False
    shared: JobTemplate | None = None
    """The template of all members, if they have the same."""
    max_parallel: int | None = None
    warnings: Sequence[Finding] = ()
    problems: Sequence[Finding] = ()
    """Any of these stops a submission."""

    @classmethod
    def of_job(cls, template: JobTemplate) -> "Batch":
        return cls(1, lambda: iter([Member(1, template)]), shared=template)

    @classmethod
    def of_range(cls, request: ArrayRequest) -> "Batch":
        shared = request.job_template
        assert shared and request.begin_index and request.end_index
        indices = range(request.begin_index, request.end_index + 1, request.step or 1)
        return cls(
            len(indices),
            lambda: (Member(index, shared) for index in indices),
            is_array=True,
            shared=shared,
            max_parallel=request.max_parallel,
        )
