from contextlib import suppress

import httpx
import psutil

from tests.support.client import eventually, path_of
from tests.support.gateway import running_gateway

WAIT = "until [ -e go ]; do sleep 0.05; done"


def follow(api, job, **options):
    return api.stream("GET", f"{path_of(job)}/stdout?follow=true", **options)


def test_a_range_says_where_to_start(local):
    job = local.run("printf 0123456789")
    for wanted, expected in (("bytes=7-", b"789"), ("bytes=-2", b"89"), ("bytes=99-", b"")):
        with follow(local, job, headers={"Range": wanted}) as followed:
            assert (followed.status_code, followed.read()) == (200, expected)


def test_a_log_that_is_cut_back_is_followed_from_its_start(local):
    job = local.submit(f"echo a long line; {WAIT}; : >stdout; echo new")
    with follow(local, job) as followed:
        lines = followed.iter_lines()
        assert next(lines) == "a long line"
        local.put(f"{path_of(job)}/files/go")
        assert list(lines) == ["new"]


def test_following_ends_with_a_job_that_never_starts(local):
    job = local.submit("echo never", submitAsHold=True)
    with follow(local, job) as followed:
        local.act(job, "terminate")
        assert followed.read() == b""


def test_following_ends_when_the_token_does(gateway, local):
    job = local.submit("true", submitAsHold=True)
    brief = gateway.client("local", token=gateway.token(ttl=4))
    with follow(brief, job) as followed, suppress(httpx.RemoteProtocolError):  # A busy gateway drops it instead.
        assert followed.status_code == 200
        followed.read()
    assert local.read(job)["jobState"] == "QUEUED_HELD"


def test_a_follower_of_a_waiting_job_has_no_process_and_is_let_go_at_shutdown():
    with running_gateway() as gateway:
        api = gateway.client()
        with follow(api, api.submit("true", submitAsHold=True)) as followed:
            eventually(lambda: not psutil.Process(gateway.process.pid).children())
            gateway.stop()
            assert followed.read() == b""
