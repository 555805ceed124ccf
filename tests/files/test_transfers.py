import io
import os
import random
import socket
import stat
import zipfile
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest

from tests.support.client import body, eventually, path_of, problem
from tests.support.gateway import running_gateway

NAMES = ["a b", "-rf", "quo'te\"s", "$(id)`id`", "100%", "new\nline", "end\n", "naïve 日本", "*", "back\\slash", "?#"]


def names(api, url, **params):
    return [entry["name"] for entry in api.everything(url, **params)]


def unzipped(response):
    assert response.status_code == 200, response.text
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def start_upload(gateway, api, path, length):
    connection = socket.create_connection(("127.0.0.1", gateway.port))
    head = f"PUT {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {api.token}\r\nContent-Length: {length}\r\n\r\n"
    connection.sendall(head.encode())
    return connection


@pytest.fixture
def files(local):
    return f"{local.session}/files"


@pytest.mark.parametrize("size", [0, 1, 3 * 2**20 + 17])
def test_a_file_comes_back_as_it_went(local, files, size):
    content = random.Random(size).randbytes(size)
    created = local.put(f"{files}/in/deep/data.html", content=content)
    assert body(created, 201)["size"] == size
    got = local.get(created.headers["location"])
    assert got.content == content
    assert got.headers["content-type"] == "application/octet-stream"
    assert got.headers["content-disposition"].startswith('attachment; filename="data.html"')
    assert got.headers["x-content-type-options"] == "nosniff"
    assert local.get(f"{files}/in%2Fdeep%2Fdata.html").content == content
    assert local.head(f"{files}/in/deep/data.html").headers["content-length"] == str(size)


def test_files_belong_to_their_owner_and_folders_are_private(local, files):
    body(local.put(f"{files}/in/data", content=iter([b"sent ", b"in chunks"])), 201)
    top = Path(body(local.get(local.session))["directory"])
    assert (top / "in/data").read_bytes() == b"sent in chunks"
    assert (top / "in/data").owner() == local.user
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in (top.parent, top, top / "in")} == {0o700}


def test_a_replaced_file_keeps_its_mode(local, files):
    assert body(local.put(f"{files}/run?executable=true", content=b"#!/bin/sh\necho 1"), 201)["mode"] == "700"
    assert body(local.put(f"{files}/run", content=b"#!/bin/sh\necho 2"), 200)["mode"] == "700"
    assert local.get(path_of(local.run(remoteCommand="$SESSION_DIR$/run")) + "/stdout").text == "2\n"


def test_any_name_works_everywhere(local, files):
    for name in NAMES:
        assert body(local.put(f"{files}/{quote(name)}", content=name.encode()), 201)["name"] == name
        assert local.get(f"{files}/{quote(name)}").content == name.encode()
    assert names(local, f"{files}/", limit=3) == names(local, files) == sorted(NAMES)
    assert unzipped(local.get(f"{files}/?archive=zip")) == {name: name.encode() for name in NAMES}
    for name in NAMES:
        body(local.delete(f"{files}/{quote(name)}"), 204)
    assert names(local, files) == []


def test_a_name_that_is_not_utf8_can_be_listed_and_fetched(local):
    files = path_of(local.run(r"""mkdir d; echo x >"d/$(printf 'caf\351')" """)) + "/files"
    [entry] = body(local.get(f"{files}/d"))["items"]
    assert local.get(f"{files}/d/{entry['encodedName']}").text == "x\n"
    assert unzipped(local.get(f"{files}/d?archive=zip")) == {"caf%E9": b"x\n"}


def test_a_full_page_of_long_names_is_listed(local):
    job = local.run("mkdir d; cd d; seq -f %0250g 1001 | xargs touch")
    assert names(local, path_of(job) + "/files/d") == [f"{number:0250}" for number in range(1, 1002)]


@pytest.mark.parametrize(
    ("header", "status", "content", "content_range"),
    [
        ("bytes=2-4", 206, b"234", "bytes 2-4/10"),
        ("bytes=7-", 206, b"789", "bytes 7-9/10"),
        ("bytes=-2", 206, b"89", "bytes 8-9/10"),
        ("bytes=-99", 206, b"0123456789", "bytes 0-9/10"),
        ("bytes=8-99999999999999999999", 206, b"89", "bytes 8-9/10"),
        ("bytes=10-", 416, None, "bytes */10"),
        ("bytes=-0", 416, None, "bytes */10"),
        ("bytes=4-2", 200, b"0123456789", None),
        ("bytes=0-1,4-5", 200, b"0123456789", None),
    ],
)
def test_ranges(local, files, header, status, content, content_range):
    local.put(f"{files}/digits", content=b"0123456789")
    got = local.get(f"{files}/digits", headers={"Range": header})
    assert (got.status_code, got.headers.get("content-range")) == (status, content_range)
    assert content in (None, got.content)


def test_a_download_is_not_resumed_from_a_file_that_changed(local, files):
    local.put(f"{files}/f", content=b"old text")
    resume = {"Range": "bytes=4-", "If-Range": local.get(f"{files}/f").headers["etag"]}
    assert local.get(f"{files}/f", headers=resume).content == b"text"
    local.put(f"{files}/f", content=b"new text")
    assert local.get(f"{files}/f", headers=resume).content == b"new text"


def test_a_folder_that_nothing_has_made_is_empty(local, files):
    for top in (files, path_of(local.submit("true", submitAsHold=True)) + "/files"):
        assert body(local.get(f"{top}/")) == {"items": []}
        assert unzipped(local.get(f"{top}/?archive=zip")) == {}
        problem(local.get(f"{top}/nothing"), 404)
        problem(local.delete(f"{top}/nothing"), 404)


def test_a_zip_holds_the_whole_tree(local):
    long = "n" * 200
    job = local.run(
        f"mkdir -p out/empty out/{long}; cd out; seq 300000 >{long}/text; head -c 2000000 /dev/urandom >noise\n"
        f"ln noise twin; ln -s {long}/text link; : >nothing; touch -d 1971-01-01 nothing"
    )
    out = Path(job["workingDirectory"]) / "out"
    got = local.get(f"{path_of(job)}/files/out?archive=zip")
    assert unzipped(got) == {
        **dict.fromkeys(["empty/", f"{long}/", "nothing"], b""),
        **{name: (out / name).read_bytes() for name in (f"{long}/text", "noise", "twin")},
        "link": f"{long}/text".encode(),
    }
    assert len(got.content) < 5_000_000


def test_a_download_whose_file_shrinks_is_not_taken_for_whole(local):
    job = local.run("truncate -s 10G huge")
    with local.stream("GET", f"{path_of(job)}/files/huge") as download, pytest.raises(httpx.RemoteProtocolError):
        os.truncate(Path(job["workingDirectory"]) / "huge", 0)
        download.read()


def test_an_array_has_its_members_folders(local):
    array = local.wait(local.submit_array(jobTemplate={"script": "echo hi"}, beginIndex=1, endIndex=2))
    assert names(local, path_of(array) + "/files/") == ["1", "2"]
    assert local.get(path_of(array) + "/files/2/stdout").text == "hi\n"
    body(local.delete(path_of(array) + "/files/2"), 204)
    assert names(local, path_of(array) + "/files/") == ["1"]


def test_mistakes_are_named(local, files):
    local.put(f"{files}/d/f", content=b"kept")
    assert "Is a directory" in problem(local.put(f"{files}/d", content=b"x"), 409)
    problem(local.put(f"{files}/d/f/below", content=b"x" * 2**20), 409)
    problem(local.get(f"{files}/d/f/below"), 404)
    problem(local.put(f"{files}/e/", content=b"x"), 422)
    problem(local.put(f"{files}/d/f", content=b"x", headers={"Content-Range": "bytes 1-1/4"}), 422)
    problem(local.put(f"{files}/d/f", content=b"x", headers={"If-None-Match": "*"}), 422)
    problem(local.put(f"{files}/d/f", files={"file": b"x"}), 422)
    assert "too long" in problem(local.put(f"{files}/{'x' * 300}", content=b"x"), 422)
    problem(local.get(f"{files}/d/f?archive=zip"), 422)
    problem(local.get(f"{files}/d?cursor=nonsense"), 422)
    problem(local.get(f"{files}/a%00b"), 422)
    problem(local.delete(f"{files}/"), 422)
    assert unzipped(local.get(f"{files}?archive=zip")) == {"d/": b"", "d/f": b"kept"}


def test_an_interrupted_upload_leaves_the_old_file(gateway, local, files):
    local.put(f"{files}/f", content=b"old")
    top = body(local.get(local.session))["directory"]
    with start_upload(gateway, local, f"{files}/f", 10**6) as connection:
        connection.sendall(b"new" * 1000)
        eventually(lambda: len(os.listdir(top)) == 2)
        assert (names(local, files), local.get(f"{files}/f").content) == (["f"], b"old")
    eventually(lambda: os.listdir(top) == ["f"])
    assert local.get(f"{files}/f").content == b"old"


def test_neither_an_oversized_upload_nor_a_crash_touches_the_old_file():
    with running_gateway(limits={"upload_bytes": 1000}) as gateway:
        api = gateway.client()
        path, top = f"{api.session}/files/f", Path(body(api.get(api.session))["directory"])
        body(api.put(path, content=b"o" * 1000), 201)
        assert "upload_bytes" in problem(api.put(path, content=b"x" * 1001), 413)
        problem(api.put(path, content=iter([b"x" * 600] * 2)), 413)
        eventually(lambda: os.listdir(top) == ["f"])
        with start_upload(gateway, api, path, 1000) as connection:
            connection.sendall(b"new")
            eventually(lambda: len(os.listdir(top)) == 2)
            gateway.stop(9)
        eventually(lambda: os.listdir(top) == ["f"])
        assert (top / "f").read_bytes() == b"o" * 1000
