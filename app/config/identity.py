"""The `[[issuers]]` and `[access]` tables."""

import ipaddress
import ssl
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, StringConstraints, model_validator

from app.config.section import Section
from schemas.identity import Scope

Word = Annotated[str, StringConstraints(min_length=1)]
Algorithm = Literal["RS256", "RS384", "RS512", "ES256", "ES384", "ES512"]


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def trusted_url(url: str) -> str:
    """Raises ValueError for an address from which keys could be forged on their way."""
    parts = urlsplit(url)
    if not parts.hostname or "#" in url or parts.scheme not in ("http", "https"):
        raise ValueError(f"{url!r} must be an https:// URL, with no # in it")
    if parts.scheme == "http" and not is_loopback(parts.hostname):
        raise ValueError(f"{url!r} must use https, since plain http is accepted only on loopback")
    return url


def load_authorities(file: Path) -> ssl.SSLContext:
    """Trusts these and no others. Raises ValueError."""
    try:
        return ssl.create_default_context(cafile=file)
    except OSError as error:
        cause = "It holds no certificates in PEM" if isinstance(error, ssl.SSLError) else error.strerror
        raise ValueError(f"cannot load the ca_file {file}: {cause}") from None


TrustedUrl = Annotated[str, AfterValidator(trusted_url)]
Words = Annotated[list[Word], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Rule(Section):
    """Applies to the tokens that meet all its conditions. With none, it applies to all of the issuer's."""

    subject: Word | None = None
    group: Word | None = None
    claims: dict[Word, Word] = {}
    """Each claim must have, or be a list that holds, the value."""
    account: Word | None = None
    """Shared by all who match, unless the rule names a subject."""
    scopes: list[Scope] = []

    @model_validator(mode="after")
    def _gives_something(self) -> Self:
        if not (self.account or self.scopes):
            raise ValueError("a rule must give an account, scopes or both")
        if Scope.ADMIN in self.scopes and not (self.subject or self.group or self.claims):
            raise ValueError("a rule that grants admin must name a subject, a group or claims")
        return self


class Issuer(Section):
    issuer: TrustedUrl
    """Exactly as the tokens' `iss` has it."""
    audience: Annotated[Words, Field(min_length=1)]
    any_audience: bool = False
    """Also accept the WLCG and SciTokens audiences that address every service."""
    jwks_url: TrustedUrl | None = None
    ca_file: str | None = None
    algorithms: Annotated[list[Algorithm], Field(min_length=1)] = ["RS256", "ES256"]
    accounts: dict[Word, Word] = {}
    """By subject."""
    account_claim: Word | None = None
    group_claims: Words = ["wlcg.groups", "groups"]
    rules: list[Rule] = []


class Access(Section):
    local_tokens: bool = True
    deny_users: list[Word] = []
    """As `/v1/me` and the audit log spell them."""
    deny_accounts: list[Word] = []
    first_uid: PositiveInt = 1000
    """Accounts below it are the system's."""
