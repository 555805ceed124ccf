"""Idempotency keys."""

import time
from typing import NamedTuple

from sqlalchemy import bindparam as bind
from sqlalchemy import select, tuple_

from app.store.sql import Prepared, Tx
from app.store.tables import IdempotencyKey, table_of
from schemas.errors import InvalidArgument

keys = table_of(IdempotencyKey)

_FIND = Prepared(
    select(keys.c.fingerprint, keys.c.resource_id).where(keys.c.owner == bind("owner"), keys.c.key == bind("key"))
)


class Key(NamedTuple):
    owner: str
    key: str
    fingerprint: str
    """Of the request that it came with."""


def earlier_resource(tx: Tx, key: Key | None) -> int | None:
    """What the same request has already created."""
    for fingerprint, resource_id in tx.fetch(_FIND, owner=key.owner, key=key.key) if key else ():
        if key and fingerprint != key.fingerprint:
            raise InvalidArgument("This Idempotency-Key came with another request before. Use a new key.")
        return int(resource_id)
    return None


def remember(tx: Tx, key: Key | None, resource_id: int) -> None:
    if key:
        tx.insert(keys, [key._asdict() | {"resource_id": resource_id, "created_at": time.time()}])


def forget(tx: Tx, key: Key | None, resource_id: int) -> None:
    if key:
        tx.run(keys.delete().where(keys.c.owner == key.owner, keys.c.key == key.key, keys.c.resource_id == resource_id))


def prune_keys(tx: Tx, before: float, most: int) -> int:
    old = select(keys.c.owner, keys.c.key).where(keys.c.created_at < before).limit(most)
    return tx.run(keys.delete().where(tuple_(keys.c.owner, keys.c.key).in_(old)))
