"""Files and folders, as listings show them."""

from datetime import datetime
from enum import StrEnum

from schemas.base import Model


class FileType(StrEnum):
    FILE = "file"
    DIRECTORY = "directory"
    SYMLINK = "symlink"
    OTHER = "other"


class Archive(StrEnum):
    ZIP = "zip"


class FileInfo(Model):
    name: str
    encoded_name: str | None = None
    """Only for a name that is not UTF-8: its bytes, percent-encoded for use in a URL."""
    type: FileType
    size: int | None = None
    """Bytes, for a file."""
    modified_at: datetime | None = None
    mode: str
    """The permissions in octal, such as `600`."""
    link_target: str | None = None
