"""GET and PUT. No error quotes a URL, a header or what a server said, since any of them may hold a credential."""

import ssl
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager

import httpx

from app.files.place import Place
from app.files.reading import reading
from app.outbound import why_unreachable
from schemas.errors import InvalidArgument, TryLater

_MOST_REDIRECTS = 10
_MAY_PASS = (404, 408, 409, 423, 425, 429)

Body = Callable[[httpx.Headers], Awaitable[AsyncIterator[bytes] | None]]
"""Gives the body anew for each request, and adds the headers that go with it."""


async def get(client: httpx.AsyncClient, url: str, headers: Mapping[str, str]) -> AsyncGenerator[bytes, None]:
    """The bytes as the server stores them."""

    async def no_body(sent: httpx.Headers) -> None:
        sent.setdefault("Accept-Encoding", "identity")

    async with _exchange(client, "GET", url, headers, no_body) as response:
        async for chunk in response.aiter_raw():
            yield chunk


async def put(client: httpx.AsyncClient, url: str, headers: Mapping[str, str], file: Place, only_new: bool) -> None:
    async def body(sent: httpx.Headers) -> AsyncIterator[bytes]:
        # A reader for each request, since a server may redirect before it has read all.
        reader = await readers.enter_async_context(reading(file))
        size = (await reader.open()).size
        sent["Content-Length"] = str(size)  # S3 takes no chunked body.
        if only_new:
            sent["If-None-Match"] = "*"
        return reader.chunks(0, size)

    async with AsyncExitStack() as readers, _exchange(client, "PUT", url, headers, body):
        pass


@asynccontextmanager
async def _exchange(
    client: httpx.AsyncClient, method: str, location: str, headers: Mapping[str, str], body: Body
) -> AsyncIterator[httpx.Response]:
    """The successful response. Credentials follow a redirect only within their origin."""
    try:
        url = first = httpx.URL(location)
        for _ in range(_MOST_REDIRECTS + 1):
            at_home = (url.scheme, url.host, url.port) == (first.scheme, first.host, first.port)
            sent = httpx.Headers({name: value.strip() for name, value in headers.items() if at_home})
            login = (first.username, first.password) if at_home and first.userinfo else None
            content = await body(sent)
            async with client.stream(method, url, headers=sent, content=content, auth=login) as response:
                if not response.has_redirect_location or (method, response.status_code) == ("PUT", 303):
                    _check(response.status_code)
                    yield response
                    return
                url = url.join(response.headers["Location"])
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, UnicodeError):
        raise InvalidArgument("The URL, or one that it redirects to, is not a valid http(s) URL.") from None
    except httpx.ConnectError as error:
        raise TryLater(f"The server cannot be reached. {why_unreachable(error)}") from None
    except httpx.TimeoutException:
        raise TryLater("The server did not answer in time.") from None
    except (httpx.HTTPError, ssl.SSLError):
        raise TryLater("The connection broke off.") from None
    raise InvalidArgument(f"The server redirects more than {_MOST_REDIRECTS} times.")


def _check(status: int) -> None:
    if not httpx.codes.is_success(status):
        words = f"The server answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
        hint = ": the file exists" if status == 412 else ""
        raise (TryLater if status >= 500 or status in _MAY_PASS else InvalidArgument)(f"{words}{hint}.")
