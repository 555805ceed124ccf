"""Verifies the tokens of outside issuers: OIDC, and the WLCG and SciTokens profiles."""

from typing import Any

from jose import JOSEError, jwk

from app.auth.caller import Proof
from app.auth.claims import BadToken, Token, check_claims, scopes_in
from app.auth.issuer_keys import IssuerKeys, Jwk
from app.auth.mapping import claims_for_rules
from app.config.identity import Issuer

_ANY_AUDIENCE = ["https://wlcg.cern.ch/jwt/v1/any", "ANY"]
_VERSIONS = {"wlcg.ver": ("1",), "ver": ("scitoken:1", "scitoken:2", "scitokens:2")}
_SHORTEST_MODULUS = 342  # 2,048 bits in base64.


async def verify(token: Token, issuer: Issuer, keys: IssuerKeys) -> Proof:
    algorithm, claims = token.header.get("alg"), token.claims
    if algorithm not in issuer.algorithms:
        raise BadToken(f"must be signed with {' or '.join(issuer.algorithms)}")
    check_claims(claims, issuer.audience + _ANY_AUDIENCE if issuer.any_audience else issuer.audience)
    _check_profile(claims)
    fitting = [key for key in await keys.named(token.header.get("kid")) if _fits(key, algorithm)]
    if len(fitting) != 1:
        raise BadToken(f"names no single {algorithm} key of its issuer's (kid), of 2,048 bits or more if RSA")
    try:
        key = jwk.construct(fitting[0], algorithm)
    except (JOSEError, ValueError, TypeError, KeyError):
        raise BadToken("names a key that its issuer publishes in a broken form") from None
    if not token.is_signed_by(key, algorithm):
        raise BadToken("has a wrong signature")
    return Proof(issuer.issuer, claims["sub"], scopes_in(claims), claims_for_rules(issuer, claims), claims["exp"])


def _fits(key: Jwk, algorithm: str) -> bool:
    if key.get("alg", algorithm) != algorithm:
        return False
    if algorithm.startswith("ES"):
        return bool(key["kty"] == "EC")
    return key["kty"] == "RSA" and len(str(key.get("n"))) >= _SHORTEST_MODULUS


def _check_profile(claims: dict[str, Any]) -> None:
    """A new major version may mean something else by the same claims. Other issuers use `ver` for their own ends."""
    for name, known in _VERSIONS.items():
        version = str(claims.get(name))
        of_profile = name in claims and (name != "ver" or version.startswith("scitoken"))
        if of_profile and version.partition(".")[0] not in known:
            raise BadToken(f"follows an unknown version of its profile ({name})")
