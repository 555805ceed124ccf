"""The `batchgate` command. Each subcommand imports what it needs, so that clients never load the server."""

import click

from app.cli import admin


@click.group(commands=admin.COMMANDS)
def main() -> None:
    """A REST gateway to HPC batch systems."""
