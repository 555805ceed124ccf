"""Sends local files and folders to a folder of the gateway's."""

import os
import posixpath
import stat
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from app.cli.client import gateway
from app.cli.failures import Exit, Failure
from app.cli.output import progress_bar
from app.cli.places import file_path
from app.cli.threads import together

_CHUNK = 2**20
_AT_ONCE = 4


class LocalFile(NamedTuple):
    path: Path
    name: str
    """The relative path that it gets."""
    size: int
    is_executable: bool


def local_files(paths: Iterable[str]) -> list[LocalFile]:
    """Each keeps its last name, and a folder all that it holds. `.` stands for what the current folder holds."""
    found: dict[str, LocalFile] = {}
    for path in map(Path, paths):
        for file in _walk(path, Path(path.name if path.name != ".." else ""), ()):
            if (other := found.setdefault(file.name, file)) != file:
                raise Failure(f"{other.path} and {file.path} would both be {file.name}. Rename one.")
    return list(found.values())


def _walk(path: Path, name: Path, above: tuple[Path, ...]) -> Iterator[LocalFile]:
    facts = path.stat()
    if stat.S_ISREG(facts.st_mode):
        yield LocalFile(path, name.as_posix(), facts.st_size, bool(facts.st_mode & stat.S_IXUSR))
    elif not stat.S_ISDIR(facts.st_mode):
        raise Failure(f"{path} is neither a file nor a folder. Save its content as a file.", code=Exit.LOCAL_FILE)
    elif (real := path.resolve()) in above:
        raise Failure(f"{path} links to a folder that holds it. Remove the link.", code=Exit.LOCAL_FILE)
    else:
        for entry in sorted(os.listdir(path)):
            yield from _walk(path / entry, name / entry, (*above, real))


def upload_files(holder: str, folder: str, files: list[LocalFile]) -> None:
    if not files:
        return
    waiting, sent = iter(files), [0] * min(len(files), _AT_ONCE)

    def work(worker: int) -> None:
        def advance(count: int) -> None:
            sent[worker] = before + count
            show(sum(sent))

        for file in waiting:
            before = sent[worker]
            _upload(file_path(holder, posixpath.join(folder, file.name)), file, advance)

    with progress_bar("Uploading", sum(file.size for file in files), of_bytes=True) as show:
        together(*(partial(work, worker) for worker in range(len(sent))))


def _upload(path: str, file: LocalFile, show: Callable[[int], None]) -> None:
    def chunks() -> Iterator[bytes]:
        with file.path.open("rb") as source:
            while chunk := source.read(_CHUNK):
                if source.tell() > file.size:
                    break
                yield chunk
                show(source.tell())
            if source.tell() != file.size:
                raise Failure(f"{file.path} changed during the upload. Try again.", code=Exit.LOCAL_FILE)

    headers = {"Content-Type": "application/octet-stream", "Content-Length": str(file.size)}
    gateway().call("PUT", path, params={"executable": file.is_executable}, headers=headers, content=chunks)
