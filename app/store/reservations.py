"""Advance reservations."""

import json
import time

from sqlalchemy import ColumnElement, Index, select
from sqlmodel import SQLModel

from adapters.reservations import Reserved
from app.store import hub
from app.store.rows import jobs
from app.store.sql import Tx, Values
from app.store.tables import Phase, enum_field, id_field, key_field, table_of, time_field
from schemas.reservations import ReservationState

WORK = "reservations"


class Reservation(SQLModel, table=True):
    __tablename__ = "reservations"
    __table_args__ = (Index("reservations_by_end", "drms", "ended_at"),)

    id: int = key_field()
    owner: str
    account: str
    drms: str
    session_id: int = id_field(index=True)
    name: str
    template: str
    users: str
    """A JSON list of accounts."""
    tag: str
    """Its name at the scheduler, by which it is found after a crash."""

    state: ReservationState = enum_field()
    annotation: str | None
    denied: bool | None
    """It was refused for lack of rights."""
    deleted: bool
    """Its owner no longer sees it. The row stays a while, in case the scheduler grants it late."""
    ended_at: float | None = time_field()

    native_id: str | None
    start_time: float | None = time_field()
    end_time: float | None = time_field()
    slots: int | None
    machines: str | None


reservations = table_of(Reservation)


def columns_of(granted: Reserved) -> Values:
    return {
        "native_id": granted.native_id,
        "start_time": granted.start,
        "end_time": granted.end,
        "users": json.dumps(granted.users),
        "slots": granted.slots,
        "machines": json.dumps(granted.machines),
    }


def granted_as(row: Reservation) -> Reserved | None:
    if not (row.native_id and row.start_time and row.end_time):
        return None
    machines = tuple(map(tuple, json.loads(row.machines or "[]")))
    return Reserved(row.native_id, row.tag, row.start_time, row.end_time, users_of(row), row.slots, machines)


def users_of(row: Reservation) -> tuple[str, ...]:
    return tuple(json.loads(row.users))


def get_reservation(tx: Tx, reservation_id: int) -> Reservation | None:
    return tx.first(Reservation, reservations.select().where(reservations.c.id == reservation_id))


def of_session(tx: Tx, session_id: int, after: int, most: int) -> list[Reservation]:
    shown = (reservations.c.session_id == session_id, ~reservations.c.deleted, reservations.c.id > after)
    return tx.all(Reservation, reservations.select().where(*shown).order_by(reservations.c.id).limit(most))


def live(tx: Tx, drms: str, or_ended_after: float | None = None) -> list[Reservation]:
    wanted: ColumnElement[bool] = reservations.c.ended_at.is_(None)
    if or_ended_after:
        wanted |= reservations.c.ended_at > or_ended_after
    query = reservations.select().where(reservations.c.drms == drms, wanted)
    return tx.all(Reservation, query.order_by(reservations.c.id))


def insert_reservation(tx: Tx, values: Values) -> None:
    tx.insert(reservations, [values])
    tx.notify(hub.work_of(values["drms"], WORK))


def change(tx: Tx, row: Reservation, values: Values) -> bool:
    """Unless its state has changed since it was read."""
    same = (reservations.c.id == row.id, reservations.c.state == row.state)
    changed = tx.run(reservations.update().where(*same).values(values))
    tx.notices.update(((row.id, 0), (hub.work_of(row.drms, WORK), 0)))
    return bool(changed)


def ending(state: ReservationState, annotation: str) -> Values:
    return {"state": state, "annotation": annotation, "ended_at": time.time()}


def jobs_inside(tx: Tx, reservation_id: int) -> list[int]:
    """Those that have yet to leave the scheduler."""
    return tx.values(select(jobs.c.id).where(jobs.c.reservation_id == reservation_id, jobs.c.phase != Phase.STAGE_OUT))


def prune_deleted(tx: Tx, drms: str, before: float) -> None:
    old = (reservations.c.drms == drms, reservations.c.ended_at < before, reservations.c.deleted)
    tx.run(reservations.delete().where(*old))
