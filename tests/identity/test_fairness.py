"""One user cannot crowd out another."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from tests.support.client import body, eventually, path_of, problem
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import need_lab_users, private_lab

HELD = {"script": "true", "submitAsHold": True}


@pytest.fixture(scope="module")
def strict():
    need_lab_users()
    with running_gateway(limits={"live_jobs": 5, "open_streams": 2, "upload_bytes": 1000}) as gateway:
        yield gateway


def test_the_request_rate_is_each_users_own():
    need_lab_users()
    with running_gateway(limits={"requests_per_second": 2}) as gateway:
        alice = gateway.client(user="alice")
        tokens = ({"Authorization": f"Bearer {gateway.token('alice', ttl=3000 + n)}"} for n in range(1000))
        refused = next(answer for header in tokens if (answer := alice.get("/v1/me", headers=header)).is_error)
        assert "2 requests a second" in problem(refused, 429, "TryLater")
        assert refused.headers["retry-after"] == "1"
        body(gateway.client(user="bob").get("/v1/me"))
        eventually(lambda: alice.get("/v1/me").is_success)


def test_open_streams_are_limited_and_other_calls_go_on(strict):
    with closing(strict.client(user="alice")) as alice, closing(strict.client(user="bob")) as bob:
        wait = f"{path_of(job := alice.submit(**HELD))}/wait?timeout=0"
        with ExitStack() as streams:
            for client in (alice, alice, bob):
                assert streams.enter_context(client.stream("GET", "/v1/events")).status_code == 200
            for path in ("/v1/events", wait, f"{path_of(job)}/stdout"):
                assert "Close some" in problem(alice.get(path), 429)
            alice.act(job, "terminate")
        eventually(lambda: alice.get(wait).is_success)


def test_live_jobs_are_limited_however_they_are_made(strict):
    with closing(strict.client(user="alice")) as alice, closing(strict.client(user="bob")) as bob:
        jobs, arrays = f"{alice.session}/jobs", f"{alice.session}/arrays"
        failed, failed_array = alice.run("false"), alice.wait(alice.submit_array(jobTemplates=[{"script": "false"}]))
        problem(alice.post(arrays, json={"jobTemplates": [HELD] * 6}), 413)
        array = alice.submit_array(jobTemplates=[HELD] * 4)
        problem(alice.post(arrays, json={"jobTemplates": [HELD] * 2}), 429)
        key = {"Idempotency-Key": "fifth"}
        fifth = body(alice.post(jobs, json=HELD, headers=key), 201, 202)

        assert "5 live jobs" in problem(alice.post(jobs, json=HELD), 429)
        problem(alice.post(f"{alice.drms}/sessions/default/jobs", json=HELD), 429)
        problem(alice.post(f"{path_of(failed)}/retry"), 429)
        problem(alice.post(f"{path_of(failed_array)}/retry"), 429)
        assert body(alice.post(jobs, json=HELD, headers=key), 201, 202)["jobId"] == fifth["jobId"]
        bob.submit(**HELD)

        alice.act(array, "terminate")
        alice.wait(array)
        alice.submit_array(jobTemplates=[HELD] * 4)


def test_a_rush_of_submissions_does_not_pass_the_limit(strict):
    with closing(strict.client(user="alice")) as alice, ThreadPoolExecutor(20) as pool:
        jobs = f"{alice.session}/jobs"
        statuses = list(pool.map(lambda _: alice.post(jobs, json=HELD).status_code, range(40)))
        assert set(statuses) <= {201, 202, 429}
        assert 0 < len(alice.jobs()) <= 5


def test_uploads_are_limited(strict):
    alice = strict.client(user="alice")
    problem(alice.put(f"{alice.session}/files/large", content=bytes(1001)), 413)


def test_a_sweep_does_not_delay_another_users_job():
    """The sweep is ten times the scheduler's job table, and none of it ever ends."""
    need_lab_users()
    with (
        private_lab("slurm", SLURM_LAB_SETTINGS="MaxJobCount=300") as lab,
        running_gateway({"slurm": drms_table("slurm", lab)}) as gateway,
    ):
        alice, bob = gateway.client(user="alice"), gateway.client(user="bob")
        sweep = alice.submit_array(jobTemplate=HELD, beginIndex=1, endIndex=3000)
        eventually(lambda: len(lab.run("squeue", "-hr", "-u", "alice").splitlines()) >= 100)
        assert bob.run("true")["jobState"] == "DONE"
        assert alice.read(sweep)["counts"] == {"QUEUED_HELD": 3000}
