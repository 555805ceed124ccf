"""Finds the gateway, and a token that is meant for it."""

import ipaddress
import os
import pwd
import re
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import httpx

from app.cli.failures import Exit, Failure
from app.home import URL_FILE, SetupError, home_path
from schemas.identity import DEFAULT_SCOPES, Scope

_BEARER_TOKEN = re.compile(r"[A-Za-z0-9._~+/-]+=*")
_ANY_AUDIENCE = "https://wlcg.cern.ch/jwt/v1/any"
_MINTED_TTL = 600
_LISTENING = "0A"


class Credentials(NamedTuple):
    url: httpx.URL
    token: Callable[[], str]
    """Called for each request, since a token may be renewed during a long wait."""
    is_own: bool = False
    """Whether `token` makes sure that our own account listens there, on loopback. A certificate adds nothing then."""


def find_credentials() -> Credentials:
    named, own = _named_url(), _own_url()
    if not (url := named or own):
        raise Failure(
            f"No gateway has run from {home_path()}. Set BATCHGATE_URL, or start one with `batchgate serve`.",
            code=Exit.UNAVAILABLE,
        )
    given = os.environ.get("BATCHGATE_TOKEN", "").strip()
    if named and given:
        return Credentials(url, lambda: _checked(given, "BATCHGATE_TOKEN"))
    if named and discover_token():
        return Credentials(url, lambda: _discovered_for(url))
    if own and str(url).replace("//localhost:", "//127.0.0.1:") == str(own):
        return Credentials(own, lambda: _token_for_own(own, given), _is_loopback(own))
    raise _no_token(url)


def _is_loopback(url: httpx.URL) -> bool:
    try:
        return ipaddress.ip_address(url.host).is_loopback
    except ValueError:
        return url.host == "localhost"


def discover_token() -> tuple[str, str] | None:
    """WLCG bearer token discovery: the token, and where it was found."""
    if token := os.environ.get("BEARER_TOKEN", "").strip():
        return token, "BEARER_TOKEN"
    paths = [Path(named)] if (named := os.environ.get("BEARER_TOKEN_FILE")) else []
    usual = Path(os.environ.get("XDG_RUNTIME_DIR") or "/tmp") / f"bt_u{os.geteuid()}"
    # Anybody can plant a file in /tmp, and would then own the jobs and files that we send.
    if os.path.exists(usual) and usual.stat().st_uid == os.geteuid():
        paths.append(usual)
    for path in paths:
        if path.exists() and (token := path.read_text("utf-8-sig", errors="replace").strip()):
            return token, str(path)
    return None


def reason_to_withhold(token: str, url: httpx.URL) -> str | None:
    """A discovered token may be for any service, at which a gateway that got it could act as its owner."""
    if _is_loopback(url):  # It may be a tunnel, so its name says nothing.
        return None
    if url.scheme != "https":
        return "the connection is not encrypted"
    from jose import JWTError, jwt

    try:
        claim = jwt.get_unverified_claims(token).get("aud")
    except JWTError:
        return "it is not a JWT"
    audiences = [str(audience) for audience in (claim if isinstance(claim, list) else [claim])]
    port = f":{url.port}" if url.port else "(:443)?"
    here = re.compile(rf"(https://)?{re.escape(url.host)}{port}(/.*)?", re.IGNORECASE)
    if any(audience in ("ANY", _ANY_AUDIENCE) or here.fullmatch(audience) for audience in audiences):
        return None
    return f"its audience is {', '.join(audiences)}"


def _named_url() -> httpx.URL | None:
    if not (text := os.environ.get("BATCHGATE_URL", "").strip()):
        return None
    try:
        url = httpx.URL(text.rstrip("/"))
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query or (url.port or 0) > 65535:
        raise Failure("BATCHGATE_URL is not the address of a gateway. Give one like https://gateway.example.org.")
    return url


def _own_url() -> httpx.URL | None:
    try:
        return httpx.URL((home_path() / URL_FILE).read_text().strip())
    except OSError:
        return None


def _no_token(url: httpx.URL) -> Failure:
    return Failure(f"There is no token for {url}. Set BATCHGATE_TOKEN or BEARER_TOKEN_FILE.", code=Exit.DENIED)


def _checked(token: str, source: str) -> str:
    if not _BEARER_TOKEN.fullmatch(token):
        raise Failure(f"{source} does not hold a token. Give it alone, without `Bearer` or quotes.", code=Exit.DENIED)
    return token


def _discovered_for(url: httpx.URL) -> str:
    if not (found := discover_token()):
        raise _no_token(url)
    if reason := reason_to_withhold(_checked(*found), url):
        raise Failure(
            f"The token in {found[1]} was not sent to {url}, since {reason}. If it is meant for this gateway, "
            "set BATCHGATE_TOKEN to it.",
            code=Exit.DENIED,
        )
    return found[0]


def _token_for_own(url: httpx.URL, given: str) -> str:
    # The URL file outlives its gateway, and anybody may take the port then.
    if _listeners(url.port or (443 if url.scheme == "https" else 80)) != {os.geteuid()}:
        raise httpx.ConnectError("your own gateway is not running; `batchgate serve` starts it")
    if given:
        return _checked(given, "BATCHGATE_TOKEN")
    from app.auth.local import issue_token, signing_key

    try:
        key = signing_key(home_path())
    except SetupError as error:
        raise Failure(str(error), code=Exit.DENIED) from None
    return issue_token(key, pwd.getpwuid(os.geteuid()).pw_name, [*DEFAULT_SCOPES, Scope.RESERVE], _MINTED_TTL)


def _listeners(port: int) -> set[int]:
    """The uids that listen on a port of this machine."""
    found = set()
    for table in filter(os.path.exists, ("/proc/net/tcp", "/proc/net/tcp6")):
        with open(table) as lines:
            next(lines)
            sockets = takewhile(lambda fields: fields[3] == _LISTENING, map(str.split, lines))  # These come first.
            found |= {int(fields[7]) for fields in sockets if fields[1].endswith(f":{port:04X}")}
    return found
