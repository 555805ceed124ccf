"""The gateway runs migrations itself, at start, on a connection that it passes in."""

from typing import Literal

from alembic import context
from sqlmodel import AutoString, SQLModel


def render_item(kind: str, item: object, _: object) -> str | Literal[False]:
    """Keep SQLModel's string type out of the migrations."""
    return "sa.String()" if kind == "type" and isinstance(item, AutoString) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=SQLModel.metadata,
    render_item=render_item,
)
context.run_migrations()
