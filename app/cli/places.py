"""Turns the names and ids that people type into the API's paths."""

import heapq
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from app.cli.client import MAX_PAGE, gateway, segment
from app.cli.failures import Exit, Failure, Json

DEFAULT_SESSION = "default"


class Place:
    """The DRMS and the session that a command is about."""

    def __init__(self, drms: str | None, session: str | None) -> None:
        self.named_drms = drms
        self.named_session = session

    @cached_property
    def drms_names(self) -> list[str]:
        """The one that was named, or else all."""
        return [self.named_drms] if self.named_drms else [drms["name"] for drms in gateway().get("/v1/drms")["items"]]

    @property
    def drms(self) -> str:
        return drms_path(self.drms_names[0])

    @property
    def session(self) -> str:
        return f"{self.drms}/sessions/{segment(self.named_session or DEFAULT_SESSION)}"

    def newest_jobs(self, most: int | None, **wanted: Any) -> Iterator[Json]:
        """Of the session, if one was named, and otherwise all of the user's."""
        paths = [self.session] if self.named_session else map(drms_path, self.drms_names)
        lists = [gateway().items(f"{path}/jobs", most or MAX_PAGE, order="newest", **wanted) for path in paths]
        return islice(heapq.merge(*lists, key=lambda job: job.get("submissionTime", ""), reverse=True), most)


def drms_path(name: str) -> str:
    return f"/v1/drms/{segment(name)}"


def is_id(word: str) -> bool:
    """Whether a word names a job or an array, rather than a file."""
    return bool(re.fullmatch("[ja][0-9a-f]{16}", word))


def is_array(name: str) -> bool:
    return name.startswith("a")


def is_reservation(name: str) -> bool:
    return name.startswith("r")


def path_of(name: str) -> str:
    """Of a job or an array."""
    if member := re.fullmatch(r"(a[0-9a-f]{16})[\[_.]\d+]?", name):  # As our tables and the schedulers spell one.
        raise Failure(f"A member has an id of its own, which `batchgate jobs {member[1]}` lists.", code=Exit.NOT_FOUND)
    return f"/v1/{'arrays' if is_array(name) else 'jobs'}/{segment(name)}"


def reservation_path(name: str) -> str:
    return f"/v1/reservations/{segment(name)}"


def id_of(resource: Json) -> str:
    name: str = resource.get("jobId") or resource["jobArrayId"]
    return name


def check_inside(path: str) -> None:
    if path.startswith("/") or ".." in path.split("/"):
        raise Failure(f"{path} leads out of the folder at the gateway. Give a relative path, without `..`.")


def file_path(holder: str, path: str) -> str:
    """In the folder of a session, job or array."""
    check_inside(path)
    return f"{holder}/files/{'/'.join(map(segment, PurePosixPath(path).parts))}"
