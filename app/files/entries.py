"""What `find` says of a file."""

from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import quote

from schemas.files import FileInfo, FileType

DESCRIBE = r'-maxdepth 0 -printf "%y %s %T@ %m %f\0%l\0"'

_TYPES = {b"f": FileType.FILE, b"d": FileType.DIRECTORY, b"l": FileType.SYMLINK}
_YEAR_9999 = 253_370_764_800


def parse_entries(output: bytes) -> Iterator[FileInfo]:
    fields = output.split(b"\0")[:-1]
    for facts, target in zip(fields[::2], fields[1::2], strict=False):
        kind, size, modified, mode, name = facts.split(b" ", 4)
        text = name.decode(errors="replace")
        yield FileInfo(
            name=text,
            encoded_name=None if text.encode() == name else quote(name),
            type=_TYPES.get(kind, FileType.OTHER),
            size=int(size) if kind == b"f" else None,
            modified_at=datetime.fromtimestamp(float(modified), UTC) if 0 <= float(modified) < _YEAR_9999 else None,
            mode=mode.decode(),
            link_target=target.decode(errors="replace") or None,
        )
