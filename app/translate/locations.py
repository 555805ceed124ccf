"""The far end of a transfer: a URL or a path."""

import re
from urllib.parse import unquote

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):")
_FILE_URL = re.compile(r"file:(?://(?:localhost)?|(?!//))(/.*)", re.IGNORECASE | re.DOTALL)


def scheme_of(location: str) -> str | None:
    return found[1].lower() if (found := _SCHEME.match(location)) else None


def is_remote(location: str) -> bool:
    return scheme_of(location) in ("http", "https")


def path_in(location: str) -> str | None:
    """None for any URL but that of a local file."""
    if found := _FILE_URL.fullmatch(location):
        return unquote(found[1])
    return None if scheme_of(location) else location
