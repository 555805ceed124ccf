"""Reads a file, which may be growing."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from adapters.runner import Result, Stream
from app.files.place import Place
from schemas.errors import InvalidArgument, TryLater

# Size and bytes come from one descriptor, so a file that is replaced meanwhile is still read whole.
# Opening anew each time also gets past what NFS has cached.
_SERVE = r"""
while read -r verb offset count; do
    if [ "$verb" = send ]; then
        dd bs=256K iflag=skip_bytes,count_bytes skip="$offset" count="$count" status=none <&3 &&
            [ "$(stat -c %s - <&3)" -ge $((offset + count)) ] || exit
    elif [ -f "$1" ]; then
        [ -r "$1" ] || { echo "error Permission denied" && continue; }
        exec 3<"$1"
        stat -c 'file %s %i-%s-%.9Y' - <&3 || exit
    elif [ -d "$1" ]; then echo folder
    elif [ -e "$1" ]; then echo special
    else
        said=$(stat -L -c '' -- "$1" 2>&1) && said="No such file or directory"
        echo "error ${said##*: }"
    fi
done
"""


class IsFolder(InvalidArgument):
    pass


class IsSpecial(InvalidArgument):
    pass


class Version(NamedTuple):
    size: int
    tag: str
    """It changes whenever the content does."""


class Reader:
    def __init__(self, place: Place, stream: Stream) -> None:
        self._place = place
        self._stream = stream

    async def open(self) -> Version:
        """Open whatever is at the path now."""
        await self._ask("open")
        match (await self._stream.read_line()).split(" "):
            case ["file", size, tag] if size.isdecimal():
                return Version(int(size), tag)
            case ["folder"]:
                raise IsFolder(f"{self._place.path} is a folder. Name a file.")
            case ["special"]:
                raise IsSpecial(f"{self._place.path} is a FIFO, socket or device. Only regular files can be read.")
            case ["error", *words]:
                raise self._place.failure("read", Result(1, b"", " ".join(words).encode()))
        raise self._place.failure("read", await self._stream.finish())

    async def chunks(self, start: int, end: int) -> AsyncIterator[bytes]:
        """Once for each `open`."""
        if start < end:
            await self._ask(f"send {start} {end - start}")
        while start < end:
            if not (chunk := await self._stream.read(end - start)):
                raise TryLater(f"{self._place.path} shrank or failed while it was read. Try again.")
            start += len(chunk)
            yield chunk

    async def _ask(self, request: str) -> None:
        with suppress(BrokenPipeError):  # The next read tells why.
            await self._stream.write(f"{request}\n".encode())


@asynccontextmanager
async def reading(place: Place) -> AsyncIterator[Reader]:
    async with place.shell(_SERVE) as stream:
        yield Reader(place, stream)
