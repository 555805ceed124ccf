"""Which accounts the gateway may, and can, act as."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from cachetools import TTLCache

from adapters.accounts import Account, find_account, own_account
from adapters.runner import Runner
from app.config.identity import Access
from schemas.errors import DeniedByDrms, DrmCommunication, TryLater

_NOBODY = 65534
_SUCCESS_LASTS = 300
_FAILURE_LASTS = 5


class Accounts:
    def __init__(self) -> None:
        self._runner = Runner(timeout=10)
        # The directory may be on the network, and the shared threads may be busy with somebody's large request.
        self._lookups = ThreadPoolExecutor(4, "accounts")
        self._trials: TTLCache[Account, asyncio.Task[str | None]] = TTLCache(10_000, ttl=_SUCCESS_LASTS)

    async def usable(self, name: str, access: Access, by_local_token: bool) -> Account:
        """Raises DeniedByDrms."""
        account = await asyncio.get_running_loop().run_in_executor(self._lookups, find_account, name)
        if account.name in access.deny_accounts:
            raise DeniedByDrms(f"The site has barred the account {account.name}.")
        if account.uid == own_account().uid:
            if by_local_token:
                return account
            raise DeniedByDrms(f"{account.name} is the gateway's own account, which no outside identity may have.")
        if account.uid < access.first_uid or account.uid == _NOBODY:
            raise DeniedByDrms(f"{account.name} is a system account, and no job runs as one.")
        trial = self._trials.get(account) or self._trials.setdefault(account, asyncio.create_task(self._try(account)))
        if obstacle := await asyncio.shield(trial):
            raise DeniedByDrms(f"The gateway cannot act as {account.name}: {obstacle} Ask the site to allow it.")
        return account

    async def _try(self, account: Account) -> str | None:
        """What stands in the way."""
        try:
            result = await self._runner.run(["true"], account)
            obstacle = f"{result.words}." if result.status else None
        except DrmCommunication:
            self._trials.pop(account, None)
            raise
        except TryLater as error:
            obstacle = error.detail
        if obstacle:
            asyncio.get_running_loop().call_later(_FAILURE_LASTS, self._trials.pop, account, None)
        return obstacle
