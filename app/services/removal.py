"""Removes the folders of what has been reaped or destroyed."""

import asyncio
import logging
from collections.abc import Sequence

from adapters.accounts import find_account
from app.gateway import Gateway
from app.store.arrays import ArrayRow
from app.store.rows import JobRow
from app.store.tables import Session

log = logging.getLogger(__name__)

_PATIENCE = 5
_TIMEOUT = 3600
# A program may have left folders that cannot be written.
_REMOVE = """xargs -0 sh -c 'rm -rf --one-file-system -- "$@" 2>/dev/null && exit
find "$@" -xdev -type d ! -perm -700 -exec chmod u+rwx {} \\; 2>/dev/null
rm -rf --one-file-system -- "$@"' sh"""


async def remove_paths(gateway: Gateway, resource: JobRow | ArrayRow | Session, paths: Sequence[str]) -> None:
    """As their owner. A large folder goes on being removed after this returns."""

    async def remove() -> None:
        runner, account = gateway.site(resource.drms).files, find_account(resource.account)
        result = await runner.run(
            ["/bin/sh", "-c", _REMOVE], account, input="\0".join(paths).encode(), timeout=_TIMEOUT
        )
        if result.status:
            log.warning("Cannot remove all of %s: %s", paths[0], result.words)

    if paths:
        await asyncio.wait([gateway.tasks.spawn(remove())], timeout=_PATIENCE)
