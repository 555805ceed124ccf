"""The event log."""

from typing import NamedTuple

from sqlalchemy import func, select

from app.store.changes import events
from app.store.gateway import get_counter, set_counter
from app.store.sql import Tx, Values
from app.store.tables import Event

_PRUNED = "events_pruned"


class EventPage(NamedTuple):
    events: list[Event]
    position: int
    """Where to go on from. It also passes the events that did not match."""
    pruned: int
    """The events up to this id are gone."""


def last_pruned_id(tx: Tx) -> int:
    return get_counter(tx, _PRUNED)


def last_event_id(tx: Tx) -> int:
    return tx.value(select(func.max(events.c.id))) or last_pruned_id(tx)


def events_after(tx: Tx, owner: str, position: int, equal: Values, most: int) -> EventPage:
    """A user's events, of those whose columns have the given values."""
    last = last_event_id(tx)
    tests = (events.c[name] == value for name, value in equal.items())
    query = events.select().where(events.c.owner == owner, events.c.id > position, events.c.id <= last, *tests)
    found = tx.all(Event, query.order_by(events.c.id).limit(most))
    return EventPage(found, found[-1].id if len(found) == most else max(last, position), last_pruned_id(tx))


def prune_events(tx: Tx, before: float, most: int) -> int:
    oldest = select(events.c.id, events.c.time).order_by(events.c.id).limit(most).subquery()
    last = tx.value(select(func.max(oldest.c.id)).where(oldest.c.time < before))
    if last is None:
        return 0
    set_counter(tx, _PRUNED, last)
    return tx.run(events.delete().where(events.c.id <= last))
