"""Turns a bearer token into a caller."""

import time
from pathlib import Path

from cachetools import TTLCache

from adapters.accounts import Account, find_account, own_account
from adapters.runner import Runner
from app.auth.caller import Caller
from app.auth.local import signing_key, verify_token
from app.config.settings import Settings
from schemas.errors import DeniedByDrms, TryLater, Unauthenticated

_FIRST_USER_UID = 1000
_NOBODY = 65534


class Authenticator:
    def __init__(self, home: Path, settings: Settings) -> None:
        self._key = signing_key(home)
        self._runner = Runner(timeout=10)
        self._callers: TTLCache[str, Caller] = TTLCache(10_000, ttl=60)

    async def authenticate(self, token: str) -> Caller:
        caller = self._callers.get(token) or await self._identify(token)
        if caller.expires_at <= time.time():
            raise Unauthenticated("The token has expired. Get a new one.")
        return caller

    async def _identify(self, token: str) -> Caller:
        try:
            claims = verify_token(self._key, token)
        except Exception as error:  # python-jose raises many kinds for odd tokens.
            raise Unauthenticated(f"The token is not valid: {error} Get one with `batchgate token USER`.") from None
        account = find_account(claims["sub"])
        await self._check_account(account)
        caller = Caller(claims["sub"], account, frozenset(claims.get("scope", "").split()), claims["exp"])
        self._callers[token] = caller
        return caller

    async def _check_account(self, account: Account) -> None:
        if account.uid == own_account().uid:
            return
        if account.uid < _FIRST_USER_UID or account.uid == _NOBODY:
            raise DeniedByDrms(f"{account.name} is a system account, and no job runs as one.")
        try:
            result = await self._runner.run(["true"], account)
        except TryLater as error:
            raise DeniedByDrms(f"The gateway cannot act as {account.name}. {error.detail}") from None
        if result.status:
            raise DeniedByDrms(f"The gateway cannot act as {account.name}: {result.words}. Ask the site to allow it.")
