"""Checks an installation, and says how to mend what fails. It changes nothing of a running gateway's."""

import asyncio
import os
import stat
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from adapters.accounts import Account, own_account
from app.admin.trial import run_trial_job, trial_gateway
from app.auth.accounts import Accounts
from app.auth.audit import AuditLog
from app.auth.issuer_keys import fetch_keys
from app.auth.local import Keyring
from app.config.identity import Issuer
from app.config.settings import FILE_NAME, Settings, load_settings
from app.engine.site import Site
from app.home import SetupError
from app.server import tls_files
from app.store.schema import check_database
from schemas.errors import DeniedByDrms, GatewayError

USERS_GROUP = "batchgate-users"


def sudoers_rule(gateway_account: str, group: str = USERS_GROUP) -> str:
    return f"{gateway_account} ALL = (%{group}, !root) NOPASSWD: /usr/bin/env"


class Doctor:
    def __init__(self, home: Path, say: Callable[[str], None]) -> None:
        self._home, self._say = home, say
        self._accounts = Accounts()
        self.faults = 0

    async def examine(self, user: str | None, patience: float) -> None:
        try:
            settings = load_settings(self._home)
        except SetupError as error:
            return self._fail("configuration", str(error))
        path = self._home / FILE_NAME
        self._say(f"ok    configuration: {path if path.exists() else 'the defaults'}")
        await self._check("state folder", asyncio.to_thread(self._state_folder, settings))
        await self._check("database", asyncio.to_thread(check_database, self._home, settings.database_url))
        if settings.server.tls_certificate:
            await self._check("TLS", asyncio.to_thread(lambda: tls_files(self._home, settings.server)[0]))
        for issuer in settings.issuers:
            await self._check(f"issuer {issuer.issuer}", asyncio.to_thread(self._issuer, issuer))
        for name in _mapped_accounts(settings):
            await self._check(f"mapped account {name}", self._account(settings, name, by_local_token=False))
        await self._examine_sites(settings, await self._trial_account(settings, user), patience)
        return None

    async def _check(self, subject: str, finding: Awaitable[object]) -> bool:
        try:
            self._say(f"ok    {subject}: {await finding}")
        except (SetupError, GatewayError) as error:
            self._fail(subject, str(error))
            return False
        return True

    def _fail(self, subject: str, cause: str) -> None:
        self.faults += 1
        self._say(f"FAIL  {subject}: {cause}")

    def _state_folder(self, settings: Settings) -> Path:
        Keyring(self._home)
        AuditLog(self._home / settings.server.audit_log)
        return self._home

    def _issuer(self, issuer: Issuer) -> str:
        try:
            keys = fetch_keys(self._home, issuer)
        except (OSError, ValueError) as error:
            raise SetupError(f"{error}. Check issuer, jwks_url and ca_file, and that this host can reach it.") from None
        if not (issuer.accounts or issuer.account_claim or any(rule.account for rule in issuer.rules)):
            raise SetupError("None of its users gets an account. Set accounts, account_claim or rules.")
        return f"its keys are {', '.join(str(key.get('kid', 'unnamed')) for key in keys)}"

    async def _account(self, settings: Settings, name: str, by_local_token: bool) -> str:
        try:
            account = await self._accounts.usable(name, settings.access, by_local_token)
        except DeniedByDrms as error:
            rule = sudoers_rule(own_account().name)
            mend = f" Put {name} in the group {USERS_GROUP}, and this in /etc/sudoers.d/batchgate: {rule}"
            raise SetupError(error.detail + (mend if "sudo" in error.detail else "")) from None
        if account.uid == os.geteuid():
            return "it is the gateway's own"
        return f"the gateway can act as it, {'through sudo' if os.geteuid() else 'as root'}"

    async def _trial_account(self, settings: Settings, user: str | None) -> str | None:
        if user:
            return user if await self._check(f"account {user}", self._account(settings, user, True)) else None
        if 0 < os.geteuid() < settings.access.first_uid:
            self._say("skip  jobs: the gateway has a system account. Add --user NAME to run a job on each DRMS.")
            return None
        return own_account().name

    async def _examine_sites(self, settings: Settings, user: str | None, patience: float) -> None:
        tables = dict(settings.drms)
        for name, table in settings.drms.items():
            subject = f"drms {name}, hint_dir"
            if table.hint_dir and not await self._check(subject, asyncio.to_thread(_hint_dir, table.hint_dir)):
                tables[name] = table.model_copy(update={"hint_dir": None})
        async with trial_gateway(Settings(drms=tables)) as gateway:

            async def examine(site: Site) -> None:
                check = partial(self._check_site, site)
                if site.settings.operator_account:
                    await check("operator_account", _operator(site))
                if await check("scheduler", _scheduler(site)) and user:
                    account = await self._accounts.usable(user, settings.access, by_local_token=True)
                    if await check("work_root", _work_root(site, account)):
                        await check("job", run_trial_job(gateway, site, account, patience))

            await asyncio.gather(*map(examine, gateway.sites.values()))

    async def _check_site(self, site: Site, subject: str, finding: Awaitable[object]) -> bool:
        return await self._check(f"drms {site.name}, {subject}", finding)


def _mapped_accounts(settings: Settings) -> list[str]:
    named = {name for issuer in settings.issuers for name in issuer.accounts.values()}
    named |= {rule.account for issuer in settings.issuers for rule in issuer.rules if rule.account}
    return sorted(named - set(settings.access.deny_accounts))


def _hint_dir(folder: str) -> str:
    status = os.stat(folder) if os.path.isdir(folder) else None
    if not status or stat.S_IMODE(status.st_mode) & 0o1733 != 0o1733 or os.geteuid() not in (0, status.st_uid):
        raise SetupError(
            f"Jobs must be able to write in {folder}, and the gateway to empty it. "
            f"As root: install -d -m 1733 -o {own_account().name} {folder}"
        )
    return folder


async def _operator(site: Site) -> str:
    operator = site.adapter.context.operator
    assert operator
    if (result := await site.runner.run(["true"], operator)).status:
        raise SetupError(f"The gateway cannot act as {operator.name}: {result.words}. Add it to the sudoers rule.")
    return operator.name


async def _scheduler(site: Site) -> str:
    try:
        version = (await site.adapter.describe()).version
        machines = await site.adapter.machines()
    except GatewayError as error:
        raise SetupError(
            f"{error.detail} Check that it is up, and that env in [drms.{site.name}] has all that its commands need."
        ) from None
    return f"{site.adapter.traits.drms_name} {version}, machines: {len(machines)}"


async def _work_root(site: Site, account: Account) -> str:
    folder = site.settings.work_root_of(account)
    try:
        await site.check_work_root(account, folder)
    except GatewayError as error:
        raise SetupError(f"{error.detail} Set work_root to a place where {account.name} can make a folder.") from None
    return folder
