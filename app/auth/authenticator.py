"""Turns a bearer token into an identity, by the site's rules as they are now."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

from app.auth import outside
from app.auth.accounts import Accounts
from app.auth.bucket import Bucket
from app.auth.caller import LOCAL_ISSUER, Caller, Proof
from app.auth.claims import BadToken, Token, check_expiry, parse
from app.auth.issuer_keys import IssuerKeys, source_of
from app.auth.local import Keyring
from app.auth.mapping import Mapping, map_account, map_scopes, shared_accounts
from app.auth.usage import Identity, Usage
from app.config.identity import Issuer
from app.config.settings import Settings
from app.home import SetupError
from schemas.errors import DeniedByDrms, TryLater, Unauthenticated

_CACHED_TOKENS = 10_000


class Authenticator:
    def __init__(self, home: Path, settings: Settings) -> None:
        self.usages: WeakValueDictionary[str, Usage] = WeakValueDictionary()
        self.issuer_keys: dict[str, IssuerKeys] = {}
        self._home = home
        self._rate = settings.limits.requests_per_second
        self._accounts = Accounts()
        self._keys_by_source: dict[str, IssuerKeys] = {}
        self._known: dict[bytes, Identity] = {}
        self.follow(settings)
        self.keyring = Keyring(home)

    def follow(self, settings: Settings) -> None:
        """Take up new issuers, rules and deny lists."""
        self._access = settings.access
        self._issuers = {issuer.issuer: issuer for issuer in settings.issuers}
        self._shared = shared_accounts(settings.issuers)
        for issuer in settings.issuers:
            if source_of(issuer) not in self._keys_by_source:
                self._keys_by_source[source_of(issuer)] = IssuerKeys(self._home, issuer)
        self.issuer_keys = {issuer.issuer: self._keys_by_source[source_of(issuer)] for issuer in settings.issuers}
        self.forget_tokens()

    def follow_keys(self, keyring: Keyring) -> None:
        keyring.succeed(self.keyring)
        self.keyring = keyring
        self.forget_tokens()

    def forget_tokens(self) -> None:
        self._known = {}

    def recall(self, header: bytes) -> Identity | None:
        """The identity of an Authorization header that has been verified lately."""
        identity = self._known.get(header)
        return identity if identity and identity.expires_at > time.time() else None

    async def authenticate(self, header: bytes) -> Identity:
        """Raises Unauthenticated, or TryLater if the issuer's keys cannot be had."""
        known = self._known  # If the rules change meanwhile, the answer goes into a cache that is dropped.
        scheme, _, text = header.decode("latin-1").partition(" ")
        if scheme.lower() != "bearer":
            raise self.refusal("Send a token as `Authorization: Bearer TOKEN`.")
        try:
            identity = await self.identify(await self._verify(text.strip()))
        except BadToken as fault:
            raise self.refusal(f"The token {fault}.") from None
        if identity.caller:
            if len(known) >= _CACHED_TOKENS:
                del known[next(iter(known))]
            known[header] = identity
        return identity

    def refusal(self, cause: str) -> Unauthenticated:
        accepted = [f"{name} for the audience {' or '.join(issuer.audience)}" for name, issuer in self._issuers.items()]
        accepted += ["`batchgate token USER`"] if self._access.local_tokens else []
        return Unauthenticated(f"{cause} This gateway accepts tokens from {'; '.join(accepted) or 'nobody'}.")

    async def _verify(self, text: str) -> Proof:
        token = parse(text)
        if issuer := self._issuer(token.claims.get("iss")):
            return await outside.verify(token, issuer, self.issuer_keys[issuer.issuer])
        return self.verify_local(token)

    def verify_local(self, token: Token, audience: str = LOCAL_ISSUER) -> Proof:
        if self.keyring.is_outdated():  # A token of a new key must work from its first moment.
            with suppress(SetupError):
                self.follow_keys(Keyring(self._home))
        return self.keyring.verify(token, audience)

    def _issuer(self, name: object) -> Issuer | None:
        """None for the gateway itself."""
        if name == LOCAL_ISSUER and self._access.local_tokens:
            return None
        if isinstance(name, str) and name in self._issuers:
            return self._issuers[name]
        raise BadToken("is from an issuer (iss) that is not accepted")

    async def identify(self, proof: Proof) -> Identity:
        """Raises BadToken."""
        check_expiry(proof.expires_at)
        if issuer := self._issuer(proof.issuer):
            mapping, scopes, expires_at = map_account(issuer, proof), map_scopes(issuer, proof), proof.expires_at
        else:
            mapping = Mapping(proof.subject, "A token from `batchgate token` names its account.")
            scopes, expires_at = frozenset(proof.scopes), self.keyring.end_of(proof)
        if proof.user in self._access.deny_users:
            mapping = Mapping(None, f"The site has barred the user {proof.user}.")
        caller, explanation = None, mapping.explanation
        if mapping.account:
            try:
                account = await self._accounts.usable(mapping.account, self._access, proof.is_local)
                caller = Caller(proof.user, account, scopes, expires_at, account.name in self._shared)
            except DeniedByDrms as error:
                explanation += f" {error.detail}"
        return Identity(proof, scopes, expires_at, caller, explanation, self.usage_of(proof.user))

    def usage_of(self, user: str) -> Usage:
        """It lasts for as long as a request or a remembered token holds it."""
        return self.usages.get(user) or self.usages.setdefault(user, Usage(Bucket(self._rate, self._rate)))

    async def review_streams(self) -> None:
        """End the streams that could no longer be opened, and shorten those whose key is being retired."""
        for usage in list(self.usages.values()):
            ends: dict[Identity, float] = {}
            for limit, identity in list(usage.streams.items()):
                if identity not in ends:
                    ends[identity] = await self._end_of(identity)
                if ends[identity] < identity.expires_at and limit in usage.streams and not limit.expired():
                    limit.reschedule(asyncio.get_running_loop().time() + ends[identity] - time.time())

    async def _end_of(self, before: Identity) -> float:
        with suppress(BadToken):
            try:
                now = await self.identify(before.proof._replace(expires_at=float("inf")))
            except TryLater:
                return before.expires_at
            same_account = now.caller and before.caller and now.caller.account.name == before.caller.account.name
            if same_account and now.scopes >= before.scopes:
                return now.expires_at
        return 0
