"""What replicas share about the gateway itself: counters, and each DRMS's leader and health."""

import secrets
from collections.abc import Iterable

from sqlalchemy import bindparam as bind
from sqlalchemy import func, select

from app.store import hub
from app.store.rows import jobs
from app.store.sql import Prepared, Tx, Values
from app.store.tables import Counter, Drms, table_of

counters = table_of(Counter)
drms_table = table_of(Drms)

STATUS = "status"

_COUNTER = Prepared(select(counters.c.value).where(counters.c.name == bind("name")))
_EPOCH = Prepared(select(drms_table.c.epoch).where(drms_table.c.name == bind("name")))


def get_counter(tx: Tx, name: str) -> int:
    return next((value for (value,) in tx.fetch(_COUNTER, name=name)), 0)


def set_counter(tx: Tx, name: str, value: int) -> None:
    if not tx.run(counters.update().where(counters.c.name == name).values(value=value)):
        tx.insert(counters, [{"name": name, "value": value}])


def register_replica(tx: Tx, drms_names: Iterable[str]) -> tuple[int, int, list[Drms]]:
    """A number for this process, the highest job id so far, and the row of each DRMS."""
    replica = (get_counter(tx, "replicas") or secrets.randbelow(2**20)) + 1
    set_counter(tx, "replicas", replica)
    rows = []
    for name in drms_names:
        if not tx.value(select(drms_table.c.name).where(drms_table.c.name == name)):
            instance = f"bg{secrets.token_hex(4)}"
            tx.insert(drms_table, [{"name": name, "instance": instance, "epoch": 0, "accepting": True}])
        rows.append(get_drms(tx, name))
    return replica, tx.value(select(func.max(jobs.c.id))) or 0, rows


def get_drms(tx: Tx, name: str) -> Drms:
    return tx.all(Drms, drms_table.select().where(drms_table.c.name == name))[0]


def get_epoch(tx: Tx, name: str) -> int:
    return int(tx.fetch(_EPOCH, name=name)[0][0])


def update_drms(tx: Tx, name: str, values: Values) -> None:
    tx.run(drms_table.update().where(drms_table.c.name == name).values(values))
    if values.keys() & {"accepting", "outage"} or values.get("heartbeat", 0) is None:
        tx.notify(hub.work_of(name, STATUS))


def take_lead(tx: Tx, seen: Drms) -> int | None:
    """Become the leader, unless the old one has stirred or another has come first. Returns the new epoch."""
    now = get_drms(tx, seen.name)
    if (now.epoch, now.heartbeat) != (seen.epoch, seen.heartbeat):
        return None
    update_drms(tx, seen.name, {"epoch": seen.epoch + 1, "heartbeat": 0})
    return seen.epoch + 1
