"""Passes the notices of other replicas to this one's hub."""

import asyncio
import json
import logging

import psycopg

from app.store.database import CHANNEL, Database

log = logging.getLogger(__name__)


async def relay_notices(db: Database) -> None:
    _, options = db.engine.dialect.create_connect_args(db.engine.url)
    while True:
        try:
            async with await psycopg.AsyncConnection.connect(**options, autocommit=True) as connection:
                await connection.execute(f"LISTEN {CHANNEL}")
                db.hub.ring_all()  # For whatever we missed while not listening.
                async for message in connection.notifies():
                    origin, notices = json.loads(message.payload)
                    if origin != db.origin:
                        db.hub.publish(notices)
        except psycopg.Error as error:
            log.warning("Not listening to the database: %s", error)
        await asyncio.sleep(0.5)
