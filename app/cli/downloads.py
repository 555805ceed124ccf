"""Fetches files and folders. A file appears whole or not at all."""

import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

import httpx

from app.cli.client import Backoff, gateway
from app.cli.failures import Exit, Failure, Json
from app.cli.output import note, progress_bar
from app.cli.places import file_path


def download_paths(holder: str, paths: Iterable[str], folder: str, overwrite: bool) -> None:
    """Each keeps its last name in the local folder. An empty path stands for all that there is."""
    targets: dict[Path, str] = {}
    for path in paths:
        if (other := targets.setdefault(Path(folder, PurePosixPath(path).name), path)) != path:
            raise Failure(f"{other} and {path} would get the same name here. Download the folder that holds both.")
    for target, path in targets.items():
        if _is_folder(holder, path):
            _download_folder(file_path(holder, path), target, overwrite)
        else:
            _check_free([target], overwrite)
            with _replacing(target) as file:
                _fetch(file_path(holder, path), {}, file, target.name)


def download_to_stream(holder: str, path: str, stream: IO[bytes]) -> None:
    """A folder comes as a zip."""
    _fetch(file_path(holder, path), {"archive": "zip"} if _is_folder(holder, path) else {}, stream, None)
    stream.flush()


def _is_folder(holder: str, path: str) -> bool:
    response = gateway().open("GET", file_path(holder, path), params={"limit": 1}, stream=True)
    with closing(response):
        return bool(response.headers["content-type"] == "application/json")


def _fetch(path: str, params: Json, file: IO[bytes], title: str | None) -> None:
    """After a break it goes on where it was, unless the content has changed. A file without a title is not ours."""
    size, tag, backoff = 0, "", None
    while True:
        headers = {"Range": f"bytes={size}-", "If-Range": tag} if tag and size else {}
        with closing(gateway().open("GET", path, params=params, headers=headers, stream=True)) as response:
            if size and response.status_code != 206:
                if title is None:
                    raise Failure("The download broke off, and cannot go on. Try again.", code=Exit.UNAVAILABLE)
                size = file.truncate(file.seek(0))
            tag, length = response.headers.get("etag", ""), response.headers.get("content-length")
            try:
                with progress_bar(title or "", size + int(length) if length else None, of_bytes=True) as show:
                    for chunk in response.iter_bytes():
                        file.write(chunk)
                        show(size := size + len(chunk))
                        backoff = None if response.status_code == 206 else backoff
                return
            except httpx.TransportError as error:
                backoff = backoff or Backoff(gateway().patience)
                backoff.wait(gateway().unreachable(error))


def _download_folder(path: str, target: Path, overwrite: bool) -> None:
    """As one zip, since an array's folder has thousands of small files."""
    import zipfile

    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=target) as packed:
        _fetch(path, {"archive": "zip"}, packed, target.name)
        with zipfile.ZipFile(packed) as archive:
            entries = {_inside(target, entry.filename): entry for entry in archive.infolist()}
            _check_free([place for place, entry in entries.items() if not entry.is_dir()], overwrite)
            for place, entry in entries.items():
                mode = entry.external_attr >> 16
                if entry.is_dir():
                    place.mkdir(parents=True, exist_ok=True)
                elif stat.S_ISLNK(mode):
                    note(f"Left out {entry.filename}, which is a link.")
                else:
                    with archive.open(entry) as source, _replacing(place, bool(mode & stat.S_IXUSR)) as file:
                        shutil.copyfileobj(source, file)


def _inside(folder: Path, name: str) -> Path:
    if name.startswith("/") or ".." in name.split("/"):
        raise Failure(f"The archive has an entry outside its folder, {name}. Nothing was unpacked.")
    return folder / name


def _check_free(places: list[Path], overwrite: bool) -> None:
    if not overwrite and (taken := [place for place in places if os.path.lexists(place)]):
        raise Failure(f"{taken[0]} exists. --force replaces it, and --to names another folder.", code=Exit.LOCAL_FILE)


@contextmanager
def _replacing(target: Path, executable: bool = False) -> Iterator[IO[bytes]]:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".batchgate-{secrets.token_hex(6)}")
    try:
        with open(
            partial, "xb", opener=lambda path, flags: os.open(path, flags, 0o777 if executable else 0o666)
        ) as file:
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
