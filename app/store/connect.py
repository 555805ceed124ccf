"""Opens the database."""

import fcntl
import os
from pathlib import Path
from typing import Any

import psutil
from sqlalchemy import URL, Engine, NullPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from app.home import SetupError

SQLITE_FILE = "batchgate.db"

_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "lustre", "gpfs", "beegfs", "ceph", "afs", "panfs", "glusterfs", "sshfs")
_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "journal_size_limit=67108864")
# Without these a dead server, or a paused replica that holds the write lock, would stop everybody.
_POSTGRESQL_OPTIONS = {"connect_timeout": "3", "tcp_user_timeout": "10000", "keepalives_idle": "10"}
# A table can grow a thousandfold before it is next analysed, and plans that suited it then would read it whole.
_BY_INDEX = ("enable_seqscan = off", "enable_bitmapscan = off")
_POSTGRESQL_SETTINGS = ("idle_in_transaction_session_timeout = 3000", "jit = off", *_BY_INDEX)


def open_engine(home: Path, database_url: str | None) -> Engine:
    """Connections are in autocommit mode: the writer says BEGIN and COMMIT itself."""
    options: dict[str, Any] = {
        "isolation_level": "AUTOCOMMIT",
        "poolclass": NullPool,
        "hide_parameters": True,
    }
    if database_url is None:
        _refuse_network_folder(home / SQLITE_FILE)
        url = URL.create("sqlite", database=str(home / SQLITE_FILE))
        engine = create_engine(url, paramstyle="named", connect_args={"timeout": 10}, **options)
        setup = [f"PRAGMA {pragma}" for pragma in _PRAGMAS]
    else:
        engine = create_engine(postgresql_url(database_url), **options)
        setup = [f"SET {setting}" for setting in _POSTGRESQL_SETTINGS]

    @event.listens_for(engine, "connect")
    def set_up(connection: Any, _: object) -> None:
        for statement in setup:
            connection.execute(statement)

    return engine


def _refuse_network_folder(database: Path) -> None:
    """SQLite's write-ahead log needs shared memory and locks that these file systems do not keep reliably."""
    path = database.resolve()
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    kind = next((kinds[folder] for folder in path.parents if folder in kinds), "")
    if kind.removeprefix("fuse.").startswith(_NETWORK_FILE_SYSTEMS):
        raise SetupError(
            f"{path.parent} is on a network file system ({kind}), where SQLite can lose data. "
            "Set BATCHGATE_HOME to a folder on a local disk, or set database_url for PostgreSQL."
        )


def lock_sqlite(home: Path) -> bool:
    """Until this process exits. False if another has the lock."""
    lock = os.open(home / "serve.lock", os.O_CREAT | os.O_WRONLY, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def postgresql_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise SetupError("database_url must be a postgresql:// URL. Leave it out for SQLite.")
    return url.set(drivername="postgresql+psycopg", query=_POSTGRESQL_OPTIONS | dict(url.query))
