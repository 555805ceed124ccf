"""Passes the notices of other replicas to this one's hub, and evicts a replica that keeps all from writing."""

import asyncio
import json
import logging

import psycopg

from app.store.database import CHANNEL, WRITE_LOCK, Database

log = logging.getLogger(__name__)

# PostgreSQL ends a transaction that is idle, but not one whose client stops in the middle of a pipeline.
_EVICT = f"""
SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND objid = {WRITE_LOCK} AND granted AND datname = current_database()
    AND usename = current_user AND wait_event_type = 'Client' AND state_change < now() - interval '3 s'
"""


async def relay_notices(db: Database) -> None:
    _, options = db.engine.dialect.create_connect_args(db.engine.url)
    while True:
        try:
            async with await psycopg.AsyncConnection.connect(**options, autocommit=True) as connection:
                await connection.execute(f"LISTEN {CHANNEL}")
                db.hub.ring_all()  # For whatever we missed while not listening.
                while True:
                    async for message in connection.notifies(timeout=0.5):
                        origin, notices = json.loads(message.payload)
                        if origin != db.origin:
                            db.hub.publish(notices)
                    if (await connection.execute(_EVICT)).rowcount:
                        log.warning("Ended the transaction of a replica that hangs")
        except psycopg.Error as error:
            log.warning("Not listening to the database: %s", error)
        await asyncio.sleep(0.5)
