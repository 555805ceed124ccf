"""The commands on the folder of a job, an array or the session."""

import sys
from collections.abc import Sequence

import click

from app.cli import completion
from app.cli.client import gateway
from app.cli.downloads import download_paths, download_to_stream
from app.cli.failures import Json
from app.cli.options import in_session, json_option, parse_word
from app.cli.output import Columns, print_list
from app.cli.places import Place, file_path, is_id, path_of
from app.cli.quantities import spell_bytes, spell_instant
from app.cli.uploads import local_files, upload_files


def _marked_name(entry: Json) -> str:
    link = f" -> {entry['linkTarget']}" if "linkTarget" in entry else ""
    return f"{entry['name']}{'/' if entry['type'] == 'directory' else link}"


_COLUMNS: Columns = {
    "MODE": lambda entry: entry["mode"],
    "SIZE": lambda entry: spell_bytes(entry.get("size")),
    "MODIFIED": lambda entry: spell_instant(entry.get("modifiedAt")),
    "NAME": _marked_name,
}


def _split(place: Place, words: Sequence[str]) -> tuple[str, Sequence[str]]:
    """The resource whose folder is meant, and the paths."""
    words = [parse_word(word) for word in words]
    return (path_of(words[0]), words[1:]) if words and is_id(words[0]) else (place.session, words)


@click.command()
@click.argument("words", metavar="[ID] [FOLDER]", nargs=-1, shell_complete=completion.ids)
@in_session
@json_option
def files(place: Place, words: list[str], as_json: bool) -> None:
    """List the files of a job, an array or else the session."""
    holder, paths = _split(place, words)
    if len(paths) > 1:
        raise click.UsageError("Give one folder at most.")
    print_list(gateway().items(f"{holder}/files", path="".join(paths)), _COLUMNS, as_json, "No files.")


@click.command()
@click.argument("words", metavar="[ID] PATH...", nargs=-1, type=click.Path(readable=False))
@in_session
@click.option("--to", "folder", metavar="FOLDER", default="", help="A folder below the top one, made if need be.")
def upload(place: Place, words: list[str], folder: str) -> None:
    """Upload files and folders. They replace those of the same name."""
    holder, paths = _split(place, words)
    if not paths:
        raise click.UsageError("Name the files to upload.")
    upload_files(holder, folder, local_files(paths))


@click.command()
@click.argument("words", metavar="[ID] [PATH]...", nargs=-1, shell_complete=completion.ids)
@in_session
@click.option("--to", "folder", type=click.Path(file_okay=False), help="The local folder, or - for standard output.")
@click.option("--force", is_flag=True, help="Replace local files.")
def download(place: Place, words: list[str], folder: str | None, force: bool) -> None:
    """Download files and folders.

    With only an ID, all of its files go to a folder named after it.
    """
    if not words:
        raise click.UsageError("Name a job, an array, or files of the session.")
    holder, paths = _split(place, words)
    if folder == "-":
        for path in paths or [""]:
            download_to_stream(holder, path, sys.stdout.buffer)
    else:
        download_paths(holder, paths or [""], folder or ("." if paths else words[0]), force)


@click.command("rm")
@click.argument("words", metavar="[ID] PATH...", nargs=-1, shell_complete=completion.ids)
@in_session
def remove(place: Place, words: list[str]) -> None:
    """Delete files and whole folders at the gateway."""
    holder, paths = _split(place, words)
    if not paths:
        raise click.UsageError("Name the files to delete. `batchgate reap` discards a job with its folder.")
    for path in paths:
        gateway().delete(file_path(holder, path))
