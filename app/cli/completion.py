"""Shell completion, with names and ids from the gateway."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

import click
from click.shell_completion import CompletionItem, get_completion_class

from app.cli.client import gateway
from app.cli.failures import Failure
from app.cli.places import Place

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def _completer(candidates: Callable[[Place], Iterable[str]]) -> Completer:
    def complete(context: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
        with suppress(Failure, OSError):
            gateway().patience = 0
            names = (context.params.get(name) or os.getenv(f"BATCHGATE_{name.upper()}") for name in ("drms", "session"))
            found = dict.fromkeys(candidates(Place(*names)))
            # bash puts a completion on the command line unquoted.
            return [CompletionItem(name) for name in found if name.startswith(typed) and re.fullmatch(r"[\w.-]+", name)]
        return []

    return complete


@_completer
def drms_names(_: Place) -> Iterable[str]:
    return Place(None, None).drms_names


@_completer
def session_names(place: Place) -> Iterable[str]:
    return (session["sessionName"] for session in gateway().items(f"{place.drms}/sessions"))


@_completer
def queue_names(place: Place) -> Iterable[str]:
    return (queue["name"] for queue in gateway().get(f"{place.drms}/queues")["items"])


@_completer
def ids(place: Place) -> Iterable[str]:
    for job in place.newest_jobs(100):
        yield from filter(None, (job["jobId"], job.get("jobArrayId")))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script for shell completion.

    In ~/.bashrc: eval "$(batchgate completion bash)"
    """
    writer = get_completion_class(shell)
    assert writer
    click.echo(writer(context.find_root().command, {}, "batchgate", "_BATCHGATE_COMPLETE").source())
