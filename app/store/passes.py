"""Tickets, and the sign-in codes that have been spent. Only digests are stored, so a backup opens nothing."""

import hashlib
import time

from sqlalchemy import Double, select
from sqlmodel import Field, SQLModel

from app.store.sql import Tx
from app.store.tables import table_of


class Pass(SQLModel, table=True):
    __tablename__ = "passes"

    digest: str = Field(primary_key=True)
    terms: str
    """JSON."""
    expires_at: float = Field(sa_type=Double, index=True)


passes = table_of(Pass)


def _digest(secret: str) -> str:
    return hashlib.sha256(ascii(secret).encode()).hexdigest()


def add_pass(tx: Tx, secret: str, terms: str, expires_at: float) -> bool:
    """False if it is there already."""
    if tx.value(select(passes.c.digest).where(passes.c.digest == _digest(secret))):
        return False
    tx.insert(passes, [{"digest": _digest(secret), "terms": terms, "expires_at": expires_at}])
    return True


def terms_of(tx: Tx, secret: str) -> str | None:
    live = (passes.c.digest == _digest(secret), passes.c.expires_at > time.time())
    terms: str | None = tx.value(select(passes.c.terms).where(*live))
    return terms


def prune_passes(tx: Tx, before: float, most: int) -> int:
    old = select(passes.c.digest).where(passes.c.expires_at < before).limit(most)
    return tx.run(passes.delete().where(passes.c.digest.in_(old)))
