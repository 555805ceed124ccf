"""Requests to URLs that users name. They reach no address inside the site unless the site allows it."""

import asyncio
import re
import socket
import ssl
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from http.cookiejar import CookieJar, DefaultCookiePolicy
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any, TypeVar

import httpcore
import httpx

from app.config.outbound import Outbound
from schemas.errors import InvalidArgument

Resolver = Callable[[str], Awaitable[list[str]]]
Result = TypeVar("Result")

# IPv6 addresses that stand for the IPv4 address in their last four bytes.
_WRAPPERS = tuple(map(IPv6Network, ("::ffff:0:0/96", "64:ff9b::/96", "::ffff:0:0:0/96")))
_UNKNOWN_AUTHORITY = (2, 18, 19, 20, 21)  # Among OpenSSL's X509_V_ERR codes.
_REFUSAL = re.compile(rb"HTTP/1\.[01] [345]")


class Blocked(InvalidArgument):
    pass


async def _resolve(host: str) -> list[str]:
    found = await asyncio.to_thread(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_allowed(text: str, settings: Outbound) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        wrapped = any(address in network for network in _WRAPPERS)
        address = IPv4Address(address.packed[-4:]) if wrapped else address.sixtofour or address
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    public = address.is_global and not (address.is_multicast or address.is_reserved or site_local)
    return public or any(address in network for network in settings.allow)


async def allowed_addresses(host: str, settings: Outbound, resolve: Resolver = _resolve) -> list[str]:
    """Raises Blocked if there is none, and OSError if the name is unknown."""
    try:
        addresses = await resolve(host)
    except UnicodeError:
        raise Blocked(f"{host!r} is not a host name.") from None
    if allowed := [address for address in addresses if is_allowed(address, settings)]:
        return allowed
    raise Blocked(f"{host} is not a public address, so the gateway may not call it. The site can allow it in outbound.")


class _Attentive(httpcore.AsyncNetworkStream):
    """Listens while it sends. A server may refuse or redirect an upload and hang up, which loses an unread answer."""

    def __init__(self, stream: httpcore.AsyncNetworkStream) -> None:
        self._stream = stream
        self._heard: asyncio.Task[bytes] | None = None

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if not buffer:
            return
        heard = self._heard = self._heard or _start(self._stream.read(4096))
        writing = _start(self._stream.write(buffer, timeout))
        try:
            await asyncio.wait([heard, writing], return_when=asyncio.FIRST_COMPLETED)
            if heard.done() and not heard.exception() and _REFUSAL.match(heard.result()):
                raise httpcore.WriteError  # Upon which httpcore reads the answer.
            await writing
        finally:
            writing.cancel()

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        heard, self._heard = self._heard, None
        try:
            return await (asyncio.wait_for(heard, timeout) if heard else self._stream.read(max_bytes, timeout))
        except TimeoutError:
            raise httpcore.ReadTimeout from None

    async def aclose(self) -> None:
        if self._heard:
            self._heard.cancel()
        await self._stream.aclose()

    async def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.AsyncNetworkStream:
        return _Attentive(await self._stream.start_tls(ssl_context, server_hostname, timeout))

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


def _start(work: Coroutine[None, None, Result]) -> asyncio.Task[Result]:
    """A task whose failure is not logged if nobody asks for it."""
    task = asyncio.create_task(work)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())
    return task


class _Guard(httpcore.AsyncNetworkBackend):
    """Connects to the very address that it has checked, so a name cannot change its meaning in between."""

    def __init__(self, settings: Outbound, resolve: Resolver) -> None:
        self._settings = settings
        self._resolve = resolve
        self._network: httpcore.AsyncNetworkBackend = httpcore.AnyIOBackend()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        if not 0 < port < 65536:
            raise Blocked(f"{port} is not a port number.")
        try:
            *others, last = await allowed_addresses(host, self._settings, self._resolve)
        except OSError as error:
            raise httpcore.ConnectError(f"{host}: {error.strerror}") from error
        for address in others:
            try:
                return _Attentive(await self._network.connect_tcp(address, port, timeout))
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return _Attentive(await self._network.connect_tcp(last, port, timeout))


def why_unreachable(error: BaseException) -> str:
    """A sentence that quotes no URL, no header and nothing that the server said."""
    cause = error
    while not isinstance(cause, ssl.SSLError) and (deeper := cause.__cause__ or cause.__context__):
        cause = deeper
    if isinstance(cause, ssl.SSLCertVerificationError):
        hint = " The site can trust its authority in outbound.ca_file." * (cause.verify_code in _UNKNOWN_AUTHORITY)
        return f"Its certificate is not accepted: {cause.verify_message.rstrip('.')}.{hint}"
    if isinstance(error, (httpx.TimeoutException, TimeoutError)):
        return "It did not answer in time."
    if not isinstance(error, httpx.ConnectError):
        return "The connection broke off."
    if isinstance(cause, ssl.SSLError):
        return "The TLS handshake failed. Check that the port speaks https."
    return f"{error}."


def open_client(settings: Outbound, resolve: Resolver = _resolve) -> httpx.AsyncClient:
    """It serves many users, so it keeps no cookies, and it takes no proxy or password from the environment."""
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
    transport = httpx.AsyncHTTPTransport(verify=settings.trust, limits=limits)
    transport._pool._network_backend = _Guard(settings, resolve)  # httpx has no parameter for it.
    return httpx.AsyncClient(
        transport=transport,
        trust_env=False,
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        timeout=httpx.Timeout(60, connect=10),
        headers={"User-Agent": "batchgate"},
    )
