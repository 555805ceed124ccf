"""Reads run on a few threads. Writes run on one, which commits all that waits together."""

import asyncio
import json
import logging
import queue
import secrets
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import Engine

from adapters.words import parts
from app.store.hub import Hub, Notice
from app.store.sql import Tx
from schemas.errors import InvalidArgument, OutOfResource

log = logging.getLogger(__name__)

CHANNEL = "batchgate"
WRITE_LOCK = 0x6267
_BATCH = 128
_PATIENCE = 20
_NOTICES_PER_MESSAGE = 150

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
Query = Callable[Concatenate[Tx, Arguments], Answer]


class _Write(NamedTuple):
    work: Callable[[Tx], Any]
    future: asyncio.Future[Any]


_Done = tuple[_Write, Any, Exception | None]


class Database:
    def __init__(self, engine: Engine, hub: Hub) -> None:
        self.engine = engine
        self.hub = hub
        self.shared = engine.dialect.name == "postgresql"
        """Whether other replicas may be using it."""
        self.origin = secrets.token_hex(4)
        driver = engine.dialect.loaded_dbapi
        self._outages = (driver.OperationalError, driver.InterfaceError, driver.InternalError)
        self._misfits = (driver.DataError, OverflowError, UnicodeEncodeError)
        self._local = threading.local()
        self._readers = ThreadPoolExecutor(8 if self.shared else 4, "reader")
        self._writes: queue.SimpleQueue[_Write | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write_forever, name="writer", daemon=True)
        self._writer.start()

    def close(self) -> None:
        self._writes.put(None)
        self._writer.join(2)
        self._readers.shutdown(wait=False, cancel_futures=True)

    async def read(self, query: Query[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        work = partial(self._read, query, *args, **kwargs)
        return await self._in_time(asyncio.get_running_loop().run_in_executor(self._readers, work))

    async def peek(self, query: Query[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        """Read a few rows by key. SQLite does that in less time than it takes to wake a thread."""
        if self.shared:
            return await self.read(query, *args, **kwargs)
        return self._read(query, *args, **kwargs)

    async def write(self, query: Query[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        """Run a query atomically and durably, alone among all replicas.

        It may be run again if a neighbour in its batch fails, so it must change nothing but the store.
        """
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._writes.put(_Write(lambda tx: query(tx, *args, **kwargs), future))
        return await self._in_time(future)

    async def _in_time(self, answer: Awaitable[Answer]) -> Answer:
        """A server that hangs keeps its connections open, so no time-out of the network notices."""
        if not self.shared:
            return await answer
        try:
            return await asyncio.wait_for(answer, _PATIENCE)
        except TimeoutError:
            raise OutOfResource("The gateway's database does not answer. Try again shortly.") from None

    def _read(self, query: Callable[..., Answer], *args: Any, **kwargs: Any) -> Answer:
        try:
            return query(self._tx(), *args, **kwargs)
        except Exception as error:
            if not self._is_outage(error):
                raise self._translated(error) from error.__cause__
        self._disconnect()  # It may only be that the server has restarted since we connected.
        try:
            return query(self._tx(), *args, **kwargs)
        except Exception as error:
            raise self._translated(error) from error

    def _tx(self) -> Tx:
        if not (tx := getattr(self._local, "tx", None)):
            tx = self._local.tx = Tx(self.engine.connect())
        return tx

    def _disconnect(self) -> None:
        if tx := vars(self._local).pop("tx", None):
            with suppress(Exception):
                tx.connection.invalidate()
                tx.connection.close()

    def _is_outage(self, error: BaseException) -> bool:
        return isinstance(getattr(error, "orig", error), self._outages)

    def _translated(self, error: Exception) -> Exception:
        if isinstance(getattr(error, "orig", error), self._misfits):
            return InvalidArgument("A value is out of range, or has a character that cannot be stored.")
        if not self._is_outage(error):
            return error
        self._disconnect()
        log.error("The database failed: %s", getattr(error, "orig", error))
        return OutOfResource("The gateway's database is full or out of reach. Try again shortly.")

    def _write_forever(self) -> None:
        while first := self._writes.get():
            batch = [first]
            while len(batch) < _BATCH and not self._writes.empty():
                if not (write := self._writes.get()):
                    self._writes.put(None)
                    break
                batch.append(write)
            try:
                done, notices = self._commit(batch)
            except Exception as error:
                failure = self._translated(error)
                self._disconnect()
                done, notices = [(write, None, failure) for write in batch], set()
            with suppress(RuntimeError):  # The loop has closed.
                first.future.get_loop().call_soon_threadsafe(self._deliver, done, notices)
        self._disconnect()

    def _commit(self, batch: list[_Write]) -> tuple[list[_Done], set[Notice]]:
        failed: list[_Done] = []
        remaining = list(batch)
        while True:
            tx = self._read(self._begin)
            done: list[_Done] = []
            try:
                for write in remaining:
                    done.append((write, write.work(tx), None))
            except Exception as error:
                if self._is_outage(error):
                    raise
                failed.append((remaining.pop(len(done)), None, self._translated(error)))
                tx.command("ROLLBACK")
                continue
            if self.shared:
                self._tell_replicas(tx)
            tx.command("COMMIT")
            return done + failed, tx.notices

    def _begin(self, tx: Tx) -> Tx:
        tx.notices = set()
        # The lock gives PostgreSQL SQLite's one writer, so event ids follow the order of commits.
        tx.command(f"BEGIN; SELECT pg_advisory_xact_lock({WRITE_LOCK})" if self.shared else "BEGIN IMMEDIATE")
        return tx

    def _tell_replicas(self, tx: Tx) -> None:
        numbers: list[Notice] = [(topic, detail) for topic, detail in tx.notices if isinstance(topic, int)]
        groups = parts(numbers, _NOTICES_PER_MESSAGE)
        # A message holds 8,000 bytes, and a text topic can be long.
        groups += [[notice] for notice in tx.notices if isinstance(notice[0], str)]
        if groups:
            messages = [json.dumps([self.origin, group], ensure_ascii=False) for group in groups]
            tx.command(f"SELECT pg_notify('{CHANNEL}', unnest(%s::text[]))", [messages])

    def _deliver(self, done: list[_Done], notices: set[Notice]) -> None:
        for write, answer, error in done:
            if write.future.done():
                continue
            if error:
                write.future.set_exception(error)
            else:
                write.future.set_result(answer)
        self.hub.publish(notices)
