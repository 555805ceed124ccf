"""Tokens signed with the gateway's own key."""

import os
import secrets
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from jose import jwt

ISSUER = "batchgate"
KEY_FILE = "signing.key"

_ALGORITHM = "HS256"
# By default python-jose accepts a token that lacks any of these.
_REQUIRED = {"require_exp": True, "require_aud": True, "require_iss": True, "require_sub": True}


def signing_key(home: Path) -> str:
    path = home / KEY_FILE
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=home) as fresh, suppress(FileExistsError):
            fresh.write(secrets.token_hex(32))
            fresh.flush()
            os.fsync(fresh.fileno())
            os.link(fresh.name, path)  # Of two processes that start at once, only one gets to name the key.
    return path.read_text()


def issue_token(key: str, user: str, scopes: Iterable[str], ttl: int) -> str:
    now = int(time.time())
    claims = {
        "iss": ISSUER,
        "aud": ISSUER,
        "sub": user,
        "scope": " ".join(scopes),
        "iat": now,
        "exp": now + ttl,
    }
    return jwt.encode(claims, key, _ALGORITHM)


def verify_token(key: str, token: str) -> dict[str, Any]:
    return jwt.decode(token, key, [_ALGORITHM], _REQUIRED, audience=ISSUER, issuer=ISSUER)
