"""The options and value types that commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from app.cli import completion, quantities
from app.cli.failures import Json
from app.cli.places import Place

Command = Callable[..., Any]


def parse_pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ValueError(f"{text!r} is not NAME=VALUE.")
    return name, value


def parse_word(text: str) -> str:
    """An empty id or path would name something else, such as a whole folder."""
    if not text:
        raise click.UsageError("An argument is empty. Is a shell variable not set?")
    return text


# click makes a usage error of a function's ValueError.
SIZE: Json = {"type": quantities.parse_kib, "metavar": "SIZE"}
SPAN: Json = {"type": quantities.parse_span, "metavar": "SPAN"}
SECONDS: Json = {"type": lambda text: quantities.parse_span(text, bare=True), "metavar": "SPAN"}
INSTANT: Json = {"type": quantities.parse_instant, "metavar": "TIME"}
COUNT: Json = {"type": int, "metavar": "N"}
PAIRS: Json = {"type": parse_pair, "metavar": "NAME=VALUE", "multiple": True}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
_ID: Json = {"type": parse_word, "shell_complete": completion.ids}
id_argument = click.argument("name", metavar="ID", **_ID)
ids_argument = click.argument("names", metavar="ID...", nargs=-1, required=True, **_ID)

_drms_option = click.option(
    "--drms",
    "-d",
    metavar="NAME",
    envvar="BATCHGATE_DRMS",
    show_envvar=True,
    shell_complete=completion.drms_names,
    help="The batch system.",
)
_session_option = click.option(
    "--session",
    "-s",
    metavar="NAME",
    envvar="BATCHGATE_SESSION",
    show_envvar=True,
    shell_complete=completion.session_names,
    help="The session.",
)


def on_drms(command: Command) -> Command:
    """Gives the command a `place`, from --drms."""

    @_drms_option
    @wraps(command)
    def placed(drms: str | None, session: str | None = None, **others: Any) -> Any:
        parent = click.get_current_context().parent
        outer = parent.params if parent else {}  # As in `sessions --drms NAME create`.
        return command(place=Place(drms or outer.get("drms"), session or outer.get("session")), **others)

    return placed


def in_session(command: Command) -> Command:
    """Gives the command a `place`, from --drms and --session."""
    return _session_option(on_drms(command))


def stacked(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
