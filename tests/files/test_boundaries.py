"""Nothing that a caller names or a job plants reaches beyond the owner's account, or hangs the gateway."""

import asyncio
import io
import os
import zipfile

import psutil
import pytest

from adapters.accounts import own_account
from adapters.runner import Runner
from schemas.errors import TryLater
from tests.support.client import body, eventually, path_of, problem
from tests.support.labs import need_lab_users


@pytest.fixture
def private(scratch):
    """A folder that the gateway could read and write, and the job's owner cannot."""
    need_lab_users()
    (folder := scratch / "private").mkdir(mode=0o700)
    (folder / "secret").write_text("hunter2")
    yield folder
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"secret": "hunter2"}


def zipped(response):
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("method", ["GET", "PUT", "DELETE"])
@pytest.mark.parametrize("path", ["%2E%2E/x", "a/%2e%2e/%2e%2e/x", "..%2Fx", "%2F{scratch}/x", "{scratch}/x"])
def test_a_path_cannot_lead_out(local, scratch, method, path):
    (scratch / "x").write_text("outside")
    problem(local.request(method, f"{local.session}/files/{path.format(scratch=scratch)}", content=b"new"), 422)
    assert (scratch / "x").read_text() == "outside"


def test_links_give_only_the_owners_rights(local, private):
    files = path_of(local.run(f"ln -s {private} folder; ln -s {private}/secret file; ln -s loop loop")) + "/files"
    for path in ("file", "folder", "folder/secret", "folder?archive=zip"):
        problem(local.get(f"{files}/{path}"), 403)
    problem(local.put(f"{files}/folder/secret", content=b"x"), 403)
    problem(local.delete(f"{files}/folder/secret"), 403)
    problem(local.get(f"{files}/loop"), 422)
    assert zipped(local.get(f"{files}?archive=zip"))["file"] == f"{private}/secret"
    assert body(local.put(f"{files}/file", content=b"x"))["type"] == "file"
    body(local.delete(f"{files}/folder/"), 204)


def test_logs_and_staging_have_only_the_owners_rights(local, private):
    job = local.run(f"ln -sf {private}/secret stdout", stageOutFiles={"stdout": "leak", "stderr": f"{private}/new"})
    assert job["jobSubState"] == "stage_out_failed" and "Permission denied" in job["annotation"]
    for query in ("", "?follow=true"):
        problem(local.get(f"{path_of(job)}/stdout{query}"), 403)
    problem(local.get(f"{local.session}/files/leak"), 404)
    assert "Permission denied" in local.run("true", stageInFiles={f"{private}/secret": "in"})["annotation"]


def test_fifos_and_devices_are_never_opened(local):
    job = path_of(local.run("mkfifo fifo; ln -s /dev/zero zero; ln -sf fifo stdout; echo x >plain"))
    for name in ("fifo", "zero"):
        assert "FIFO" in problem(local.get(f"{job}/files/{name}"), 422)
    assert local.get(f"{job}/stdout").content == local.get(f"{job}/stdout?follow=true").content == b""
    types = {entry["name"]: entry["type"] for entry in body(local.get(f"{job}/files"))["items"]}
    assert (types["fifo"], types["zero"], types["plain"]) == ("other", "symlink", "file")
    archive = zipped(local.get(f"{job}/files?archive=zip"))
    assert archive["plain"] == "x\n" and "fifo" in archive["batchgate-omitted.txt"]
    assert body(local.put(f"{job}/files/fifo", content=b"x"))["type"] == "file"


def test_a_zip_says_what_it_could_not_read(local):
    need_lab_users()
    job = path_of(local.run("echo x >open; echo y >shut; chmod 0 shut; mkdir -m 400 unsearchable"))
    for name in ("shut", "unsearchable"):
        problem(local.get(f"{job}/files/{name}"), 403)
    archive = zipped(local.get(f"{job}/files?archive=zip"))
    assert archive["open"] == "x\n" and "shut" not in archive and "shut" in archive["batchgate-omitted.txt"]


def test_another_user_finds_nothing(local, bob):
    job = path_of(local.run("echo x"))
    local.put(f"{local.session}/files/stdout", content=b"x")
    for path in (f"{job}/files/stdout", f"{local.session}/files/stdout"):
        for method in ("GET", "PUT", "DELETE"):
            problem(bob.request(method, path), 404)
    problem(bob.get(f"{job}/stdout"), 404)


def test_a_token_that_may_only_read_changes_nothing(gateway, local):
    path = f"{local.session}/files/f"
    local.put(path, content=b"x")
    reader = gateway.client("local", scopes=["compute.read"])
    problem(reader.put(path, content=b"y"), 403)
    problem(reader.delete(path), 403)
    assert reader.get(path).content == b"x"


def test_a_command_that_is_stuck_on_a_fifo_is_given_up_and_ended(scratch):
    os.mkfifo(scratch / "fifo")

    async def get_stuck():
        with pytest.raises(TryLater, match="not answered"):
            async with Runner(timeout=0.5).stream(["cat", str(scratch / "fifo")], own_account()) as stream:
                await stream.read()
        return await stream.process.wait()

    assert asyncio.run(get_stuck()) < 0


@pytest.mark.parametrize("wanted", ["files/huge", "files?archive=zip"])
def test_a_client_that_leaves_leaves_no_process(local, wanted):
    job = local.run("truncate -s 10G huge")

    def helpers():
        return [found for found in psutil.process_iter(["cmdline", "cwd"]) if job["jobId"] in str(found.info)]

    with local.stream("GET", f"{path_of(job)}/{wanted}") as download:
        chunks = download.iter_raw()
        next(chunks)
        assert helpers()
    eventually(lambda: not helpers())
