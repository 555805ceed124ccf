"""A folder as a zip. The owner's `tar` reads it, and we repack its output as it comes."""

import asyncio
import os
import stat
import tarfile
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from adapters.runner import Stream
from app.files.place import PART, Place
from schemas.errors import TryLater

OMISSIONS = "batchgate-omitted.txt"
EMPTY_ZIP = b"PK\x05\x06" + bytes(18)

_BLOCK = tarfile.BLOCKSIZE
_SAMPLE = 2**14
_FIRST_TIME, _LAST_TIME = 315_532_800, 4_354_819_198  # What a zip can express.
_KINDS = {tarfile.REGTYPE: stat.S_IFREG, tarfile.DIRTYPE: stat.S_IFDIR, tarfile.SYMTYPE: stat.S_IFLNK}

# tar neither follows links nor opens FIFOs.
_PACK = rf"""
find "$1/." -mindepth 1 -maxdepth 1 -quit && cd "$1" || exit
echo ready
exec tar -c --format=gnu --hard-dereference --numeric-owner --blocking-factor=128 --exclude='{PART}' -f - .
"""


class _Sink:
    def __init__(self) -> None:
        self.size = 0
        self._parts: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._parts.append(data)
        self.size += len(data)
        return len(data)

    def take(self) -> bytes:
        parts, self._parts, self.size = self._parts, [], 0
        return b"".join(parts)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass


@asynccontextmanager
async def zipping(place: Place) -> AsyncIterator[AsyncIterator[bytes]]:
    async with place.shell(_PACK) as stream:
        if await stream.read_line() != "ready":
            raise place.failure("read", await stream.finish())
        archive = ZipFile(sink := _Sink(), "w")
        try:
            yield _repack(stream, archive, sink)
        finally:
            archive.filelist.clear()  # Or else an abandoned one writes its index when it is collected.


async def _repack(stream: Stream, archive: ZipFile, sink: _Sink) -> AsyncIterator[bytes]:
    omitted = []
    while member := await _next_member(stream):
        if member.type not in _KINDS:
            omitted.append(f"{_text(member.name)}: a FIFO or device\n")
        elif member.isreg():
            async for _ in _copy(stream, member, archive):
                yield sink.take()
        elif member.name != ".":
            archive.writestr(_entry(member), os.fsencode(member.linkname))
        if sink.size >= _SAMPLE:
            yield sink.take()
    result = await stream.finish()
    if result.status not in (0, 1, 2):
        raise TryLater(f"The folder could not be read to its end: {result.words}.")
    if omitted or result.stderr:
        archive.writestr(OMISSIONS, "".join(omitted).encode() + result.stderr)
    await asyncio.to_thread(archive.close)
    yield sink.take()


async def _copy(stream: Stream, member: tarfile.TarInfo, archive: ZipFile) -> AsyncIterator[None]:
    """Pauses after each piece that it has written."""
    entry, sample = _entry(member), await _exactly(stream, min(member.size, _SAMPLE))
    # Always deflate, even if at level 0: streaming readers cannot find the end of a stored entry.
    entry.compress_type = ZIP_DEFLATED
    entry._compresslevel = int(len(zlib.compress(sample, 1)) < 0.8 * len(sample))  # type: ignore[attr-defined]
    with archive.open(entry, "w") as content:
        content.write(sample)
        left = member.size - len(sample)
        while left:
            if not (chunk := await stream.read(left)):
                raise _cut_short()
            left -= len(chunk)
            await asyncio.to_thread(content.write, chunk)
            yield
    await _exactly(stream, -member.size % _BLOCK)


async def _next_member(stream: Stream) -> tarfile.TarInfo | None:
    long: dict[bytes, str] = {}
    while any(header := await _exactly(stream, _BLOCK)):
        member = tarfile.TarInfo.frombuf(header, "utf-8", "surrogateescape")
        if member.type not in (tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK):
            member.name = long.get(tarfile.GNUTYPE_LONGNAME, member.name).rstrip("/")
            member.linkname = long.get(tarfile.GNUTYPE_LONGLINK, member.linkname)
            return member
        long[member.type] = os.fsdecode((await _exactly(stream, member.size + -member.size % _BLOCK)).rstrip(b"\0"))
    return None


def _entry(member: tarfile.TarInfo) -> ZipInfo:
    modified = time.gmtime(min(max(member.mtime, _FIRST_TIME), _LAST_TIME))
    entry = ZipInfo(_text(member.name) + "/" * member.isdir(), modified[:6])
    entry.external_attr = (_KINDS[member.type] | member.mode & 0o777) << 16
    entry.file_size = member.size
    return entry


def _text(name: str) -> str:
    """Bytes that are not UTF-8 are percent-encoded, which keeps such names apart."""
    escaped = (f"%{ord(sign) & 0xFF:02X}" if "\udc80" <= sign <= "\udcff" else sign for sign in name)
    return (name if name.isascii() else "".join(escaped)).removeprefix("./")


async def _exactly(stream: Stream, count: int) -> bytes:
    if len(data := await stream.read_exactly(count)) < count:
        raise _cut_short()
    return data


def _cut_short() -> TryLater:
    return TryLater("The folder could not be read to its end. Try again.")
