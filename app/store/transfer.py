"""Copies a SQLite installation into an empty PostgreSQL database."""

from pathlib import Path

from sqlalchemy import Connection, Engine, MetaData, Table, func, select
from sqlalchemy.exc import DBAPIError

from app.home import SetupError
from app.store.connect import SQLITE_FILE, lock_sqlite, open_engine
from app.store.database import WRITE_LOCK
from app.store.schema import migrate

_ROWS_PER_STEP = 2000


def copy_to_postgresql(home: Path, database_url: str) -> dict[str, int]:
    """All or nothing. Returns the number of rows in each table, and raises SetupError."""
    if not (home / SQLITE_FILE).exists():
        raise SetupError(f"{home} has no {SQLITE_FILE}. Set BATCHGATE_HOME to the gateway's state folder.")
    if not lock_sqlite(home):
        raise SetupError(f"A gateway is using {home}. Stop it first; its jobs will go on.")
    source, target = open_engine(home, None), open_engine(home, database_url)
    migrate(target)
    migrate(source)
    try:
        return _copy_all(source, target)
    except DBAPIError as error:
        raise SetupError(f"Nothing was copied: {error.orig}") from None


def _copy_all(source: Engine, target: Engine) -> dict[str, int]:
    schema = MetaData()
    schema.reflect(target)
    tables = [table for table in schema.sorted_tables if table.name != "alembic_version"]
    with source.connect() as old, target.connect() as new:
        new.exec_driver_sql("SET idle_in_transaction_session_timeout = 0")
        new.exec_driver_sql(f"BEGIN; SELECT pg_advisory_xact_lock({WRITE_LOCK})")
        if used := [table.name for table in tables if new.execute(table.select().limit(1)).first()]:
            raise SetupError(f"That database is in use: it has rows in {used[0]}. Create an empty one.")
        counts = {table.name: _copy(table, old, new) for table in tables}
        _carry_over_sequences(schema, old, new)
        new.exec_driver_sql("COMMIT")
        new.exec_driver_sql("ANALYZE")
    return counts


def _copy(table: Table, old: Connection, new: Connection) -> int:
    count = 0
    for rows in old.execute(table.select()).mappings().partitions(_ROWS_PER_STEP):
        new.execute(table.insert(), list(map(dict, rows)))
        count += len(rows)
    return count


def _carry_over_sequences(schema: MetaData, old: Connection, new: Connection) -> None:
    """From SQLite's own counters, which also know of rows that are gone: an event's id must never come again."""
    for name, last in old.exec_driver_sql("SELECT name, seq FROM sqlite_sequence WHERE seq > 0"):
        (key,) = schema.tables[name].primary_key
        new.execute(select(func.setval(func.pg_get_serial_sequence(name, key.name), last)))
