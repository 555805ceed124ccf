"""Results go to standard output and remarks to standard error. What others wrote never reaches a terminal raw."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import compress
from typing import Any

import click

from app.cli.failures import Json

Columns = Mapping[str, Callable[[Json], Any]]

# Controls, line separators, what reorders text, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST_CELL = 48
_COLOURS = {
    **dict.fromkeys(("DONE", "GRANTED", "up"), "green"),
    **dict.fromkeys(("FAILED", "REFUSED", "down"), "red"),
    **dict.fromkeys(("QUEUED_HELD", "REQUEUED_HELD", "SUSPENDED"), "yellow"),
    "RUNNING": "cyan",
    "UNDETERMINED": "magenta",
}


def printable(value: Any) -> str:
    """One line of text, with control characters spelt out."""
    if isinstance(value, dict):
        return ", ".join(f"{printable(key)}={printable(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(printable, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(value))


def say(text: str) -> None:
    click.echo(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_json(document: Any) -> None:
    click.echo(json.dumps(document, indent=2 if sys.stdout.isatty() else None))


def print_list(items: Iterable[Json], columns: Columns, as_json: bool, if_empty: str) -> None:
    if as_json:
        print_json(list(items))
    elif rows := [[printable(cell(item)) for cell in columns.values()] for item in items]:
        used = [any(column) for column in zip(*rows, strict=True)]
        _print_table(list(compress(columns, used)), [list(compress(row, used)) for row in rows])
    else:
        note(if_empty)


def print_fields(fields: Mapping[str, Any]) -> None:
    shown = {printable(name): text for name, value in fields.items() if (text := printable(value))}
    width = max(map(len, shown), default=0)
    for name, text in shown.items():
        click.echo(f"{_styled(name.ljust(width), bold=True)}  {_coloured(text) if name == 'State' else text}")


def _print_table(titles: list[str], rows: list[list[str]]) -> None:
    """A line for each row, never wrapped or cut, so that ids can be copied. rich's tables are too slow here."""
    from rich.cells import cell_len

    widths = [min(max(map(cell_len, column)), _WIDEST_CELL) for column in zip(titles, *rows, strict=True)]

    def line(cells: list[str]) -> str:
        return "  ".join(
            (_coloured(text) if title == "STATE" else text) + " " * (width - cell_len(text))
            for title, text, width in zip(titles, cells, widths, strict=True)
        ).rstrip()

    click.echo("\n".join([_styled(line(titles), bold=True), *map(line, rows)]))


def _coloured(state: str) -> str:
    return _styled(state, fg=_COLOURS[state]) if state in _COLOURS else state


def _styled(text: str, **style: Any) -> str:
    return text if os.environ.get("NO_COLOR") else click.style(text, **style)


@contextmanager
def progress_bar(title: str, total: int | None, of_bytes: bool = False) -> Iterator[Callable[..., None]]:
    """Gives a function that takes how much is complete, and a remark. Only a terminal shows the bar."""
    if not sys.stderr.isatty():
        yield lambda completed, remark="": None
        return
    from rich import progress
    from rich.console import Console

    amount = [progress.DownloadColumn(True), progress.TransferSpeedColumn()] if of_bytes else []
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        *(amount or [progress.MofNCompleteColumn()]),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.fields[remark]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(printable(title), total=total, remark="")
        yield lambda completed, remark="": bar.update(task, completed=completed, remark=printable(remark))


def spell_machines(machines: list[Json] | None) -> list[str]:
    return [f"{on['machineName']}:{on['slots']}" if "slots" in on else on["machineName"] for on in machines or ()]
