"""A job's output, byte for byte."""

import os
from contextlib import closing
from functools import partial

import click
import httpx

from app.cli import waiting
from app.cli.client import FOR_EVER, Backoff, gateway
from app.cli.failures import Exit, Failure, Json, Refusal
from app.cli.options import id_argument
from app.cli.places import is_array, path_of
from app.cli.threads import together
from schemas.states import ENDED

_DESCRIPTORS = {"stdout": 1, "stderr": 2}
_PAST_THE_END = 416


class _Log:
    """Remembers how far it has been copied, so that a broken connection loses and repeats nothing."""

    def __init__(self, job_id: str, stream: str, descriptor: int, last_lines: int | None) -> None:
        self._job = path_of(job_id)
        self._path = f"{self._job}/{stream}"
        self._descriptor = descriptor
        self._offset = 0 if last_lines is None else self._start_of_last(last_lines)

    def copy(self, patience: float | None = None) -> None:
        """All that has been written so far."""
        backoff = Backoff(gateway().patience if patience is None else patience)
        while error := self._read(False, patience):
            backoff.wait(gateway().unreachable(error))

    def follow(self) -> None:
        while True:  # A stream also ends when the token expires or the gateway stops.
            self._read(True, FOR_EVER)
            wait = gateway().call("GET", f"{self._job}/wait", params={"timeout": 0.2}, patience=FOR_EVER)
            if wait["job"]["jobState"] in ENDED:
                return self.copy(FOR_EVER)

    def _read(self, follow: bool, patience: float | None) -> httpx.TransportError | None:
        request: Json = {"params": {"follow": follow}, "headers": {"Range": f"bytes={self._offset}-"}}
        try:
            with closing(gateway().open("GET", self._path, stream=True, patience=patience, **request)) as response:
                for chunk in response.iter_bytes():
                    self._write(chunk)
        except Refusal as refusal:
            if refusal.status != _PAST_THE_END:
                raise
        except httpx.TransportError as error:
            return error
        return None

    def _write(self, chunk: bytes) -> None:
        self._offset += len(chunk)
        while chunk:  # Unbuffered, since a thread that holds a buffer's lock would block the exit.
            chunk = chunk[os.write(self._descriptor, chunk) :]

    def _start_of_last(self, lines: int) -> int:
        window = 2**16
        while True:
            response = gateway().open("GET", self._path, headers={"Range": f"bytes=-{window}"})
            end = response.content
            size = int(response.headers.get("content-range", f"/{len(end)}").rpartition("/")[2])
            before, *last = end.removesuffix(b"\n").rsplit(b"\n", lines)
            if not lines:
                return size
            if len(last) == lines:
                return size - len(end) + len(before) + 1
            if len(end) == size:
                return 0
            window *= 8


def _logs_of(job_id: str, only: str | None, last_lines: int | None) -> list[_Log]:
    if only:
        return [_Log(job_id, only, 1, last_lines)]
    template = gateway().get(f"{path_of(job_id)}/template")
    joined = template.get("joinFiles") or template.get("outputPath", 1) == template.get("errorPath", 2)
    return [_Log(job_id, name, _DESCRIPTORS[name], last_lines) for name in (["stdout"] if joined else _DESCRIPTORS)]


def _copy(name: str, only: str | None, last_lines: int | None) -> None:
    members = (job["jobId"] for job in gateway().items(f"{path_of(name)}/jobs")) if is_array(name) else [name]
    for job_id in members:
        for log in _logs_of(job_id, only, last_lines):
            log.copy()


def follow(name: str, only: str | None = None, last_lines: int | None = None) -> Json:
    """Gives the job once it has ended. An array's output comes at its end, in the order of the indices."""
    if is_array(name):
        array = waiting.wait_for(name)
        _copy(name, only, last_lines)
        return array
    followers = [log.follow for log in _logs_of(name, only, last_lines)]
    job: Json = together(partial(waiting.wait_for, name), *followers)[0]
    return job


@click.command()
@id_argument
@click.option("--follow", "-f", "following", is_flag=True, help="Go on until the job has ended.")
@click.option("--tail", "-n", type=click.IntRange(0, 10**9), metavar="N", help="Start with the last N lines.")
@click.option("--stdout", "only", flag_value="stdout", default=None, help="Only its standard output.")
@click.option("--stderr", "only", flag_value="stderr", default=None, help="Only its standard error, as our output.")
def logs(name: str, following: bool, tail: int | None, only: str | None) -> None:
    """Print a job's output, or that of an array's members."""
    try:
        follow(name, only, tail) if following else _copy(name, only, tail)
    except KeyboardInterrupt:
        raise Failure(waiting.goes_on(name), code=Exit.INTERRUPTED) from None
