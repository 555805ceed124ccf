"""The same five operations on the folders of sessions, jobs and arrays."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Annotated, Any
from urllib.parse import quote, unquote_to_bytes

from fastapi import Depends, Path, Query, Response
from starlette.convertors import PathConvertor, register_url_convertor

from app.api.call import Call, answer
from app.api.content import BINARY, Content, Streamed, attachment, file_content, ranged
from app.api.openapi import reference
from app.api.parameters import ARRAY, JOB, SESSION, ArrayId, DrmsName, JobId, SessionName
from app.api.routing import new_router, operation
from app.files.place import Place
from app.files.reading import IsFolder, reading
from app.files.writing import write_file
from app.services import files
from app.services.files import Target
from schemas.base import Page
from schemas.errors import InvalidArgument, TooLarge
from schemas.files import Archive, FileInfo
from schemas.identity import Scope
from schemas.jobs import MAX_PAGE

router = new_router("Files")


class _AnyPath(PathConvertor):
    regex = r"[\s\S]*"  # A file's name may hold a newline.


register_url_convertor("anypath", _AnyPath())

_OCTETS = "application/octet-stream"
_LISTING = {"application/json": {"schema": {"$ref": reference(FileInfo)["$ref"] + "Page"}}}


def _target(call: Call, top: Place, path: str) -> Target:
    """From the raw path, since the router has replaced the bytes that are not UTF-8."""
    steps = unquote_to_bytes(call.scope["raw_path"]).split(b"/")
    return files.locate(top, os.fsdecode(b"/".join(steps[-1 - path.count("/") :])))


FilePath = Annotated[str, Path(description="Relative to the folder, with `/` or `%2F`.", examples=["in/data.csv"])]
Folder = Annotated[str, Query(description="A folder below the top one.")]
AsArchive = Annotated[Archive | None, Query(description="Send a folder with all that it holds.")]
Limit = Annotated[int, Query(ge=1, le=MAX_PAGE, description="For a listing.")]
Cursor = Annotated[str | None, Query(max_length=400, description="The `next` of the page before.")]
Executable = Annotated[bool, Query(description="Let the file be run as a program.")]


async def _session(call: Call, drms: DrmsName, name: SessionName) -> Place:
    return await files.session_top(call.gateway, call.caller, drms, name)


async def _job(call: Call, job_id: JobId) -> Place:
    return await files.job_top(call.gateway, call.caller, job_id)


async def _array(call: Call, array_id: ArrayId) -> Place:
    return await files.array_top(call.gateway, call.caller, array_id)


@asynccontextmanager
async def _download(
    call: Call, target: Target, archive: Archive | None, limit: int, cursor: str | None
) -> AsyncIterator[Content | Response]:
    if not target.is_top:
        async with reading(target.place) as reader:
            with suppress(IsFolder):
                version = await reader.open()
                if archive:
                    raise InvalidArgument(f"{target.name} is a file. Leave out `archive`, or name a folder.")
                yield file_content(call, reader, version, attachment(target.name, _OCTETS))
                return
    if archive:
        async with files.zip_folder(target) as chunks:
            yield Content(200, attachment(f"{target.name or 'files'}.zip", "application/zip"), chunks)
    else:
        yield answer(await files.list_folder(target, limit, cursor))


async def _upload(call: Call, target: Target, executable: bool) -> Response:
    most = call.gateway.settings.limits.upload_bytes

    def check(size: int) -> None:
        if size > most:
            raise TooLarge(f"The file is over {most} bytes. Split it, or ask the site to raise upload_bytes.")

    async def chunks() -> AsyncIterator[bytes]:
        size = 0
        async for chunk in call.stream():
            check(size := size + len(chunk))
            yield chunk

    if target.is_top or call.scope["path"].endswith("/"):
        raise InvalidArgument("The path names a folder. Add the file's name; its folders are made as needed.")
    if "content-range" in call.headers:
        raise InvalidArgument("A part would replace the whole file. Send all of it, without Content-Range.")
    if "if-match" in call.headers or "if-none-match" in call.headers:
        raise InvalidArgument("An upload cannot be conditional. Leave out If-Match and If-None-Match.")
    if call.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise InvalidArgument("The form's wrapping would end up in the file. Send the bare bytes, as `curl -T` does.")
    check(int(call.headers.get("content-length", 0)))
    info, is_new = await write_file(target.place, chunks(), executable)
    return answer(info, 201, call.location(quote(unquote_to_bytes(call.scope["raw_path"])))) if is_new else answer(info)


def _add_routes(kind: str, base: str, find: Callable[..., Awaitable[Place]], folder: str) -> None:
    below = base + "/files/{path:anypath}"
    found: Any = Depends(find)

    @router.get(
        base + "/files",
        name=f"list_{kind}_files",
        description=f"List {folder}, or a folder in it, by name.",
        response_model=Page[FileInfo],
        **operation(Scope.READ),
    )
    async def list_files(
        call: Call,
        path: Folder = "",
        limit: Limit = MAX_PAGE,
        cursor: Cursor = None,
        archive: Annotated[Archive | None, Query(include_in_schema=False)] = None,
        top: Place = found,
    ) -> Response:
        target = files.locate(top, path)
        if archive:
            return Streamed(call, _download(call, target, archive, limit, cursor))
        return answer(await files.list_folder(target, limit, cursor))

    reads = ranged(operation(Scope.READ), _OCTETS, "application/zip")
    reads["responses"][200]["content"] |= _LISTING

    @router.head(below, include_in_schema=False, **operation(Scope.READ))
    @router.get(
        below,
        name=f"download_{kind}_file",
        description=f"Download a file from {folder}. A folder gives a listing, or a zip. `.` is the top one.",
        **reads,
    )
    async def download_file(
        call: Call,
        path: FilePath,
        archive: AsArchive = None,
        limit: Limit = MAX_PAGE,
        cursor: Cursor = None,
        top: Place = found,
    ) -> Response:
        return Streamed(call, _download(call, _target(call, top, path), archive, limit, cursor))

    writes = operation(Scope.CREATE, 409, answers={200: FileInfo})
    writes["openapi_extra"]["requestBody"] = {"required": True, "content": {_OCTETS: BINARY}}

    @router.put(
        below,
        name=f"upload_{kind}_file",
        description=f"Put a file into {folder}, whole or not at all, and make its folders. 200 if it replaced one.",
        status_code=201,
        response_model=FileInfo,
        **writes,
    )
    async def upload_file(call: Call, path: FilePath, executable: Executable = False, top: Place = found) -> Response:
        return await _upload(call, _target(call, top, path), executable)

    @router.delete(
        below,
        name=f"delete_{kind}_file",
        description=f"Delete a file from {folder}, or a folder with all that it holds.",
        status_code=204,
        **operation(Scope.CANCEL),
    )
    async def delete_file(call: Call, path: FilePath, top: Place = found) -> None:
        await files.delete(_target(call, top, path))


_add_routes("session", SESSION, _session, "the session's folder")
_add_routes("job", JOB, _job, "the job's working directory")
_add_routes("array", ARRAY, _array, "the array's folder")
