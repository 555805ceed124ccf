"""Keeps the authenticator in step with `batchgate.toml` and the key file."""

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from app.auth.authenticator import Authenticator
from app.auth.local import KEY_FILE, Keyring
from app.config.settings import FILE_NAME, Settings, load_settings
from app.home import SetupError, stamp_of

log = logging.getLogger(__name__)

Content = TypeVar("Content")

_LIVE = ("issuers", "access")
_LOOK_EVERY = 0.4
_REVIEW_EVERY = 60


class _Watched(Generic[Content]):
    def __init__(self, path: Path, load: Callable[[Path], Content], follow: Callable[[Content], None]) -> None:
        self._path, self._load, self._follow = path, load, follow
        self._seen: tuple[int, ...] | None = None
        self._loaded: tuple[int, ...] | None = None

    async def catch_up(self) -> bool:
        """Whether it has changed. A file that is being saved, or is gone or broken, changes no rule."""
        before, self._seen = self._seen, stamp_of(self._path)
        if self._seen != before or self._seen == self._loaded:
            return False
        self._loaded = self._seen
        try:
            content = await asyncio.to_thread(self._load, self._path.parent) if self._seen else None
        except SetupError as error:
            log.error("The rules stay as they were. %s", error)
            return False
        if content is None or stamp_of(self._path) != self._seen:
            return False
        self._follow(content)
        return True


async def follow_files(home: Path, started_with: Settings, authenticator: Authenticator) -> None:
    last = started_with

    def follow(now: Settings) -> None:
        nonlocal last
        authenticator.follow(now)
        if now != last:
            waiting = [name for name, value in now if name not in _LIVE and value != getattr(started_with, name)]
            rest = f" These take a restart: {', '.join(waiting)}." if waiting else ""
            log.info("The issuers and access rules in %s are in force.%s", FILE_NAME, rest)
        last = now

    settings = _Watched(home / FILE_NAME, load_settings, follow)
    keys = _Watched(home / KEY_FILE, Keyring, authenticator.follow_keys)
    reviewed = time.monotonic()
    while True:
        await asyncio.sleep(_LOOK_EVERY)
        changed = [await settings.catch_up(), await keys.catch_up()]
        if any(changed) or time.monotonic() - reviewed > _REVIEW_EVERY:  # Accounts and issuers' keys change too.
            reviewed = time.monotonic()
            authenticator.forget_tokens()
            await authenticator.review_streams()
