"""The checks that every token must pass, whoever signed it."""

import time
from collections.abc import Collection
from typing import Any, NamedTuple

from jose import JOSEError, jws, jwt
from jose.backends.base import Key

_LONGEST = 32_768
_CLOCK_SKEW = 60
_YEAR_3000 = 32_503_680_000


class BadToken(Exception):
    """Its message completes "The token ..."."""


class Token(NamedTuple):
    """Not yet verified."""

    text: str
    header: dict[str, Any]
    claims: dict[str, Any]

    def is_signed_by(self, key: Key | str, algorithm: str) -> bool:
        try:
            jws.verify(self.text, key, [algorithm])
        except JOSEError:
            return False
        return True


def parse(text: str) -> Token:
    if len(text) > _LONGEST:
        raise BadToken(f"is longer than {_LONGEST} characters")
    try:
        token = Token(text, dict(jwt.get_unverified_header(text)), dict(jwt.get_unverified_claims(text)))
    except (JOSEError, RecursionError, ValueError):
        raise BadToken("is not a JWT") from None
    if "crit" in token.header:
        raise BadToken("has critical header extensions, and none is supported")
    return token


def check_claims(claims: dict[str, Any], audiences: Collection[str]) -> None:
    """python-jose would pass a token without `exp` or `aud`, and takes only one audience."""
    if not _is_instant(claims.get("exp")):
        raise BadToken("has no valid expiry (exp)")
    check_expiry(claims["exp"])
    if not _is_instant(start := claims.get("nbf", 0)) or start > time.time() + _CLOCK_SKEW:
        raise BadToken("is not valid yet (nbf)")
    if not any(audience in audiences for audience in texts(claims.get("aud"))):
        raise BadToken("is for another audience (aud)" if "aud" in claims else "names no audience (aud)")
    subject = claims.get("sub")
    if not (isinstance(subject, str) and subject.isprintable() and 0 < len(subject) <= 255):
        raise BadToken("has no subject (sub) of 1 to 255 printable characters, which jobs need as their owner")


def check_expiry(expires_at: float) -> None:
    if expires_at <= time.time():
        raise BadToken("has expired")


def texts(claim: Any) -> list[str]:
    """A claim that may be one string or a list of them."""
    return [value for value in (claim if isinstance(claim, list) else [claim]) if isinstance(value, str)]


def scopes_in(claims: dict[str, Any]) -> list[str]:
    return " ".join(texts(claims.get("scope", claims.get("scp")))).split()


def _is_instant(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < _YEAR_3000
