"""Calls the public API, and tries again where that is safe."""

import math
import os
import random
import secrets
import ssl
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cache
from typing import Any
from urllib.parse import quote

import httpx

from app.cli.credentials import Credentials, find_credentials
from app.cli.failures import Exit, Failure, Json, Refusal
from app.cli.output import note
from app.cli.quantities import parse_span

FOR_EVER = math.inf
MAX_PAGE = 1000

_FIRST_CONTACT = 2
_TRANSIENT = (429, 502, 503, 504)
_TIMEOUT = httpx.Timeout(90, connect=10)


def segment(name: str) -> str:
    """Any text as one segment of a path. Dots alone would be resolved away."""
    return quote(os.fsencode(name), safe="") if name.strip(".") else name.replace(".", "%2E")


def new_key() -> str:
    return secrets.token_hex(12)


class Backoff:
    """The pauses between the tries of one request."""

    def __init__(self, patience: float) -> None:
        self._until = time.monotonic() + patience
        self._pause = 0.1
        self._note_at = time.monotonic() + 1

    def wait(self, failure: Failure, asked: float = 0) -> None:
        """Raises the failure once patience has run out."""
        pause = max(asked, self._pause * random.uniform(0.7, 1.3))
        if time.monotonic() + pause > self._until:
            raise failure
        if time.monotonic() + pause > self._note_at:
            note(f"{failure.lines[0]} Trying again.")
            self._note_at = FOR_EVER
        time.sleep(pause)
        self._pause = min(self._pause * 2, 5)


class Client:
    def __init__(self, credentials: Credentials) -> None:
        self.url, self._token, is_own = credentials
        try:
            self.patience = parse_span(os.environ.get("BATCHGATE_PATIENCE") or "60", bare=True)
        except ValueError as error:
            raise Failure(f"BATCHGATE_PATIENCE: {error}") from None
        self._has_answered = False
        secure = self.url.scheme == "https" and not is_own
        self._http = httpx.Client(
            base_url=self.url,
            verify=secure and ssl.create_default_context(),  # Certificates load slowly, and no redirect is followed.
            trust_env=secure,  # A proxy could read the token of a plain request.
            headers={"User-Agent": "batchgate", "Accept-Encoding": "identity"},
        )

    def open(
        self,
        method: str,
        path: str,
        *,
        params: Json | None = None,
        headers: dict[str, str] | None = None,
        json: Json | None = None,
        content: bytes | Callable[[], Iterable[bytes]] | None = None,
        patience: float | None = None,
        stream: bool = False,
    ) -> httpx.Response:
        """A successful response. The request may be sent several times, so a creation needs an Idempotency-Key."""
        patience = self.patience if patience is None else patience
        backoff, repeated = Backoff(patience), False
        first_contact = Backoff(min(patience, _FIRST_CONTACT))  # A wrong address should not take a minute to show.
        while True:
            try:
                request = self._http.build_request(
                    method,
                    path,
                    params={name: value for name, value in (params or {}).items() if value not in (None, ())},
                    headers={"Authorization": f"Bearer {self._token()}", **(headers or {})},
                    json=json,
                    content=content() if callable(content) else content,
                    timeout=_TIMEOUT,
                )
                response = self._http.send(request, stream=True)
                self._has_answered = True
                if not (stream and response.is_success):
                    with closing(response):
                        response.read()
            except httpx.TransportError as error:
                repeated = repeated or not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                (backoff if self._has_answered or repeated else first_contact).wait(self.unreachable(error, repeated))
                continue
            if response.is_success:
                return response
            refusal = Refusal(response.status_code, self._problem(response), repeated)
            if response.status_code not in _TRANSIENT:
                raise refusal
            repeated = refusal.repeated
            asked = response.headers.get("retry-after", "")
            backoff.wait(refusal, int(asked) if asked.isdecimal() else 0)

    def call(self, method: str, path: str, **request: Any) -> Json:
        response = self.open(method, path, **request)
        try:
            document: Json = response.json() if response.content else {}
        except ValueError:
            raise Failure(self._problem(response)["detail"], code=Exit.UNAVAILABLE) from None
        return document

    def get(self, path: str, /, **params: Any) -> Json:
        return self.call("GET", path, params=params)

    def create(self, path: str, json: Json | None = None) -> Json:
        return self.call("POST", path, json=json, headers={"Idempotency-Key": new_key()})

    def delete(self, path: str, **params: Any) -> Json:
        try:
            return self.call("DELETE", path, params=params)
        except Refusal as refusal:
            if refusal.repeated and refusal.status == 404:
                return {}
            raise

    def items(self, path: str, page_size: int = MAX_PAGE, /, **params: Any) -> Iterator[Json]:
        """The items of all pages, fetched as they are needed."""
        while True:
            page = self.get(path, limit=min(page_size, MAX_PAGE), **params)
            yield from page["items"]
            if "next" not in page:
                return
            params["cursor"] = page["next"]

    def unreachable(self, error: httpx.TransportError, repeated: bool = False) -> Failure:
        cause = str(error).rstrip(".") or type(error).__name__
        if self.url.scheme == "http" and not self._has_answered and isinstance(error, httpx.RemoteProtocolError):
            cause += ". If it serves TLS, write https://"
        return Failure(f"No answer from {self.url}: {cause}.", code=Exit.UNAVAILABLE, repeated=repeated)

    def _problem(self, response: httpx.Response) -> Json:
        if response.headers.get("content-type", "").startswith("application/problem+json"):
            problem: Json = response.json()
            return problem
        moved = f", and points to {response.headers['location']}" if response.has_redirect_location else ""
        return {
            "status": response.status_code,
            "detail": f"{self.url} answers {response.status_code} {response.reason_phrase}, but not as a gateway "
            f"does{moved}. Check BATCHGATE_URL.",
        }


@cache
def gateway() -> Client:
    return Client(find_credentials())
