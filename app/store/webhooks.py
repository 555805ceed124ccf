"""Webhooks. Each is a position in the event log, so its queue is as durable as the log."""

from sqlalchemy import select
from sqlmodel import Field, SQLModel

from app.store import hub
from app.store.sql import Tx, Values
from app.store.tables import id_field, key_field, table_of, time_field

CHANGED = "webhooks"


class Webhook(SQLModel, table=True):
    __tablename__ = "webhooks"

    id: int = key_field()
    session_id: int = id_field(index=True)
    owner: str
    drms: str = Field(index=True)
    url: str
    secret: str
    job_states: str | None
    position: int = id_field()
    delivered: int = id_field()
    last_delivered_at: float | None = time_field()
    failed_attempts: int
    last_error: str | None
    next_attempt_at: float | None = time_field()
    disabled: bool
    missed_events: bool


webhooks = table_of(Webhook)


def of_session(tx: Tx, session_id: int) -> list[Webhook]:
    return tx.all(Webhook, webhooks.select().where(webhooks.c.session_id == session_id).order_by(webhooks.c.id))


def enabled_ids(tx: Tx, drms: str) -> list[int]:
    return tx.values(select(webhooks.c.id).where(webhooks.c.drms == drms, ~webhooks.c.disabled))


def get_webhook(tx: Tx, webhook_id: int) -> Webhook | None:
    return tx.first(Webhook, webhooks.select().where(webhooks.c.id == webhook_id))


def insert_webhook(tx: Tx, webhook: Webhook) -> None:
    tx.insert(webhooks, [webhook.model_dump()])
    tx.notify(hub.work_of(webhook.drms, CHANGED))


def update_webhook(tx: Tx, webhook_id: int, values: Values) -> None:
    tx.run(webhooks.update().where(webhooks.c.id == webhook_id).values(values))


def delete_webhook(tx: Tx, webhook: Webhook) -> None:
    tx.run(webhooks.delete().where(webhooks.c.id == webhook.id))
    tx.notify(hub.work_of(webhook.drms, CHANGED))
