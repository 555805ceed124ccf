"""Several processes on one PostgreSQL database."""

import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg
import pytest

from app.store.database import WRITE_LOCK
from tests.faults.rig import has_ended, paused
from tests.support.client import eventually, outcome
from tests.support.gateway import running_gateway
from tests.support.servers import listening, until

DONE = ("DONE", None, 0, None)
LEADS = "This replica leads"


@pytest.fixture
def leader():
    with running_gateway({"local": {"adapter": "local", "slots": 1}}, "postgresql") as gateway:
        eventually(lambda: LEADS in gateway.log.read_text())
        yield gateway


@pytest.fixture
def follower(leader):
    gateway = leader.replica()
    try:
        yield gateway.start()
    finally:
        gateway.close()
    assert "Traceback" not in gateway.log.read_text(), gateway.log.read_text()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["stop", "kill"])
def test_a_follower_takes_over_and_its_reads_never_fail(leader, follower, witness, how):
    api = follower.client()
    running = api.reaches(api.submit(witness.waiting), "RUNNING")
    queued = api.submit(witness.script)
    leader.stop(how)
    eventually(lambda: api.read(running)["jobState"] == "RUNNING" and LEADS in follower.log.read_text())
    new = api.submit(witness.script)
    witness.let_go()
    assert [(outcome(api.wait(job)), witness.starts(job)) for job in (running, queued, new)] == [(DONE, 1)] * 3


def test_a_paused_and_deposed_leader_does_no_harm(leader, follower, witness):
    """It wakes with a free slot, and with jobs in its queue that the new leader has since held or terminated."""
    api = follower.client()
    running = api.reaches(api.submit(witness.waiting), "RUNNING")
    held, terminated, queued = (api.reaches(api.submit(witness.script), "QUEUED", "resources") for _ in range(3))
    with paused(leader.process):
        api.act(held, "hold")
        api.act(terminated, "terminate")
        api.reaches(held, "QUEUED_HELD")
        api.wait(terminated)
        witness.let_go()
        api.wait(queued)
    eventually(lambda: "no longer leads" in leader.log.read_text())
    assert outcome(leader.client().run("true")) == DONE
    assert [witness.starts(job) for job in (running, held, terminated, queued)] == [1, 0, 0, 1]
    api.act(held, "release")
    assert outcome(api.wait(held)) == DONE


def test_a_replica_that_hangs_in_the_middle_of_a_write_is_evicted(leader):
    """Paused between two statements of a pipeline, it is not idle, so no time-out of PostgreSQL's ends it."""
    api = leader.client()
    with psycopg.connect(leader.settings["database_url"]) as hung:
        hung.execute(f"SELECT pg_advisory_xact_lock({WRITE_LOCK})")
        assert outcome(api.run("true")) == DONE
        with pytest.raises(psycopg.OperationalError):
            hung.commit()


def test_waits_and_streams_wake_on_another_replica_and_resume_without_a_gap(leader, follower):
    here, there = leader.client(), follower.client()
    job = here.submit("true", submitAsHold=True)
    with listening(there, 0) as stream, ThreadPoolExecutor(1) as pool:
        heard = [next(stream)]
        waiting = pool.submit(there.wait, job)
        here.act(job, "release")
        assert outcome(waiting.result()) == DONE
        heard.append(next(stream))
        follower.stop(signal.SIGKILL)
    last = here.run("true")

    def events_after(event_id):
        with listening(here, event_id) as stream:
            return until(stream, lambda event: event["jobId"] == last["jobId"])[:-1]

    heard += events_after(heard[-1]["id"])
    assert heard == events_after(0)
    assert [event["jobState"] for event in heard if event["event"] == "NEW_STATE"] == here.states(job)


def test_workers_elect_one_leader_and_replace_it(witness):
    with running_gateway(database="postgresql", arguments=["--workers", "2"]) as gateway:
        eventually(lambda: gateway.log.read_text().count("Application startup complete") == 2)
        api = gateway.client()
        api.headers["Connection"] = "close"
        job = api.submit(witness.waiting)
        witness.saw(job)
        (worker,) = [child for child in psutil.Process(gateway.process.pid).children() if _runs_a_job(child)]
        worker.kill()
        eventually(lambda: has_ended(worker))
        others = [api.submit(witness.script) for _ in range(4)]
        witness.let_go()
        assert {(outcome(api.wait(one)), witness.starts(one)) for one in (job, *others)} == {(DONE, 1)}


def _runs_a_job(worker):
    return any("batchgate-job" in child.cmdline() for child in worker.children() if not has_ended(child))
