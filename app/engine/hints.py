"""Watches the folder in which jobs say that they have started or ended."""

import asyncio
import os
from contextlib import suppress

from app.engine.term import Term
from app.ids import Kind

# Polled, since inotify misses what NFS clients write.
_WHILE_RUNNING = 0.008
_OTHERWISE = 0.1


async def watch_hints(term: Term) -> None:
    folder, prefix = os.path.split(term.site.hints)
    while True:
        for name in await asyncio.to_thread(_collect, folder, prefix):
            job_id, _, kind = name.removeprefix(prefix).partition(".")
            term.hint(Kind.JOB.read(job_id), ended=kind == "end")
        await asyncio.sleep(_WHILE_RUNNING if term.executing else _OTHERWISE)


def _collect(folder: str, prefix: str) -> list[str]:
    names = []
    for name in os.listdir(folder):
        if name.startswith(prefix):
            with suppress(OSError):  # One that we cannot remove would be a hint for ever.
                os.unlink(os.path.join(folder, name))
                names.append(name)
    return names
