"""The commands of a site's administrator. Each imports what it needs, so that clients never load the server."""

import click

from app.home import open_home
from schemas.identity import DEFAULT_SCOPES, Scope


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--workers", type=click.IntRange(1), default=1, help="Processes. More than one need PostgreSQL.")
def serve(host: str, port: int, workers: int) -> None:
    """Run the gateway."""
    from app import server
    from app.config.settings import SetupError

    try:
        server.serve(host, port, workers)
    except SetupError as error:
        raise click.ClickException(str(error)) from None


@click.command()
@click.argument("user")
@click.option("--scope", "scopes", multiple=True, type=click.Choice([scope.value for scope in Scope]))
@click.option("--ttl", type=click.IntRange(1), default=12 * 3600, show_default=True, help="Seconds.")
def token(user: str, scopes: tuple[str, ...], ttl: int) -> None:
    """Print a token for USER, signed with this gateway's key."""
    from app.auth.local import issue_token, signing_key

    click.echo(issue_token(signing_key(open_home()), user, scopes or DEFAULT_SCOPES, ttl))


COMMANDS: list[click.Command] = [serve, token]
