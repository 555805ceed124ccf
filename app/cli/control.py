"""The commands that change jobs and arrays."""

from collections import Counter
from collections.abc import Callable, Sequence

import click

from app.cli.client import gateway
from app.cli.failures import Exit, Failure, Json, Refusal
from app.cli.options import ids_argument, json_option
from app.cli.output import note, print_json, say
from app.cli.places import is_array, path_of
from app.cli.waiting import summary
from schemas.states import EFFECT, Action

_HELP = {
    Action.HOLD: "Keep waiting jobs from starting.",
    Action.RELEASE: "Let held jobs start.",
    Action.SUSPEND: "Pause running jobs.",
    Action.RESUME: "Let suspended jobs go on.",
    Action.TERMINATE: "End jobs, whether they wait or run.",
}


def for_each(names: Sequence[str], work: Callable[[str], int | None]) -> int:
    """A refusal for one does not keep the others from their turn. Gives the first exit code that is not 0."""
    codes = []
    for name in names:
        try:
            codes.append(work(name))
        except Failure as failure:
            if failure.code in (Exit.UNAVAILABLE, Exit.DENIED, Exit.INTERRUPTED):
                raise
            for line in failure.lines:
                note(f"Error: {line}" if name in line else f"Error: {name}: {line}")
            codes.append(failure.code)
    return next(filter(None, codes), 0)


def _report_members(name: str, results: Json, as_json: bool) -> int:
    members = results["items"]
    outcomes = Counter(member["outcome"] for member in members)
    if as_json:
        print_json(results)
    else:
        say(f"{name}: {', '.join(f'{count} {outcome}' for outcome, count in outcomes.items()) or 'no members'}.")
    for detail, count in Counter(member.get("detail") for member in members if member["outcome"] == "refused").items():
        note(f"Error: {count} of {name}: {detail}")
    return Exit.REFUSED if "refused" in outcomes else 0


def _control(name: str, action: Action, as_json: bool) -> int:
    try:
        response = gateway().open("POST", f"{path_of(name)}/{action}")
        answer, pending = response.json(), response.status_code == 202
    except Refusal as refusal:
        if not (refusal.repeated and refusal.status == 409):
            raise
        answer, pending = gateway().get(path_of(name)), False  # The try that got no answer may have done it.
        if action in (Action.HOLD, Action.SUSPEND) and answer["jobState"] not in EFFECT[action].values():
            raise
    if is_array(name):
        return _report_members(name, answer, as_json)
    print_json(answer) if as_json else say(summary(answer))
    if pending:
        note(f"The request to {action} it is stored, and has yet to take effect.")
    return 0


def _control_command(action: Action) -> click.Command:
    @click.command(action.value, help=f"{_HELP[action]}\n\nAn array stands for each member whose state allows it.")
    @ids_argument
    @json_option
    def command(names: list[str], as_json: bool) -> int:
        return for_each(names, lambda name: _control(name, action, as_json))

    return command


@click.command()
@ids_argument
@json_option
def retry(names: list[str], as_json: bool) -> int:
    """Run ended jobs again, and print the new ids.

    In an array, the members that failed are run again in place.
    """

    def again(name: str) -> int:
        answer = gateway().create(f"{path_of(name)}/retry")
        if is_array(name):
            return _report_members(name, answer, as_json)
        print_json(answer) if as_json else say(answer["jobId"])
        return 0

    return for_each(names, again)


@click.command()
@ids_argument
def reap(names: list[str]) -> int:
    """Discard ended jobs, with their folders."""

    def discard(name: str) -> None:
        if gateway().delete(path_of(name)):
            raise Failure(f"{name} has members that have not ended. The others were reaped.")

    return for_each(names, discard)


COMMANDS = [*map(_control_command, Action), retry, reap]
