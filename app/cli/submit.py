"""`run` and `submit`."""

import json
import os
import shlex
import signal
from collections.abc import Sequence
from typing import Any

import click

from app.cli import logs, waiting
from app.cli.client import gateway
from app.cli.documents import Jsdl, read_document
from app.cli.downloads import download_paths
from app.cli.failures import Exit, Failure, Json, Refusal, spell_finding
from app.cli.job_options import given, job_options, templates_of
from app.cli.options import in_session, json_option, parse_word, stacked
from app.cli.output import note, print_json, say
from app.cli.places import Place, check_inside, id_of, is_array, path_of
from app.cli.submission import Submission

_NOT_FOUND = 127


class _JobCommand(click.Command):
    """Reads what there is to run. What follows `--` is never an option, and by itself never a file to read."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        at = args.index("--") if "--" in args else len(args)
        context.meta.update(before=args[:at], after=args[at + 1 :])
        try:
            return super().parse_args(context, args[:at])
        except (click.NoSuchOption, click.BadOptionUsage) as error:
            advice = "If it is the job's own, put -- before the command, or before a script's arguments."
            raise click.UsageError(f"{error.format_message()}\n{advice}", context) from None

    def collect_usage_pieces(self, context: click.Context) -> list[str]:
        return ["[OPTIONS]", "(FILE [ARGS]... | -- COMMAND [ARGS]...)"]


def _document(words: Sequence[str]) -> Json | Jsdl:
    meta = click.get_current_context().meta
    if not (everything := [*words, *meta["after"]]):
        raise click.UsageError("There is nothing to run. Give a file, or -- and a command.")
    first, *args = everything
    if words and _is_document(first):
        try:
            document = read_document(first)
        except FileNotFoundError:
            missing = f"There is no file {first} here. If it is a command, put -- before it."
            raise Failure(missing, code=Exit.LOCAL_FILE) from None
        if args and isinstance(document, Jsdl):
            raise click.UsageError("Arguments do not go with JSDL. Put them in the document.")
        for template in templates_of(document) if args and isinstance(document, dict) else ():
            template["args"] = args
        return document
    if words and (meta["after"] or meta["before"][meta["before"].index(first) :] != list(words)):
        raise click.UsageError(f"It is unclear whose options these are. Put -- before {first}, and ours before that.")
    return {"remoteCommand": first, "args": args} if args else {"remoteCommand": first}


def _is_document(word: str) -> bool:
    if not os.path.isfile(word):  # A file that is missing should be reported here, not by a job.
        return word == "-" or word.startswith(("/dev/fd/", "/dev/stdin")) or "." in os.path.basename(word)
    with open(word, "rb") as file:
        return file.read(4) != b"\x7fELF"


def _parse_key(text: str) -> str:
    if not (text.isascii() and text.isprintable() and 0 < len(text) <= 255 and text == text.strip()):
        raise ValueError("Give 1 to 255 ASCII characters.")
    return text


_submit_options = stacked(
    click.argument("words", nargs=-1, type=click.Path(readable=False, allow_dash=True)),
    in_session,
    click.option(
        "--input",
        "-i",
        "files",
        type=click.Path(exists=True),
        multiple=True,
        help="A file or folder to upload. The job finds it in its working directory.",
    ),
    job_options,
    click.option("--key", type=_parse_key, metavar="TEXT", help="The same command and key give the same job."),
    click.option("--dry-run", is_flag=True, help="Check the job and show it, but submit nothing."),
)


@click.command(cls=_JobCommand)
@_submit_options
@json_option
def submit(
    place: Place, words: list[str], files: list[str], key: str | None, dry_run: bool, as_json: bool, **options: Any
) -> None:
    """Submit a job, and print its id.

    FILE is a script, a JSON or YAML template, or JSDL; - is standard input.
    """
    submission = Submission(place, _document(words), given(options), files, key)
    if dry_run:
        _show_translation(submission.translate(), as_json)
        return
    created = submission.send()
    print_json(created) if as_json else say(id_of(created))
    if submission.interrupted:
        raise Failure(waiting.goes_on(id_of(created)), code=Exit.INTERRUPTED)


@click.command(cls=_JobCommand)
@_submit_options
@click.option("--fetch", metavar="PATH", multiple=True, help="A result to download at the end, over any local copy.")
def run(
    place: Place, words: list[str], files: list[str], key: str | None, dry_run: bool, fetch: list[str], **options: Any
) -> int:
    """Run a job, stream its output, and exit with its status.

    FILE is a script, a JSON or YAML template, or JSDL; - is standard input. Ctrl-C terminates the job.
    """
    for path in fetch:
        check_inside(parse_word(path))  # Not only after the job has run.
    submission = Submission(place, _document(words), given(options), files, key)
    if dry_run:
        _show_translation(submission.translate(), as_json=False)
        return 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    name = id_of(submission.send())
    try:
        if submission.interrupted:
            raise KeyboardInterrupt
        ended = logs.follow(name)
    except KeyboardInterrupt:
        raise Failure(_terminate(name), code=Exit.INTERRUPTED) from None
    except BrokenPipeError:
        raise Failure(_terminate(name), code=Exit.BROKEN_PIPE) from None
    except Failure as failure:
        failure.lines.append(f"The job was submitted, and `batchgate show {name}` tells its state.")
        raise
    if status := waiting.exit_code(ended):
        note(waiting.summary(ended))
        if submission.templates and (hint := _likely_slip(submission.templates[0], status)):
            note(hint)
    if fetch:
        try:
            download_paths(path_of(name), fetch, ".", overwrite=True)
        except Failure as failure:
            if not status:
                raise
            note(failure.lines[0])  # A failed job seldom leaves all its results, and its status says more.
    return status


def _likely_slip(template: Json, status: int) -> str | None:
    """For those who expect a job to run as it would in their shell."""
    missing = template.get("remoteCommand", "") if status == _NOT_FOUND else ""
    if " " in missing and not os.path.exists(missing):
        return f"No shell reads a command. For one that does, give: -- sh -c {shlex.quote(missing)}"
    if os.path.isabs(template.get("workingDirectory", "")):
        return None
    staged = {os.path.normpath(item.get("fileName", "")) for item in template.get("staging") or ()}
    for word in (missing, template.get("inputPath", ""), *template.get("args", ())):
        if not os.path.isabs(word) and os.path.isfile(word) and os.path.normpath(word) not in staged:
            return f"A job has a folder of its own. If it needs {word}, send it along with --input."
    return None


def _terminate(name: str) -> str:
    """Says what became of it."""
    try:
        note(f"Terminating {name}. Ctrl-C again leaves at once.")
        try:
            gateway().call("POST", f"{path_of(name)}/terminate")
        except Refusal as refusal:
            if refusal.status != 409 or is_array(name):
                raise
        return waiting.summary(waiting.wait_for(name, timeout=gateway().patience))
    except Failure as failure:
        note(failure.lines[0])
    except KeyboardInterrupt:
        pass
    return f"{name} may still be running. `batchgate terminate {name}` ends it."


def _show_translation(translation: Json, as_json: bool) -> None:
    if as_json:
        print_json(translation)
    else:
        for warning in translation["warnings"]:
            note(f"Warning: {spell_finding(warning)}")
        if templates := translation["templates"]:
            say(f"{translation['count']} jobs. The first:" if translation["count"] > 1 else "One job:")
            for line in json.dumps(templates[0], indent=2, ensure_ascii=False).split("\n"):
                say(line)
        if native := translation.get("native"):
            say(f"The scheduler's command, whose input `submit --json` shows: {shlex.join(native['command'])}")
    if translation["problems"]:
        raise Failure(*map(spell_finding, translation["problems"]))
