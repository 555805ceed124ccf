"""A job as the rest of the gateway reads it: its columns, and those of its session that go with it."""

from collections import namedtuple
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from sqlalchemy import select

from app.ids import Kind
from app.store.tables import Job, JobColumns, Session, table_of

jobs = table_of(Job)
sessions = table_of(Session)

SELECT_JOBS = select(
    *(jobs.c[name] for name in JobColumns.model_fields),
    sessions.c.name.label("session_name"),
    sessions.c.account,
    sessions.c.work_root,
).join_from(jobs, sessions, jobs.c.session_id == sessions.c.id)

if TYPE_CHECKING:

    class JobRow(JobColumns):
        session_name: str | None
        account: str
        work_root: str

        @classmethod
        def _make(cls, values: Sequence[Any]) -> "JobRow": ...

        def _replace(self, **changes: Any) -> "JobRow": ...

else:
    JobRow = namedtuple("JobRow", SELECT_JOBS.selected_columns.keys())


def job_rows(rows: Iterable[Sequence[Any]]) -> list[JobRow]:
    return list(map(JobRow._make, rows))


def compact_job_rows(rows: Iterable[Sequence[Any]]) -> list[JobRow]:
    """For very many. Equal values in a column become one object, which saves two thirds of the memory."""
    columns: list[dict[Any, Any]] = [{} for _ in SELECT_JOBS.selected_columns]
    return job_rows(tuple(map(dict.setdefault, columns, row, row)) for row in rows)


def session_folder(work_root: str, session_id: int) -> str:
    return f"{work_root}/sessions/{Kind.SESSION.spell(session_id)}"


def array_folder(work_root: str, array_id: int) -> str:
    return f"{work_root}/arrays/{Kind.ARRAY.spell(array_id)}"


def own_folder(work_root: str, job_id: int, array_id: int | None, array_index: int | None) -> str:
    if array_id:
        return f"{array_folder(work_root, array_id)}/{array_index}"
    return f"{work_root}/jobs/{Kind.JOB.spell(job_id)}"


def job_folder(job: JobRow) -> str:
    return own_folder(job.work_root, job.origin_id or job.id, job.array_id, job.array_index)
