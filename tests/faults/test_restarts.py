"""The gateway itself stops, crashes, or loses its disk or its database."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from tests.faults.rig import CannotMount, filled, paused, record_of, small_disk
from tests.support.client import body, eventually, outcome, path_of, problem
from tests.support.gateway import Gateway, running_gateway
from tests.support.labs import new_database, private_lab
from tests.support.servers import listening

DONE = ("DONE", None, 0, None)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["stop", "kill"])
def test_local_jobs_in_every_state_outlive_the_gateway(witness, scratch, how):
    with running_gateway({"local": {"adapter": "local", "slots": 3}}) as gateway:
        api = gateway.client()
        running, suspended = api.submit(witness.waiting), api.submit(witness.waiting)
        ending = api.submit(f"{witness.script}until [ -e {scratch}/end ]; do sleep 0.1; done; exit 3")
        queued, held = api.submit(witness.script, minSlots=3), api.submit(witness.script, submitAsHold=True)
        for job in (running, suspended, ending):
            witness.saw(job)
            api.reaches(job, "RUNNING")
        api.act(suspended, "suspend")
        api.reaches(suspended, "SUSPENDED")

        gateway.stop(how)
        (scratch / "end").touch()
        eventually(lambda: "@exit" in record_of(ending).read_text())
        gateway.start()

        assert outcome(api.wait(ending)) == ("FAILED", "exit_status", 3, None)
        api.reaches(queued, "QUEUED", "resources")
        assert [job["jobState"] for job in api.jobs()] == ["RUNNING", "SUSPENDED", "FAILED", "QUEUED", "QUEUED_HELD"]
        api.act(suspended, "resume")
        api.act(held, "release")
        witness.let_go()
        assert [outcome(api.wait(job)) for job in (running, suspended, queued, held)] == [DONE] * 4
        assert [witness.starts(job) for job in api.jobs()] == [1] * 5
        assert api.states(running) == api.states(queued) == ["QUEUED", "RUNNING", "DONE"]


def test_with_a_full_disk_writes_are_refused_and_nothing_is_lost(witness, scratch):
    with ExitStack() as stack:
        try:
            disk = stack.enter_context(small_disk(scratch / "home", megabytes=16))
        except CannotMount as error:
            pytest.skip(f"needs a tmpfs: {error}")
        gateway = Gateway(scratch, {"drms": {"local": {"adapter": "local", "work_root": f"{scratch}/work"}}})
        stack.callback(gateway.close)
        api = gateway.start().client()
        taken = [api.reaches(api.submit(witness.waiting), "RUNNING")]
        with filled(disk):
            witness.let_go()
            # The files that SQLite already has may hold a few more.
            while (answer := api.post(f"{api.session}/jobs", json={"script": witness.script})).is_success:
                taken.append(answer.json())
            assert "full" in problem(answer, 503, "OutOfResource")
            assert "retry-after" in answer.headers
            assert [job["jobId"] for job in api.jobs()] == [job["jobId"] for job in taken]
        taken.append(api.submit(witness.script))
        assert {(outcome(api.wait(job)), witness.starts(job)) for job in taken} == {(DONE, 1)}
        assert "Traceback" not in gateway.log.read_text()


def test_without_its_database_the_gateway_refuses_and_then_resumes_unaided(witness):
    with private_lab("postgresql") as server, new_database(server) as url, running_gateway(database_url=url) as gateway:
        api = gateway.client()
        running = api.reaches(api.submit(witness.waiting + "exit 3"), "RUNNING")
        held = api.submit(witness.script, submitAsHold=True)
        server.script("crash")
        witness.let_go()
        refused = api.post(f"{api.session}/jobs", json={"script": witness.script})
        for answer in (refused, api.get(path_of(held)), api.get("/readyz")):
            problem(answer, 503, "OutOfResource")
        body(api.get("/healthz"))
        server.script("up")
        api.act(held, "release")
        assert [outcome(api.wait(job)) for job in api.jobs()] == [("FAILED", "exit_status", 3, None), DONE]
        assert (witness.starts(running), witness.starts(held)) == (1, 1)


def test_a_frozen_database_keeps_neither_clients_nor_the_shutdown_waiting():
    with private_lab("postgresql") as server, new_database(server) as url, running_gateway(database_url=url) as gateway:
        api = gateway.client()
        job = api.run("true")
        postmaster = psutil.Process(int((server.folder / "postmaster.pid").read_text().split()[0]))
        with ExitStack() as stack:
            stack.enter_context(paused(postmaster))
            for process in postmaster.children():
                stack.enter_context(paused(process))
            problem(api.get(path_of(job), timeout=40), 503, "OutOfResource")
            gateway.stop()


def test_shutdown_answers_parked_clients():
    with running_gateway() as gateway, ThreadPoolExecutor(1) as pool, ExitStack() as stack:
        api = gateway.client()
        job = api.submit("true", submitAsHold=True)
        request = (
            f"GET {path_of(job)}/wait?timeout=300 HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {api.token}\r\n\r\n"
        )
        parked = [stack.enter_context(socket.create_connection(("127.0.0.1", gateway.port))) for _ in range(200)]
        for connection in parked:
            connection.sendall(request.encode())
        stream = stack.enter_context(listening(api, 0))
        next(stream)
        rest = pool.submit(list, stream)
        api.read(job)
        gateway.stop()
        rest.result()  # It raises if the stream was cut, and not ended.
        assert all(b'"timedOut":true' in connection.makefile("rb").read() for connection in parked)


def test_a_request_that_outlasts_the_shutdown_is_told_to_try_again():
    with running_gateway() as gateway, socket.create_connection(("127.0.0.1", gateway.port)) as connection:
        api = gateway.client()
        headers = f"Host: x\r\nAuthorization: Bearer {api.token}\r\nContent-Type: application/json\r\nContent-Length: 9"
        connection.sendall(f"POST {api.session}/jobs HTTP/1.1\r\n{headers}\r\n\r\n{{".encode())
        api.jobs()
        gateway.stop()
        assert connection.makefile("rb").readline().startswith(b"HTTP/1.1 503")
