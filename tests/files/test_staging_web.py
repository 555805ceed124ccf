import base64
import os
import random
import signal
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.client import body, eventually, outcome, path_of, stdout_of
from tests.support.gateway import running_gateway
from tests.support.storage import CUT, PAGE, STALL, running_storage

SIGNED = "?X-Amz-Credential=a%2Fb&X-Amz-Signature=hunter2"


def test_get_and_put_with_presigned_urls_headers_and_passwords(user, storage):
    storage.objects["/in"] = content = random.Random(0).randbytes(3_000_000)
    with_login = storage.url.replace("//", "//me:p%40ss@")
    entry = {"fileName": "data", "source": f"{storage.url}/in{SIGNED}", "target": f"{with_login}/out"}
    job = user.run("printf + >>data", staging=[entry | {"headers": {"X-Key": "k"}}])
    assert job["jobState"] == "DONE"
    assert storage.objects["/out"] == content + b"+"
    (fetched, got), (_, put) = storage.requests
    assert (fetched, got["X-Key"], got["Authorization"]) == (f"/in{SIGNED}", "k", None)
    assert put["Authorization"] == f"Basic {base64.b64encode(b'me:p@ss').decode()}"


def test_passing_faults_are_tried_again(user, storage):
    storage.objects["/in"] = b"whole"
    storage.faults["/in"] += [503, CUT]
    storage.faults["/out"] += [500, CUT]
    entry = {"fileName": "f", "source": f"{storage.url}/in", "creationFlag": "append"}
    job = user.run("true", staging=[entry], stageOutFiles={"f": f"{storage.url}/out"})
    assert (job["jobState"], storage.objects["/out"]) == ("DONE", b"whole")


@pytest.mark.parametrize(("status", "attempts"), [(503, 5), (403, 1)])
def test_a_lasting_fault_fails_the_job_and_keeps_the_output(user, storage, status, attempts):
    storage.faults["/out"] += [status] * 10
    entry = {"fileName": "out", "target": f"{storage.url}/out", "deleteOnTermination": True}
    job = user.run("echo result >out", staging=[entry])
    assert outcome(job) == ("FAILED", "stage_out_failed", 0, None)
    assert str(status) in job["annotation"]
    assert len(storage.seen("/out")) == attempts
    assert user.get(f"{path_of(job)}/files/out").text == "result\n"


def test_dont_overwrite_holds_for_a_url(user, storage):
    storage.objects["/out"] = b"old"
    entry = {"fileName": "stdout", "target": f"{storage.url}/out", "creationFlag": "dontOverwrite"}
    assert "exists" in user.run("echo new", staging=[entry])["annotation"]
    assert storage.objects["/out"] == b"old"


@contextmanager
def curt_server(**statuses):
    """Answers each method with its status, and then neither reads a body nor hangs up."""
    methods, over = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_PUT(self):
            methods.append(self.command)
            self.send_response_only(statuses[self.command])
            self.send_header("Content-Length", "0")
            self.send_header("Connection", "close")
            self.end_headers()
            over.wait()

        do_HEAD = do_PUT

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/out", methods
        finally:
            over.set()
            server.shutdown()


@pytest.mark.parametrize(("head", "state"), [(200, "FAILED"), (503, "FAILED"), (404, "DONE"), (403, "DONE")])
def test_dont_overwrite_holds_where_if_none_match_is_ignored(user, head, state):
    with curt_server(HEAD=head, PUT=204) as (url, methods):
        job = user.run("echo new", staging=[{"fileName": "stdout", "target": url, "creationFlag": "dontOverwrite"}])
    assert (job["jobState"], "PUT" in methods) == (state, state == "DONE")


def test_a_refusal_is_heard_in_the_middle_of_an_upload(user):
    with curt_server(PUT=403) as (url, methods):
        job = user.run("truncate -s 200M out", stageOutFiles={"out": url})
    assert ("answered 403" in job["annotation"], methods) == (True, ["PUT"])


def test_a_download_over_the_limit_fails_and_leaves_nothing(user, storage):
    storage.objects["/in"] = bytes(10**7 + 1)
    job = user.run("true", stageInFiles={f"{storage.url}/in": "in"})
    assert "limit" in job["annotation"]
    eventually(lambda: os.listdir(job["workingDirectory"]) == [])


def test_credentials_follow_a_redirect_only_within_their_origin(user, storage):
    with running_storage() as other:
        other.objects["/in"] = b"moved"
        for name in ("in", "out"):
            storage.faults[f"/{name}"].append(f"/near-{name}")
            storage.faults[f"/near-{name}"].append(f"{other.url}/{name}")
        url = storage.url.replace("//", "//me:secret@")
        entry = {"fileName": "f", "source": f"{url}/in", "target": f"{url}/out", "headers": {"X-Key": "k"}}
        assert user.run("true", staging=[entry])["jobState"] == "DONE"
        assert other.objects["/out"] == b"moved"
        assert [bool(headers["X-Key"] and headers["Authorization"]) for _, headers in storage.requests] == [True] * 4
        assert [(headers["X-Key"], headers["Authorization"]) for _, headers in other.requests] == [(None, None)] * 2


def test_an_output_that_is_redirected_to_a_login_page_is_kept(user, storage):
    storage.faults["/out"].append("/login")
    storage.faults["/login"].append(PAGE)
    entry = {"fileName": "stdout", "target": f"{storage.url}/out", "deleteOnTermination": True}
    job = user.run("echo result", staging=[entry])
    assert (job["jobSubState"], stdout_of(job)) == ("stage_out_failed", "result\n")
    assert "login" in job["annotation"]


def test_loopback_is_not_called_unless_the_site_allows_it(local, storage):
    job = local.run("true", stageInFiles={f"{storage.url}/in": "in"})
    assert (job["jobSubState"], storage.requests) == ("stage_in_failed", [])
    assert "not a public address" in job["annotation"]


def test_credentials_are_in_no_answer_and_no_log(staging_gateway, user, storage):
    url = storage.url.replace("//", "//me:hunter2@")
    template = {
        "script": "true",
        "stageInFiles": {f"{url}/absent{SIGNED}": "a", f"{url}/absent{SIGNED}-b": "b"},
        "stageOutFiles": {"a": storage.url.replace("//", "//hunter2@")},
        "staging": [{"fileName": "c", "source": url, "target": url, "headers": {"Authorization": "Bearer hunter2"}}],
    }
    job = user.run(**template)
    assert "404" in job["annotation"]
    answers = [user.get(path_of(job) + part) for part in ("", "/history", "/template", "/jsdl")]
    answers.append(user.post(f"{user.drms}/translate", json=template))
    assert [(answer.status_code, "hunter2" in answer.text) for answer in answers] == [(200, False)] * 5
    assert list(body(answers[2])["stageInFiles"].values()) == ["a", "b"]
    assert "hunter2" not in staging_gateway.log.read_text()


def test_terminating_stops_a_stage_in(user, storage):
    storage.objects["/in"] = b"slow"
    storage.faults["/in"].append(STALL)
    job = user.submit("true", stageInFiles={f"{storage.url}/in": "in"})
    eventually(lambda: storage.requests)
    assert outcome(user.act(job, "terminate")) == ("FAILED", "terminated", None, None)
    eventually(lambda: os.listdir(job["workingDirectory"]) == [])


@pytest.mark.parametrize(("status", "cause"), [(0, "terminated"), (3, "exit_status")])
def test_terminating_stops_a_stage_out_and_keeps_the_exit_status(user, storage, status, cause):
    storage.faults["/out"].append(STALL)
    job = user.submit(f"echo x; exit {status}", stageOutFiles={"stdout": f"{storage.url}/out"})
    eventually(lambda: storage.requests)
    user.reaches(job, "RUNNING", "staging_out")
    assert outcome(user.act(job, "terminate")) == ("FAILED", cause, status, None)


def test_an_array_that_is_stuck_holds_up_nobody(staging_gateway, user, storage):
    storage.objects["/slow"] = storage.objects["/quick"] = b"data"
    storage.faults["/slow"] += [STALL] * 600
    template = {"script": "true", "stageInFiles": {f"{storage.url}/slow": "in"}}
    array = user.submit_array(jobTemplate=template, beginIndex=1, endIndex=600)
    eventually(lambda: len(storage.seen("/slow")) == 8)
    assert stdout_of(user.run("cat in", stageInFiles={f"{storage.url}/quick": "in"})) == "data"
    assert len(storage.seen("/slow")) == 8
    user.act(array, "terminate")
    assert user.wait(array)["counts"]["FAILED"] == 600


def test_a_crash_in_either_phase_repeats_no_step(storage):
    storage.objects["/in"] = b"fetched "
    storage.faults["/in"].append(STALL)
    storage.faults["/out"].append(STALL)
    with running_gateway(outbound={"allow": ["127.0.0.1"]}) as gateway:
        api = gateway.client()
        api.put(f"{api.session}/files/part", content=b"copied ")
        sources = [{"content": "written "}, {"source": "part"}, {"source": f"{storage.url}/in"}]
        job = api.submit(
            "true",
            staging=[
                *({"fileName": "f", "creationFlag": "append", **source} for source in sources),
                {"fileName": "f", "target": "all", "creationFlag": "append"},
                {"fileName": "f", "target": "only", "creationFlag": "dontOverwrite"},
                {"fileName": "f", "target": f"{storage.url}/out"},
            ],
        )
        for path in ("/in", "/out"):
            eventually(lambda: storage.seen(path))  # noqa: B023
            gateway.stop(signal.SIGKILL)
            gateway.start()
        assert api.wait(job)["jobState"] == "DONE"
        delivered = [api.get(f"{api.session}/files/{name}").content for name in ("all", "only")]
        assert [*delivered, storage.objects["/out"]] == [b"written copied fetched "] * 3
