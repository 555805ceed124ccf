"""Copies the state of a gateway, running or not."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL

from app.auth.local import KEY_FILE
from app.config.settings import FILE_NAME, load_settings
from app.home import SetupError
from app.store.connect import SQLITE_FILE, postgresql_url

DUMP_FILE = "batchgate.dump"


def back_up(home: Path, destination: Path) -> None:
    """The destination is a new folder, closed to other accounts, that appears only once it is complete."""
    if os.path.lexists(destination) and not (destination.is_dir() and not any(destination.iterdir())):
        raise SetupError(f"{destination} exists, and a backup overwrites nothing. Name a new folder.")
    database_url = load_settings(home).database_url
    try:
        with tempfile.TemporaryDirectory(prefix=".batchgate-backup-", dir=destination.parent) as parent:
            draft = Path(parent) / "state"
            draft.mkdir(mode=0o700)
            if database_url:
                _dump_postgresql(postgresql_url(database_url), draft / DUMP_FILE)
            else:
                _copy_sqlite(home / SQLITE_FILE, draft / SQLITE_FILE)
            for name in (FILE_NAME, KEY_FILE):
                if (home / name).exists():
                    shutil.copyfile(home / name, draft / name)
            for path in draft.iterdir():
                path.chmod(0o600)
                with path.open("rb") as file:
                    os.fsync(file.fileno())
            draft.rename(destination)
    except (OSError, sqlite3.Error) as error:
        raise SetupError(f"Cannot back up to {destination}: {error}") from None


def _copy_sqlite(source: Path, copy: Path) -> None:
    if not source.exists():
        raise SetupError(f"There is no database at {source}. Set BATCHGATE_HOME to the gateway's state folder.")
    with closing(sqlite3.connect(source, timeout=30)) as live, closing(sqlite3.connect(copy)) as target:
        live.backup(target)  # In one step, which reads one snapshot and holds up no writer.


def _dump_postgresql(url: URL, dump: Path) -> None:
    if not shutil.which("pg_dump"):
        raise SetupError("A backup of PostgreSQL needs pg_dump. Install its client, no older than the server.")
    # Anybody can read argv.
    password = url.password or url.query.get("password")
    public = URL.create("postgresql", url.username, None, url.host, url.port, url.database, url.query)
    address = public.difference_update_query(["password"]).render_as_string()
    done = subprocess.run(
        ["pg_dump", "--format=custom", "--no-owner", "--no-password", f"--file={dump}", f"--dbname={address}"],
        env=os.environ | ({"PGPASSWORD": str(password)} if password else {}),
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise SetupError(f"pg_dump failed: {done.stderr.strip()}")
