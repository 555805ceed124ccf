"""Sessions and their leases."""

import time
from collections import namedtuple
from collections.abc import Iterable, Sequence
from typing import Any, cast

from sqlalchemy import bindparam as bind
from sqlalchemy import select

from app.store.jobs import arrays
from app.store.rows import jobs, sessions
from app.store.sql import Prepared, Tx, Values, among
from app.store.tables import Lease, Session, table_of

leases = table_of(Lease)

_BY_ID = Prepared(sessions.select().where(sessions.c.id == bind("id")))
_BY_NAME = Prepared(sessions.select().where(*(sessions.c[name] == bind(name) for name in ("owner", "drms", "name"))))
_SessionRow = namedtuple("_SessionRow", sessions.c.keys())  # type: ignore[misc]


def _session(rows: Sequence[Any]) -> Session | None:
    return cast(Session, _SessionRow(*rows[0])) if rows else None


def find_session(tx: Tx, owner: str, drms: str, name: str) -> Session | None:
    return _session(tx.fetch(_BY_NAME, owner=owner, drms=drms, name=name))


def get_session(tx: Tx, session_id: int) -> Session | None:
    return _session(tx.fetch(_BY_ID, id=session_id))


def is_open(tx: Tx, session_id: int) -> bool:
    session = get_session(tx, session_id)
    return session is not None and session.name is not None


def list_sessions(tx: Tx, owner: str, drms: str, after: int, most: int) -> list[Session]:
    own = (sessions.c.owner == owner, sessions.c.drms == drms, sessions.c.name.is_not(None))
    return tx.all(Session, sessions.select().where(*own, sessions.c.id > after).order_by(sessions.c.id).limit(most))


def insert_session(tx: Tx, values: Values) -> None:
    tx.insert(sessions, [values])


def unname_session(tx: Tx, session_id: int) -> None:
    tx.run(sessions.update().where(sessions.c.id == session_id).values(name=None))
    tx.run(leases.delete().where(leases.c.session_id == session_id))
    tx.notify(session_id)


def is_deserted(tx: Tx, session_id: int) -> bool:
    """Whether it is destroyed, and no job or array is left that may need its files."""
    return not is_open(tx, session_id) and not any(
        tx.value(select(table.c.id).where(table.c.session_id == session_id).limit(1)) for table in (jobs, arrays)
    )


def live_leases(tx: Tx, session_ids: Iterable[int]) -> list[Lease]:
    live = leases.select().where(among(leases.c.session_id, session_ids), leases.c.expires_at > time.time())
    return tx.all(Lease, live.order_by(leases.c.id))


def put_lease(tx: Tx, lease: Lease) -> None:
    lapsed = (leases.c.session_id == lease.session_id) & (leases.c.expires_at <= time.time())
    tx.run(leases.delete().where(lapsed | (leases.c.id == lease.id)))
    tx.insert(leases, [lease.model_dump()])


def delete_lease(tx: Tx, lease_id: int) -> None:
    tx.run(leases.delete().where(leases.c.id == lease_id))
