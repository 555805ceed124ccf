"""The `batchgate` command. The client commands use only the public API, and never load the server."""

import os
import sys
from typing import Any

import click

from app.cli import admin, completion, control, files, jobs, logs, reservations, resources, sessions, submit
from app.cli.failures import Exit, Failure
from app.cli.move_database import move_database
from app.cli.output import note

SECTIONS: dict[str, list[click.Command]] = {
    "Run jobs": [submit.run, submit.submit, jobs.wait, logs.logs, jobs.jobs, jobs.arrays, jobs.show],
    "Control jobs": control.COMMANDS,
    "Files": [files.files, files.upload, files.download, files.remove],
    "The site": [
        resources.drms,
        resources.machines,
        resources.queues,
        sessions.sessions,
        reservations.reservations,
        resources.whoami,
        completion.completion,
    ],
    "Administration": [*admin.COMMANDS, move_database],
}


class _Main(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{command.name:14}", command.get_short_help_str(90)) for command in commands])

    def invoke(self, context: click.Context) -> Any:
        """A command returns its exit code, if any."""
        try:
            context.exit(super().invoke(context) or 0)
        except Failure as failure:
            is_error = failure.code not in (Exit.INTERRUPTED, Exit.BROKEN_PIPE)
            for line in failure.lines:
                note(f"Error: {line}" if is_error else line)
            context.exit(failure.code)
        except KeyboardInterrupt:
            note("Interrupted.")
            context.exit(Exit.INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more on exit.
            context.exit(Exit.BROKEN_PIPE)
        except OSError as error:
            note(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}.")
            context.exit(Exit.LOCAL_FILE)


@click.group(
    cls=_Main,
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
def main() -> None:
    """A REST gateway to HPC batch systems.

    BATCHGATE_URL and BATCHGATE_TOKEN say which gateway to use, and as whom. One that you run yourself needs neither.
    """
