"""The stream of server-sent events. It reads the log at the client's pace, so a slow one costs one page."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from typing import NamedTuple

from app.auth.caller import Caller
from app.engine.notifier import notification_of
from app.gateway import Gateway
from app.ids import Kind
from app.services.access import own_array, own_job
from app.store import arrays, events, hub
from app.store.sql import Tx
from schemas.errors import Gone, TryLater
from schemas.events import ArrayCounts, EventFilter

HEARTBEAT = 10
_PAGE = 500
_COUNTS_EVERY = 0.25


class _Cursor(NamedTuple):
    owner: str
    equal: tuple[tuple[str, str | int], ...]
    coalesce: bool
    position: int
    """0 stands for the oldest event that is kept."""


class _Chunk(NamedTuple):
    frames: str
    position: int
    more: bool


_gathering: dict[_Cursor, asyncio.Task[_Chunk]] = {}


async def open_stream(gateway: Gateway, caller: Caller, wanted: EventFilter) -> AsyncIterator[str]:
    """All that can be refused is refused here, before the answer begins."""
    drms = wanted.drms and gateway.site(wanted.drms).name
    job_id = wanted.job_id and (await own_job(gateway, caller, wanted.job_id)).id
    array_id = wanted.job_array_id and (await own_array(gateway, caller, wanted.job_array_id)).id
    equal = {"drms": drms, "session_name": wanted.session_name, "job_id": job_id, "array_id": array_id}
    position = await gateway.db.peek(_starting_point, wanted.last_event_id)
    cursor = _Cursor(caller.user, tuple((k, v) for k, v in equal.items() if v), wanted.coalesce, position)
    first = "retry: 1000\n" + (f"id: {position}\n\n" if wanted.last_event_id is None else "\n")
    if wanted.coalesce and array_id:
        first += await gateway.db.read(_count_frames, [array_id])
    return _frames(gateway, cursor, job_id or array_id or hub.events_of(caller.user), first)


def _starting_point(tx: Tx, asked: int | None) -> int:
    last = events.last_event_id(tx)
    if asked and not events.last_pruned_id(tx) <= asked <= last:
        raise Gone("The events after that id are no longer kept. Read the jobs anew, and listen without an id.")
    return last if asked is None else asked


async def _frames(gateway: Gateway, cursor: _Cursor, topic: hub.Topic, first: str) -> AsyncIterator[str]:
    with gateway.hub.listen(topic) as bell:
        yield first
        spoke_at = time.monotonic()
        while not gateway.hub.closing:
            try:
                frames, position, more = await _next_chunk(gateway, cursor)
            except (Gone, TryLater):  # The client will connect again, and be told.
                return
            cursor = cursor._replace(position=position)
            if frames or time.monotonic() - spoke_at >= HEARTBEAT - 1:
                # The id keeps a quiet stream's cursor from growing too old.
                yield frames or f": heartbeat\nid: {position}\n\n"
                spoke_at = time.monotonic()
            if not more:
                if frames and cursor.coalesce:
                    await asyncio.sleep(_COUNTS_EVERY)
                await bell.wait(spoke_at + HEARTBEAT - time.monotonic())


async def _next_chunk(gateway: Gateway, cursor: _Cursor) -> _Chunk:
    """Streams that are woken together at one place share one read."""

    async def read() -> _Chunk:
        del _gathering[cursor]  # One that comes later may know of events that this read would miss.
        return await gateway.db.read(_render, cursor)

    if cursor not in _gathering:
        _gathering[cursor] = asyncio.create_task(read())
    return await asyncio.shield(_gathering[cursor])


def _render(tx: Tx, cursor: _Cursor) -> _Chunk:
    most = 10 * _PAGE if cursor.coalesce else _PAGE
    page = events.events_after(tx, cursor.owner, cursor.position, dict(cursor.equal), most)
    if page.pruned > cursor.position > 0:
        raise Gone("The reader has fallen behind the events that are kept.")
    told = [event for event in page.events if not (cursor.coalesce and event.array_id)]
    frames = "".join(f"id: {event.id}\ndata: {notification_of(event).to_json()}\n\n" for event in told)
    if len(told) < len(page.events):
        # Counts go first: a client that resumes after an id must have had all that came before it.
        moved = {event.array_id for event in page.events if event.array_id}
        frames = f"{_count_frames(tx, sorted(moved))}{frames}id: {page.position}\n\n"
    return _Chunk(frames, page.position, len(page.events) == most)


def _count_frames(tx: Tx, array_ids: Iterable[int]) -> str:
    frames = ""
    for array_id in array_ids:
        counts = arrays.count_members(tx, array_id)
        news = ArrayCounts(job_array_id=Kind.ARRAY.spell(array_id), size=sum(counts.values()), counts=counts)
        frames += f"data: {news.to_json()}\n\n"
    return frames
