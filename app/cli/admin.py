"""The commands of a site's administrator. Each imports what it needs, so that clients never load the server."""

import os
from pathlib import Path
from typing import Any

import click

from app.home import URL_FILE, SetupError, open_home
from schemas.identity import DEFAULT_SCOPES, Scope

_LONGEST_TTL = 10 * 366 * 86_400


class AdminCommand(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SetupError as error:
            raise click.ClickException(str(error)) from None


@click.command(cls=AdminCommand)
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--workers", type=click.IntRange(1), default=1, help="Processes. More than one need PostgreSQL.")
def serve(host: str, port: int, workers: int) -> None:
    """Run the gateway."""
    from app import server

    server.serve(host, port, workers)


@click.command(cls=AdminCommand)
@click.argument("user")
@click.option("--scope", "scopes", multiple=True, type=click.Choice([scope.value for scope in Scope]))
@click.option("--ttl", type=click.IntRange(1, _LONGEST_TTL), default=12 * 3600, show_default=True, help="Seconds.")
@click.option("--link", is_flag=True, help="Print a link that signs the console in, once and within five minutes.")
def token(user: str, scopes: tuple[str, ...], ttl: int, link: bool) -> None:
    """Print a token for USER, signed with this gateway's key."""
    from app.auth.local import issue_sign_in_code, issue_token, signing_key

    if not user or ":" in user or not user.isprintable():
        raise click.BadParameter("give the name of a Unix account.", param_hint="USER")
    home = open_home(root_may_visit=True)
    signed = (issue_sign_in_code if link else issue_token)(signing_key(home), user, scopes or DEFAULT_SCOPES, ttl)
    if link:
        served = (home / URL_FILE).read_text() if (home / URL_FILE).exists() else "http://127.0.0.1:8000"
        signed = f"{(os.environ.get('BATCHGATE_URL') or served).rstrip('/')}/#signin={signed}"
    click.echo(signed)


@click.command(cls=AdminCommand)
@click.option("--grace", type=click.IntRange(0), default=0, help="Seconds for which the old tokens still work.")
def rotate_key(grace: int) -> None:
    """Replace the signing key, which voids all local tokens. A running gateway follows within seconds."""
    from app.auth.local import Keyring

    Keyring(open_home(root_may_visit=True)).rotate(grace)
    click.echo(f"The key is new. Earlier local tokens stop working within {max(grace, 2)} s.")


@click.command(cls=AdminCommand)
@click.argument("folder", type=click.Path(path_type=Path))
def backup(folder: Path) -> None:
    """Copy the database, the settings and the signing key to the new FOLDER. The gateway may be running."""
    from app.admin.backup import back_up

    back_up(open_home(root_may_visit=True), folder.absolute())
    click.echo(f"Backed up to {folder}. It holds the signing key: keep it as safe as the gateway.")


@click.command(cls=AdminCommand)
@click.option("--user", help="The account to run the trial jobs as. The default is the gateway's own.")
@click.option("--timeout", type=click.FloatRange(0), default=120, show_default=True, help="Seconds for each job.")
def doctor(user: str | None, timeout: float) -> None:
    """Check the settings, folders, sudo and issuers, and run a real job on each DRMS."""
    import uvloop

    from app.admin.doctor import Doctor

    examiner = Doctor(open_home(), click.echo)
    uvloop.run(examiner.examine(user, timeout))
    if examiner.faults:
        raise click.ClickException(f"{examiner.faults} of the checks failed.")


COMMANDS: list[click.Command] = [serve, token, rotate_key, backup, doctor]
