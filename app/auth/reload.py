"""Keeps the authenticator in step with `batchgate.toml` and the key file."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from app.auth.authenticator import Authenticator
from app.auth.local import KEY_FILE, Keyring
from app.config.settings import FILE_NAME, load_settings
from app.home import SetupError

log = logging.getLogger(__name__)

Content = TypeVar("Content")

_LOOK_EVERY = 0.4
_REVIEW_EVERY = 60


class _Watched(Generic[Content]):
    def __init__(self, path: Path, load: Callable[[Path], Content], follow: Callable[[Content], None]) -> None:
        self._path, self._load, self._follow = path, load, follow
        self._seen: tuple[int, ...] | None = None
        self._loaded: tuple[int, ...] | None = None

    def _stamp(self) -> tuple[int, ...] | None:
        with suppress(OSError):
            status = self._path.stat()
            return status.st_ino, status.st_size, status.st_ctime_ns
        return None

    async def catch_up(self) -> bool:
        """Whether it has changed. A file that is being saved, or is gone or broken, changes no rule."""
        before, self._seen = self._seen, self._stamp()
        if self._seen != before or self._seen == self._loaded:
            return False
        self._loaded = self._seen
        try:
            content = await asyncio.to_thread(self._load, self._path.parent) if self._seen else None
        except SetupError as error:
            log.error("The rules stay as they were. %s", error)
            return False
        if content is None or self._stamp() != self._seen:
            return False
        self._follow(content)
        log.debug("Read %s", self._path)
        return True


async def follow_files(home: Path, authenticator: Authenticator) -> None:
    settings = _Watched(home / FILE_NAME, load_settings, authenticator.follow)
    keys = _Watched(home / KEY_FILE, Keyring, authenticator.follow_keys)
    reviewed = time.monotonic()
    while True:
        await asyncio.sleep(_LOOK_EVERY)
        changed = [await settings.catch_up(), await keys.catch_up()]
        if any(changed) or time.monotonic() - reviewed > _REVIEW_EVERY:  # Accounts and issuers' keys change too.
            reviewed = time.monotonic()
            authenticator.forget_tokens()
            await authenticator.review_streams()
