import os
import re
import signal
import threading

from tests.cli.proxy import proxy
from tests.cli.terminal import finish
from tests.support.client import PATIENCE
from tests.support.gateway import running_gateway


def in_turn(pattern, *faults):
    left = list(faults)
    return lambda request: left.pop(0) if left and re.search(pattern, f"{request.command} {request.path}") else None


def test_a_submit_whose_answers_are_lost_makes_one_job(cli, gateway, local):
    with proxy(gateway.url, in_turn("POST", "lose", "busy", "cut")) as (url, seen):
        name = cli("submit", "--", "true", env={"BATCHGATE_URL": url}).stdout.strip()
    assert [request.command for request in seen].count("POST") == 4
    assert [job["jobId"] for job in local.jobs()] == [name]


def test_a_submit_that_gives_up_says_how_to_repeat_it_safely(cli, gateway, local):
    with proxy(gateway.url, in_turn("POST", "lose")) as (url, _):
        said = cli("submit", "--", "true", env={"BATCHGATE_URL": url, "BATCHGATE_PATIENCE": "0"}, status=69).stderr
    name = cli.submit("--key", re.search(r"--key (\w+)", said)[1], "--", "true")
    assert [job["jobId"] for job in local.jobs()] == [name]


def test_ctrl_c_during_a_submit_waits_to_tell_the_id(cli, gateway, local):
    arrived, go_on = threading.Event(), threading.Event()

    def stall(request):
        if request.command == "POST":
            arrived.set()
            go_on.wait(PATIENCE)

    with proxy(gateway.url, stall) as (url, _):
        process = cli.start("submit", "--hold", "--", "true", env={"BATCHGATE_URL": url})
        assert arrived.wait(PATIENCE)
        process.send_signal(signal.SIGINT)
        assert b"Waiting to hear" in process.stderr.readline()
        go_on.set()
        assert finish(process, 130).stdout.split() == [job["jobId"] for job in local.jobs()]


def test_a_control_verb_whose_answer_is_lost_is_no_error(cli, gateway, local):
    job = local.submit("true", submitAsHold=True)
    for verb, method in (("terminate", "POST"), ("reap", "DELETE")):
        with proxy(gateway.url, in_turn(method, "lose")) as (url, seen):
            cli(verb, job["jobId"], env={"BATCHGATE_URL": url})
        assert [request.command for request in seen].count(method) == 2
    assert local.jobs() == []


def test_transfers_go_on_after_a_break(cli, gateway):
    (cli.folder / "d").mkdir()
    (cli.folder / "d/f").write_bytes(content := os.urandom(400_000))
    with proxy(gateway.url, in_turn("PUT", "busy")) as (url, _):
        cli("upload", "d", env={"BATCHGATE_URL": url})
    with proxy(gateway.url, in_turn("/f$", "cut", "cut")) as (url, seen):
        cli("download", "d/f", env={"BATCHGATE_URL": url})
    assert seen[-1].headers["Range"] == "bytes=300000-"
    with proxy(gateway.url, in_turn("zip", "cut")) as (url, _):
        cli("download", "d", "--to", "out", env={"BATCHGATE_URL": url})
    assert (cli.folder / "f").read_bytes() == (cli.folder / "out/d/f").read_bytes() == content


def test_a_file_that_changes_during_a_break_is_fetched_anew(cli, gateway, local):
    def change(request):
        if "Range" in request.headers:
            local.put(f"{local.session}/files/f", content=b"new")
        return "cut" if request.path.endswith("/f") and "Range" not in request.headers else None

    local.put(f"{local.session}/files/f", content=b"old" * 100)
    with proxy(gateway.url, change) as (url, _):
        cli("download", "f", env={"BATCHGATE_URL": url})
    assert (cli.folder / "f").read_bytes() == b"new"


def test_run_needs_no_settings_and_outlasts_a_crash_of_the_gateway(bare):
    with running_gateway() as gateway:
        script = f"echo 1; until [ -e {gateway.folder}/go ]; do sleep 0.05; done; echo 2; exit 7"
        process = bare.start("run", "--", "sh", "-c", script, env={"BATCHGATE_HOME": str(gateway.home)})
        assert process.stdout.readline() == b"1\n"
        gateway.stop(signal.SIGKILL)
        (gateway.folder / "go").touch()
        gateway.start()
        assert finish(process, 7).stdout == "2\n"
