"""Lists folders, and deletes."""

import base64
from contextlib import suppress

from adapters.runner import Stream
from app.files.entries import DESCRIBE, parse_entries
from app.files.place import PART, Place
from schemas.base import Page
from schemas.errors import InvalidArgument
from schemas.files import FileInfo

_MOST_PAGE_BYTES = 8 * 2**20
_DELETE_PATIENCE = 3600

# All names go out, and only those of the page come back to be looked at.
# xargs takes a whole page before it prints, or else both sides could wait to write.
_LIST = rf"""
find "$1/." -mindepth 1 -maxdepth 1 ! -name '{PART}' -printf '%f\0' && cd "$1" || exit
printf '/\0'
xargs -0r -s 400000 sh -c 'find "$@" {DESCRIBE}' sh
"""

_DELETE = r"""
stat -c '' -- "$1" >/dev/null || exit
rm -rf --one-file-system -- "$1"
"""


async def list_folder(place: Place, limit: int, cursor: str | None) -> Page[FileInfo]:
    """In the order of the names' bytes."""
    after = _name_in(cursor or "")
    async with place.shell(_LIST) as stream:
        names = await _first_names(stream, after, limit + 1)
        if names is None:
            raise place.failure("list", await stream.finish())
        with suppress(BrokenPipeError):
            await stream.write(b"".join(b"./%s\0" % name for name in names[:limit]))
        stream.end_input()
        items = list(parse_entries(await stream.read_exactly(_MOST_PAGE_BYTES)))
    more = len(names) > limit
    return Page[FileInfo](items=items, next=_cursor_at(names[limit - 1]) if more else None)


async def _first_names(stream: Stream, after: bytes, count: int) -> list[bytes] | None:
    """None if the names break off."""
    first: list[bytes] = []
    rest = b""
    while chunk := await stream.read(2**16):
        *names, rest = (rest + chunk).split(b"\0")
        first = sorted(first + [name for name in names if name > after and name != b"/"])[:count]
        if names[-1:] == [b"/"]:
            return first
    return None


def _cursor_at(name: bytes) -> str:
    return base64.urlsafe_b64encode(b"/" + name).decode().rstrip("=")


def _name_in(cursor: str) -> bytes:
    with suppress(ValueError):
        name = base64.urlsafe_b64decode(cursor + "==")[1:]
        if not cursor or _cursor_at(name) == cursor:
            return name
    raise InvalidArgument("The cursor is not one of ours. Pass the `next` of the page before.")


async def delete(place: Place) -> None:
    """A folder goes with all that it holds, and a link without what it points to."""
    async with place.shell(_DELETE) as stream:
        stream.patience = _DELETE_PATIENCE
        if (result := await stream.finish()).status:
            raise place.failure("delete", result)
