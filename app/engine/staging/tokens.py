"""Replaces tokens in a stream of bytes."""

import asyncio
import re
from collections.abc import AsyncIterable, AsyncIterator, Mapping

_PIECE = 2**16
_WORK = 2**20
"""About how many comparisons are made before the event loop gets a turn."""


async def replace_tokens(chunks: AsyncIterable[bytes], tokens: Mapping[str, str]) -> AsyncIterator[bytes]:
    """In one pass, so that no value is searched, and with the longest token that fits at each place."""
    values = {token.encode(): value.encode() for token, value in tokens.items()}
    longest_first = sorted(values, key=len, reverse=True)
    pattern = await asyncio.to_thread(re.compile, b"|".join(map(re.escape, longest_first)))
    overlap, stride = len(longest_first[0]) - 1, min(max(_WORK // sum(map(len, values)), 256), 2**14)
    waiting, done = b"", bytearray()
    async for piece in _pieces(chunks, stride):
        waiting += piece
        # A token that starts after this may go on in the next piece.
        certain, at = len(waiting) - (overlap if piece else 0), 0
        for found in pattern.finditer(waiting):
            if found.start() >= certain:
                break
            done += waiting[at : found.start()] + values[found[0]]
            at = found.end()
            if len(done) >= _PIECE:
                yield bytes(done)
                done.clear()
        done += waiting[at : max(at, certain)]
        waiting = waiting[max(at, certain) :]
        if len(done) >= _PIECE or not piece:
            yield bytes(done)
            done.clear()


async def _pieces(chunks: AsyncIterable[bytes], size: int) -> AsyncIterator[bytes]:
    """The last one is empty, and no other."""
    async for chunk in chunks:
        for at in range(0, len(chunk), size):
            yield chunk[at : at + size]
            await asyncio.sleep(0)
    yield b""
