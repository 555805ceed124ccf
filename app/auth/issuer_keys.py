"""An outside issuer's public keys: fetched seldom, and kept through its outages and our restarts."""

import asyncio
import hashlib
import json
import logging
import ssl
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from app.auth.bucket import Bucket
from app.config.identity import Issuer, is_loopback, load_authorities, trusted_url
from app.home import write_whole
from schemas.errors import TryLater

log = logging.getLogger(__name__)

REFRESH_AFTER = 3600
KEEP_FOR = 2 * 86_400
_FETCH_EVERY = 10
_FETCHES_AT_ONCE = 3
_TIMEOUT = 5
_LARGEST_DOCUMENT = 2**20

Jwk = dict[str, Any]


def source_of(issuer: Issuer) -> str:
    """Keys are only good for as long as the site trusts the place that they came from."""
    return hashlib.sha256(repr((issuer.issuer, issuer.jwks_url, issuer.ca_file)).encode()).hexdigest()[:24]


class IssuerKeys:
    def __init__(self, home: Path, issuer: Issuer) -> None:
        self._home = home
        self._issuer = issuer
        self._file = home / f"issuer-{source_of(issuer)}.json"
        self._keys: list[Jwk] = []
        self.fetched_at = 0.0
        self._fetches = Bucket(1 / _FETCH_EVERY, _FETCHES_AT_ONCE)
        self._fetching: asyncio.Task[None] | None = None
        with suppress(OSError, ValueError):
            self.fetched_at, self._keys = json.loads(self._file.read_text())

    async def named(self, kid: object) -> list[Jwk]:
        """The keys with this id, or all if it is None. Only an unknown id waits for the issuer."""
        if not self._held(kid) and (fetching := self._refresh()):
            await asyncio.wait([fetching], timeout=2 * _TIMEOUT)
        elif time.time() - self.fetched_at > REFRESH_AFTER:
            self._refresh()
        if not self._held(None):
            raise TryLater(f"The gateway cannot get the keys of {self._issuer.issuer}. Its log says why.")
        return self._held(kid)

    def _held(self, kid: object) -> list[Jwk]:
        fresh = time.time() - self.fetched_at < KEEP_FOR
        return [key for key in self._keys if fresh and kid in (None, key.get("kid"))]

    def _refresh(self) -> asyncio.Task[None] | None:
        if not self._fetching and self._fetches.take():
            self._fetching = asyncio.create_task(self._fetch())
        return self._fetching

    async def _fetch(self) -> None:
        try:
            self._keys, self.fetched_at = await asyncio.to_thread(fetch_keys, self._home, self._issuer), time.time()
            await asyncio.to_thread(write_whole, self._file, json.dumps([self.fetched_at, self._keys]))
        except (OSError, ValueError) as error:
            log.warning("Cannot refresh the keys of %s: %s", self._issuer.issuer, error)
        finally:
            self._fetching = None


def fetch_keys(home: Path, issuer: Issuer) -> list[Jwk]:
    """Its keys for signatures. Raises OSError or ValueError."""
    trust = load_authorities(home / issuer.ca_file) if issuer.ca_file else ssl.create_default_context()
    url = issuer.jwks_url or _discover(issuer, trust)
    listed = _get_json(url, trust).get("keys")
    keys = [key for key in listed if _signs(key)] if isinstance(listed, list) else []
    if not keys:
        raise ValueError(f"{url} lists no RSA or EC key for signatures")
    return keys


def _signs(key: Any) -> bool:
    return isinstance(key, dict) and key.get("kty") in ("RSA", "EC") and key.get("use", "sig") == "sig"


def _discover(issuer: Issuer, trust: ssl.SSLContext) -> str:
    url = issuer.issuer.rstrip("/") + "/.well-known/openid-configuration"
    document = _get_json(url, trust)
    if document.get("issuer") != issuer.issuer:
        raise ValueError(f"{url} is about the issuer {document.get('issuer')!r}, which is spelt otherwise")
    found = trusted_url(str(document.get("jwks_uri")))
    if _on_loopback(found) and not _on_loopback(url):
        raise ValueError(f"{url} names keys on the gateway's own host")
    return found


def _on_loopback(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname)


def _get_json(url: str, trust: ssl.SSLContext) -> dict[str, Any]:
    import httpx  # A gateway with no issuers can keep the memory.

    body, until = b"", time.monotonic() + _TIMEOUT
    try:
        with httpx.stream("GET", url, verify=trust, timeout=_TIMEOUT, trust_env=not _on_loopback(url)) as response:
            if response.status_code != 200:
                raise ValueError(f"it answers {response.status_code}")
            for chunk in response.iter_bytes():
                if len(body := body + chunk) > _LARGEST_DOCUMENT or time.monotonic() > until:
                    raise ValueError("its answer is too long or too slow")
        return dict(json.loads(body))
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"{url}: {error}") from None
