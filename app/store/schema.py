"""Brings the database's schema up to date."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from app.home import SetupError
from app.store.connect import open_engine
from app.store.database import WRITE_LOCK


def migrations() -> Config:
    here = Path(__file__).parent
    packaged = here / "alembic"
    config = Config()
    folder = packaged if packaged.is_dir() else here.parent.parent / "alembic"
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def migrate(engine: Engine) -> None:
    config = migrations()
    try:
        with engine.connect() as connection:
            if engine.dialect.name == "postgresql":
                connection.exec_driver_sql("SET idle_in_transaction_session_timeout = 0")
                connection.exec_driver_sql(f"BEGIN; SELECT pg_advisory_xact_lock({WRITE_LOCK})")
            else:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            _known_schema(connection)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            connection.exec_driver_sql("COMMIT")
    except DBAPIError as error:
        raise _unusable(error) from None


def check_database(home: Path, database_url: str | None) -> str:
    """What it is, in words. It migrates nothing. Raises SetupError."""
    engine = open_engine(home, database_url)
    try:
        with engine.connect() as connection:
            schema = _known_schema(connection)
    except DBAPIError as error:
        raise _unusable(error) from None
    return f"{engine.dialect.name}, {f'schema {schema}' if schema else 'empty until the first start'}"


def _known_schema(connection: Connection) -> str | None:
    known = {script.revision for script in ScriptDirectory.from_config(migrations()).walk_revisions()}
    current = MigrationContext.configure(connection).get_current_revision()
    if current and current not in known:
        raise SetupError(
            f"The database has the schema {current}, from a newer batchgate. "
            "Install that release again, or restore a backup."
        )
    return current


def _unusable(error: DBAPIError) -> SetupError:
    cause = " ".join(str(error.orig).split())
    return SetupError(f"Cannot open the database: {cause}. Check database_url, or restore a backup if it is damaged.")
