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
_BUSY = (429, 502, 503, 504)
_PUT_HINTS = {404: "its folder may be missing", 409: "its folder may be missing", 412: "the file exists"}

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

    async with AsyncExitStack() as readers, _exchange(client, "PUT", url, headers, body, only_new) as response:
        is_page = response.status_code == 200 and "html" in response.headers.get("Content-Type", "").lower()
        if is_page and response.url != httpx.URL(url):
            raise InvalidArgument(
                "The server redirected to a web page, most likely for a login. Check the credentials."
            )


@asynccontextmanager
async def _exchange(
    client: httpx.AsyncClient,
    method: str,
    location: str,
    headers: Mapping[str, str],
    body: Body,
    only_new: bool = False,
) -> AsyncIterator[httpx.Response]:
    """The successful response. Credentials follow a redirect only within their origin."""
    try:
        url = first = httpx.URL(location)
        for _ in range(_MOST_REDIRECTS + 1):
            at_home = (url.scheme, url.host, url.port) == (first.scheme, first.host, first.port)
            sent = httpx.Headers({name: value.strip() for name, value in headers.items() if at_home})
            login = (first.username, first.password) if at_home and first.userinfo else None
            if only_new and url == first:
                _check_absent((await client.request("HEAD", url, headers=sent, auth=login)).status_code)
            content = await body(sent)
            async with client.stream(method, url, headers=sent, content=content, auth=login) as response:
                if not response.has_redirect_location or (method, response.status_code) == ("PUT", 303):
                    hint = _PUT_HINTS.get(response.status_code) if method == "PUT" else None
                    if response.status_code in (401, 403) and not at_home and (headers or first.userinfo):
                        hint = "a redirect led to another origin, which gets no credentials"
                    _check(response.status_code, hint)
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


def _check_absent(status: int) -> None:
    """Many WebDAV servers ignore If-None-Match. A refusal tells nothing: a URL may be signed for PUT alone."""
    if httpx.codes.is_success(status):
        raise InvalidArgument("The file exists.")
    if status in _BUSY:
        _check(status)


def _check(status: int, hint: str | None = None) -> None:
    if not httpx.codes.is_success(status):
        words = f"The server answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
        words += f": {hint}." if hint else "."
        raise (TryLater if status >= 500 or status in _MAY_PASS else InvalidArgument)(words)
