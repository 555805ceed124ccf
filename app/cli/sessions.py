"""Sessions."""

import click

from app.cli import completion
from app.cli.client import gateway
from app.cli.job_options import given
from app.cli.options import json_option, on_drms, parse_word
from app.cli.output import Columns, print_json, print_list, say
from app.cli.places import Place, drms_path
from app.cli.quantities import spell_instant

_COLUMNS: Columns = {
    "NAME": lambda session: session["sessionName"],
    "DRMS": lambda session: session["drms"],
    "CREATED": lambda session: spell_instant(session["createdAt"]),
    "OPEN IN": lambda session: [lease.get("holder", lease["leaseId"]) for lease in session["leases"]],
    "FOLDER": lambda session: session["directory"],
}


@click.group(invoke_without_command=True)
@on_drms
@json_option
def sessions(place: Place, as_json: bool) -> None:
    """List, create or destroy sessions.

    A session groups jobs, and has a folder that they share.
    """
    if not click.get_current_context().invoked_subcommand:
        found = (item for name in place.drms_names for item in gateway().items(f"{drms_path(name)}/sessions"))
        print_list(found, _COLUMNS, as_json, "No sessions.")


@sessions.command()
@click.argument("name", required=False)
@on_drms
@click.option("--pack-jobs", is_flag=True, help="Let jobs of one shape that arrive together share a native array.")
@json_option
def create(place: Place, name: str | None, pack_jobs: bool, as_json: bool) -> None:
    """Create a session, and print its name."""
    session = gateway().create(f"{place.drms}/sessions", given({"sessionName": name, "packJobs": pack_jobs}))
    print_json(session) if as_json else say(session["sessionName"])


@sessions.command()
@click.argument("name", type=parse_word, shell_complete=completion.session_names)
@on_drms
@click.option("--force", is_flag=True, help="Even while an application has it open.")
def destroy(place: Place, name: str, force: bool) -> None:
    """Destroy a session. Its jobs go on, and keep their ids."""
    gateway().delete(Place(place.named_drms, name).session, force=force)
