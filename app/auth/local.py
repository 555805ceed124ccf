"""Tokens signed with the gateway's own key.

The key file's first line is the key in use. Each further line is a retired key, and when it stops counting.
"""

import hashlib
import math
import os
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from jose import jwt

from app.auth.caller import LOCAL_ISSUER, Proof
from app.auth.claims import BadToken, Token, check_claims, scopes_in
from app.home import SetupError, stamp_of, write_whole

KEY_FILE = "signing.key"
SIGN_IN_AUDIENCE = "batchgate-sign-in"
SIGN_IN_SECONDS = 300

_ALGORITHM = "HS256"
_SHORTEST_KEY = 32


class Keyring:
    def __init__(self, home: Path) -> None:
        """Makes a key if there is none. Raises SetupError."""
        self._path = home / KEY_FILE
        try:
            if not self._path.exists():
                with suppress(FileExistsError):  # Of two processes that start at once, only one names the key.
                    write_whole(self._path, secrets.token_hex(32), os.link)
            self._stamp = stamp_of(self._path)
            self.current, *retired = self._path.read_text().strip().splitlines()
            self._ends = {self.current: math.inf} | {key: float(end) for key, end in map(str.split, retired)}
        except OSError as error:
            raise SetupError(f"{self._path}: {error.strerror}. Run this as the gateway's account.") from None
        except ValueError:
            self.current = ""
        if len(self.current) < _SHORTEST_KEY:
            raise SetupError(f"{self._path} is damaged. Restore it, or remove it to void all local tokens.")
        self._ends_by_id = {_id_of(key): end for key, end in self._ends.items()}

    def is_outdated(self) -> bool:
        return stamp_of(self._path) not in (None, self._stamp)

    def succeed(self, earlier: "Keyring") -> None:
        """A key that has gone from the file counts as retired."""
        self._ends_by_id = dict.fromkeys(earlier._ends_by_id, 0.0) | self._ends_by_id

    def rotate(self, grace: float) -> None:
        """Sign with a new key. Tokens of the old ones last for `grace` more seconds at most."""
        retired = [f"{key} {min(end, time.time() + grace)}" for key, end in self._ends.items()]
        write_whole(self._path, "\n".join([secrets.token_hex(32), *retired]))

    def verify(self, token: Token, audience: str = LOCAL_ISSUER) -> Proof:
        key = next((key for key in self._ends if token.is_signed_by(key, _ALGORITHM)), None)
        if key is None:
            raise BadToken("is not signed with this gateway's key")
        claims = token.claims
        check_claims(claims, [audience])
        if ":" in claims["sub"]:
            raise BadToken("names no account")
        return Proof(LOCAL_ISSUER, claims["sub"], scopes_in(claims), {}, claims["exp"], _id_of(key))

    def end_of(self, proof: Proof) -> float:
        """When a token stops counting, which is early if its key has been retired."""
        end = self._ends_by_id.get(proof.key_id, math.inf)
        if end <= time.time():
            raise BadToken("is signed with a key that has been retired")
        return min(end, proof.expires_at)


def _id_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:16]


def signing_key(home: Path) -> str:
    return Keyring(home).current


def issue_token(key: str, user: str, scopes: Iterable[str], ttl: float, **other_claims: Any) -> str:
    now = time.time()
    claims = {
        "iss": LOCAL_ISSUER,
        "aud": LOCAL_ISSUER,
        "sub": user,
        "scope": " ".join(scopes),
        "iat": int(now),
        "exp": math.ceil(now + ttl),
    }
    return jwt.encode(claims | other_claims, key, _ALGORITHM)


def issue_sign_in_code(key: str, user: str, scopes: Iterable[str], ttl: float) -> str:
    """It is no token, but can be traded for one that lasts for `ttl`. Making it needs no running gateway."""
    claims = {"aud": SIGN_IN_AUDIENCE, "jti": secrets.token_urlsafe(12), "until": time.time() + ttl}
    return issue_token(key, user, scopes, min(ttl, SIGN_IN_SECONDS), **claims)
