"""File systems, and the paths that lie in them."""

import posixpath
from collections.abc import Callable

from app.config.catalogue import Catalogue
from app.translate.jsdl.ranges import read_amount
from app.translate.jsdl.reader import NAME, Reader
from app.translate.jsdl.report import quoted
from app.translate.jsdl.tree import Node
from schemas.template import HOME_DIR, SESSION_DIR, WORKING_DIR

_OWN_FOLDER = ""
# TMP is not /tmp, because files are staged on another host than the job's.
_WELL_KNOWN = {"HOME": HOME_DIR, "ROOT": "/", "TMP": _OWN_FOLDER, "SCRATCH": _OWN_FOLDER}


def is_absolute(path: str) -> bool:
    return path.startswith(("/", HOME_DIR, SESSION_DIR))


class FileSystems:
    def __init__(self, reader: Reader, resources: Node | None, catalogue: Catalogue) -> None:
        self._reader = reader
        self._offered = _WELL_KNOWN | {name.upper(): path for name, path in catalogue.file_systems.items()}
        self._declared: dict[str, str] = {}
        self._start: tuple[Node, str] | None = None
        self._bases: dict[str, str] = {}
        for node in reader.all(resources, "FileSystem"):
            self._declare(node)

    def start_in(self, node: Node, working_directory: str) -> None:
        """From now on, relative paths start there."""
        self._start = node, working_directory
        self._bases.clear()

    def _declare(self, node: Node) -> None:
        reader = self._reader
        name = reader.word(reader.one(node, "@name")).upper()
        kind = reader.word(reader.one(node, "FileSystemType")).lower()
        reader.skip(node, "Description")
        if (source := reader.one(node, "MountSource")) and reader.word(source):
            reader.refuse(source, "The gateway cannot mount a file system.")
        space = reader.one(node, "DiskSpace")
        if space and (amount := read_amount(reader, space)) and amount.least:
            reader.refuse(space, "Free disk space cannot be promised.")
        point = reader.checked(reader.one(node, "MountPoint"), NAME)
        mount = reader.literal(point) if point else self._offered.get(name)
        if mount is None and kind != "temporary":
            self._missing(node, f"The file system {quoted(name)} has no MountPoint", "FileSystem")
        mount = mount or _OWN_FOLDER
        if self._declared.setdefault(name, mount) != mount:
            reader.report.problem(node, f"The file system {quoted(name)} is declared twice. Rename one.")

    def _missing(self, node: Node, cause: str, name: str) -> None:
        offered = ", ".join(sorted(self._offered))
        self._reader.report.waivable(
            node, f"{cause}, and this site offers only {offered}.", name, "use the job's own folder"
        )

    def resolver(self, reference: Node | None) -> Callable[[str], str]:
        """Turns a text into the path that it means in the file system that `reference` names."""
        literal = self._reader.literal
        if reference is None or not (name := self._reader.word(reference).upper()):
            return literal
        mount = self._declared.get(name, self._offered.get(name))
        if mount is None:
            self._missing(reference, f"The file system {quoted(name)} is not declared", "FilesystemName")
        if name not in self._bases:
            self._bases[name] = self._from_working_directory(posixpath.normpath(mount or "."))
        base = self._bases[name]

        def resolve(text: str) -> str:
            below = literal(text).lstrip("/")
            if base == ".":
                return below or WORKING_DIR
            return posixpath.join(base, below) if below else base

        return resolve

    def _from_working_directory(self, mount: str) -> str:
        """A relative mount point lies in the job's own folder, wherever the job starts."""
        if self._start is None or is_absolute(mount):
            return mount
        node, folder = self._start
        # Other paths now depend on the working directory, so a sweep cannot change it by itself.
        self._reader.slots.pop(node, None)
        if is_absolute(folder):
            return mount
        return self._reader.checked(node, NAME, posixpath.relpath(f"/job/{mount}", f"/job/{folder}")) or mount
