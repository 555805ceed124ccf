"""Arrays."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import func, or_, select

from app.store.jobs import arrays
from app.store.rows import jobs, sessions
from app.store.sql import Tx, Values, among
from app.store.tables import Array
from schemas.states import JobState

if TYPE_CHECKING:

    class ArrayRow(Array):
        owner: str
        account: str
        drms: str
        session_name: str | None
        work_root: str
        job_name: str | None

else:
    ArrayRow = Array

_SELECT = select(
    *(column for column in arrays.c if column.name != "template"),
    *(sessions.c[name] for name in ("owner", "account", "drms", "work_root")),
    sessions.c.name.label("session_name"),
    select(jobs.c.job_name)
    .where(jobs.c.member_of == arrays.c.id)
    .order_by(jobs.c.array_index)
    .limit(1)
    .label("job_name"),
).join_from(arrays, sessions, arrays.c.session_id == sessions.c.id)


def get_array(tx: Tx, array_id: int) -> ArrayRow | None:
    return tx.first(ArrayRow, _SELECT.where(arrays.c.id == array_id))


def list_arrays(tx: Tx, session_id: int, after: int | None, newest: bool, most: int) -> list[ArrayRow]:
    own = _SELECT.where(arrays.c.session_id == session_id, arrays.c.building_at.is_(None))
    if after:
        own = own.where(arrays.c.id < after if newest else arrays.c.id > after)
    return tx.all(ArrayRow, own.order_by(arrays.c.id.desc() if newest else arrays.c.id).limit(most))


def count_members(tx: Tx, array_id: int) -> dict[JobState, int]:
    query = select(jobs.c.state, func.count()).where(jobs.c.member_of == array_id).group_by(jobs.c.state)
    return dict(tx.rows(query))


def has_member(tx: Tx, array_id: int, states: Collection[JobState]) -> bool:
    query = select(jobs.c.id).where(jobs.c.member_of == array_id, jobs.c.state.in_(states)).limit(1)
    return tx.value(query) is not None


def all_dispatched(tx: Tx, array_id: int) -> bool:
    query = select(jobs.c.id).where(jobs.c.member_of == array_id, jobs.c.dispatch_time.is_(None)).limit(1)
    return tx.value(query) is None


def member_ids(tx: Tx, array_id: int, most: int | None = None, skip: int | None = None) -> list[int]:
    members = select(jobs.c.id).where(jobs.c.member_of == array_id).order_by(jobs.c.array_index)
    return tx.values(members.limit(most).offset(skip))


def superseded_ids(tx: Tx, array: ArrayRow) -> list[int]:
    """The members whose place a retry has taken."""
    later = (jobs.c.session_id == array.session_id, jobs.c.id > array.id)
    return tx.values(select(jobs.c.id).where(*later, jobs.c.array_id == array.id, jobs.c.member_of.is_(None)))


def supersede(tx: Tx, job_ids: Sequence[int]) -> None:
    tx.run(jobs.update().where(among(jobs.c.id, job_ids)).values(member_of=None))


def ever_handed_over(tx: Tx, array_id: int, other_than_tag: str | None = None) -> bool:
    taken = or_(jobs.c.native_id.is_not(None), jobs.c.tag != (other_than_tag or ""))
    return tx.value(select(jobs.c.id).where(jobs.c.member_of == array_id, taken).limit(1)) is not None


def insert_array(tx: Tx, values: Values) -> None:
    tx.insert(arrays, [values])


def mark_building(tx: Tx, array_id: int, at: float | None) -> bool:
    """Note progress on an array in the making, or with None its completion. False if it was given up."""
    in_the_making = (arrays.c.id == array_id, arrays.c.building_at > 0)
    return bool(tx.run(arrays.update().where(*in_the_making).values(building_at=at)))


def give_up_stalled(tx: Tx, before: float) -> list[int]:
    """The arrays whose request died while they were being stored."""
    stalled = arrays.update().where(arrays.c.building_at < before).values(building_at=0)
    return tx.values(stalled.returning(arrays.c.id))


def note_reaped_failures(tx: Tx, array_id: int, count: int) -> None:
    tx.run(arrays.update().where(arrays.c.id == array_id).values(reaped_failures=arrays.c.reaped_failures + count))


def delete_array(tx: Tx, array_id: int) -> None:
    tx.run(arrays.delete().where(arrays.c.id == array_id))
    tx.notify(array_id)
