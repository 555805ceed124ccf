"""`batchgate move-database`."""

import json
from pathlib import Path

import click

from app.cli.admin import AdminCommand
from app.home import SetupError, open_home


@click.command(cls=AdminCommand)
@click.argument("url", required=False)
def move_database(url: str | None) -> None:
    """Move a stopped gateway from SQLite to the empty PostgreSQL database at URL, and set database_url.

    Leave URL out if database_url is already set. Jobs may go on running meanwhile.
    """
    from app.config.settings import FILE_NAME, load_settings
    from app.store.connect import SQLITE_FILE
    from app.store.transfer import copy_to_postgresql

    home = open_home()
    configured = load_settings(home).database_url
    if not (url := url or configured):
        raise SetupError("Give the database's URL, such as postgresql://batchgate@db.example.org/batchgate.")
    if configured not in (None, url):
        raise SetupError(f"{home / FILE_NAME} already has another database_url. Remove it, or leave out URL.")
    counts = copy_to_postgresql(home, url)
    if not configured:
        _set_database_url(home / FILE_NAME, url)
    click.echo(f"Moved {counts['jobs']} jobs and {counts['events']} events. Start the gateway again.")
    click.echo(f"{home / SQLITE_FILE} is no longer used, and can be deleted.")


def _set_database_url(path: Path, url: str) -> None:
    """On the first line, since a key further down would belong to a table."""
    others = path.read_text("utf-8-sig") if path.exists() else ""
    draft = path.with_suffix(".new")
    try:
        draft.touch(0o600)  # The URL may hold a password.
        draft.write_text(f"database_url = {json.dumps(url, ensure_ascii=False)}\n{others}", "utf-8")
        draft.replace(path)
    except OSError as error:
        raise SetupError(f"The rows are moved, but set database_url in {path} yourself: {error}") from None
