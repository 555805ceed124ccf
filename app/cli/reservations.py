"""Advance reservations."""

from typing import Any

import click

from app.cli.client import gateway
from app.cli.control import for_each
from app.cli.failures import Json
from app.cli.job_options import given, need_options
from app.cli.options import COUNT, INSTANT, SPAN, in_session, json_option, parse_word
from app.cli.output import Columns, note, print_json, print_list, say, spell_machines
from app.cli.places import Place, reservation_path
from app.cli.quantities import parse_instant, spell_instant

_COLUMNS: Columns = {
    "ID": lambda reservation: reservation["reservationId"],
    "STATE": lambda reservation: reservation["reservationState"],
    "START": lambda reservation: spell_instant(reservation.get("reservedStartTime")),
    "END": lambda reservation: spell_instant(reservation.get("reservedEndTime")),
    "SLOTS": lambda reservation: reservation.get("reservedSlots"),
    "MACHINES": lambda reservation: spell_machines(reservation.get("reservedMachines")),
    "NAME": lambda reservation: reservation["reservationName"],
}


def fields_of(reservation: Json) -> Json:
    return {title.capitalize(): cell(reservation) for title, cell in _COLUMNS.items()} | {
        "Reason": reservation.get("annotation"),
        "Users": reservation["usersACL"],
        "DRMS": reservation["drms"],
        "Session": reservation.get("sessionName"),
        "Native id": reservation.get("nativeId"),
    }


def _parse_start(text: str) -> str:
    """By the time that our `now` had reached the gateway, it would be past."""
    return "now" if text.strip().lower() == "now" else parse_instant(text)


@click.group(invoke_without_command=True)
@in_session
@json_option
def reservations(place: Place, as_json: bool) -> None:
    """List, make or cancel advance reservations."""
    if not click.get_current_context().invoked_subcommand:
        found = gateway().items(f"{place.session if place.named_session else place.drms}/reservations")
        print_list(found, _COLUMNS, as_json, "No reservations.")


@reservations.command()
@in_session
@click.option("--name", "reservationName", metavar="TEXT", help="A label for it.")
@click.option("--start", "startTime", type=_parse_start, metavar="TIME", help="Such as now, 18:00 or +2h.")
@click.option("--end", "endTime", **INSTANT, help="The latest end.")
@click.option("--duration", "-t", **SPAN, help="Alone, it gets the earliest fit.")
@need_options
@click.option("--max-slots", "maxSlots", **COUNT, help="Take up to this many slots.")
@click.option("--user", "usersACL", metavar="ACCOUNT", multiple=True, help="Who may use it, if not just you.")
@json_option
def create(place: Place, as_json: bool, **template: Any) -> None:
    """Reserve slots, and print the id that --reservation takes."""
    reservation = gateway().create(f"{place.session}/reservations", given(template))
    if as_json:
        print_json(reservation)
        return
    say(reservation["reservationId"])
    fields = fields_of(reservation)
    span = f" from {fields['Start']} to {fields['End']}" if fields["Start"] else ""
    note(f"It is {fields['State']}{span}. {fields['Reason'] or ''}".strip())


@reservations.command()
@click.argument("names", metavar="ID...", nargs=-1, required=True, type=parse_word)
def cancel(names: list[str]) -> int:
    """End reservations, and the jobs in them."""

    def end(name: str) -> None:
        if gateway().delete(reservation_path(name)):
            note(f"The request to end {name} is stored, and still under way.")

    return for_each(names, end)
