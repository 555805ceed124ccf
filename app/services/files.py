"""The files of sessions, jobs and arrays."""

import posixpath
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

from app.auth.caller import Caller
from app.files import folders
from app.files.archive import EMPTY_ZIP, zipping
from app.files.place import Place
from app.gateway import Gateway
from app.services.access import own_array, own_job, require_account
from app.services.sessions import own_session
from app.store.arrays import ArrayRow
from app.store.rows import JobRow, array_folder, job_folder, session_folder
from app.store.tables import Session
from schemas.base import Page
from schemas.errors import InvalidArgument, NotFound
from schemas.files import FileInfo

MAX_PATH = 3000


class Target(NamedTuple):
    place: Place
    is_top: bool
    """The top folder counts as empty until something makes it."""

    @property
    def name(self) -> str:
        return posixpath.basename(self.place.path)


def place_for(gateway: Gateway, caller: Caller, holder: Session | JobRow | ArrayRow, path: str) -> Place:
    require_account(caller, holder)
    return Place(gateway.site(holder.drms).files, caller.account, path)


async def session_top(gateway: Gateway, caller: Caller, drms: str, name: str) -> Place:
    session = await own_session(gateway, caller, drms, name)
    return place_for(gateway, caller, session, session_folder(session.work_root, session.id))


async def job_top(gateway: Gateway, caller: Caller, job_id: str) -> Place:
    job = await own_job(gateway, caller, job_id)
    return place_for(gateway, caller, job, job.working_directory or job_folder(job))


async def array_top(gateway: Gateway, caller: Caller, array_id: str) -> Place:
    array = await own_array(gateway, caller, array_id)
    return place_for(gateway, caller, array, array_folder(array.work_root, array.id))


def locate(top: Place, path: str) -> Target:
    steps = [step for step in path.split("/") if step not in ("", ".")]
    if path.startswith("/") or ".." in steps:
        raise InvalidArgument("The path leads out of the folder. Give a relative one, without `..`.")
    if "\0" in path or len(path) > MAX_PATH:
        raise InvalidArgument(f"A path has no NUL, and at most {MAX_PATH} characters.")
    return Target(top._replace(path=posixpath.join(top.path, *steps)), not steps)


async def list_folder(target: Target, limit: int, cursor: str | None) -> Page[FileInfo]:
    try:
        return await folders.list_folder(target.place, limit, cursor)
    except NotFound:
        if target.is_top:
            return Page[FileInfo](items=[])
        raise


@asynccontextmanager
async def zip_folder(target: Target) -> AsyncIterator[AsyncIterator[bytes]]:
    async def nothing() -> AsyncIterator[bytes]:
        yield EMPTY_ZIP

    async with AsyncExitStack() as stack:
        try:
            chunks = await stack.enter_async_context(zipping(target.place))
        except NotFound:
            if not target.is_top:
                raise
            chunks = nothing()
        yield chunks


async def delete(target: Target) -> None:
    if target.is_top:
        raise InvalidArgument("The top folder cannot be deleted here. Name something in it.")
    await folders.delete(target.place)
