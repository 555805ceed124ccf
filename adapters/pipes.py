"""Our ends of a running command's input and output."""

import asyncio
import fcntl
import os
from collections.abc import Callable
from contextlib import suppress

from schemas.errors import TryLater

CHUNK = 2**20
_SMALL_CHUNK = 2**16


class Pipes:
    """Plain descriptors, since asyncio's streams would copy each byte twice more."""

    def __init__(self, stdin: int, stdout: int, patience: float) -> None:
        self.patience = patience
        """Seconds for which the command may keep a read or a write waiting."""
        self._stdin: int | None = stdin
        self._stdout = stdout
        self._ahead = bytearray()
        self._moved = 0
        os.set_blocking(stdin, False)
        os.set_blocking(stdout, False)

    async def read(self, most: int = CHUNK) -> bytes:
        """What there is, up to `most` bytes. It is empty at the end."""
        if not self._ahead:
            return await self._receive(min(most, CHUNK))
        chunk = bytes(self._ahead[:most])
        del self._ahead[:most]
        return chunk

    async def read_exactly(self, count: int) -> bytes:
        """Fewer only at the end."""
        while len(self._ahead) < count and (chunk := await self._receive(_SMALL_CHUNK)):
            self._ahead += chunk
        return await self.read(count) if self._ahead else b""

    async def read_line(self) -> str:
        """A short line, without its end."""
        while b"\n" not in self._ahead and len(self._ahead) < _SMALL_CHUNK:
            if not (chunk := await self._receive(_SMALL_CHUNK)):
                break
            self._ahead += chunk
        line, _, self._ahead = self._ahead.partition(b"\n")
        return line.decode(errors="replace")

    async def write(self, data: bytes) -> None:
        """Raises BrokenPipeError if the command has gone."""
        assert self._stdin is not None
        loop, left = asyncio.get_running_loop(), memoryview(data)
        self._count(self._stdin, len(data))
        while left:
            try:
                left = left[os.write(self._stdin, left) :]
            except BlockingIOError:
                await self._ready(self._stdin, loop.add_writer, loop.remove_writer)

    def end_input(self) -> None:
        if self._stdin is not None:
            os.close(self._stdin)
            self._stdin = None

    def close(self) -> None:
        self.end_input()
        os.close(self._stdout)

    async def _receive(self, most: int) -> bytes:
        loop = asyncio.get_running_loop()
        await asyncio.sleep(0)  # A fast command and a fast client must not keep the loop to themselves.
        while True:
            try:
                chunk = os.read(self._stdout, most)
            except BlockingIOError:
                await self._ready(self._stdout, loop.add_reader, loop.remove_reader)
            else:
                self._count(self._stdout, len(chunk))
                return chunk

    def _count(self, descriptor: int, size: int) -> None:
        """Only a bulk transfer gets a wide pipe, since Linux rations them."""
        if self._moved < CHUNK <= self._moved + size:
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, CHUNK)
        self._moved += size

    async def _ready(self, descriptor: int, watch: Callable[..., None], unwatch: Callable[[int], bool]) -> None:
        ready = asyncio.Event()
        watch(descriptor, ready.set)
        try:
            async with asyncio.timeout(self.patience):
                await ready.wait()
        except TimeoutError:
            raise TryLater(f"The file system has not answered for {self.patience:g} s. Try again.") from None
        finally:
            unwatch(descriptor)
