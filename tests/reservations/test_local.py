"""The rules that hold on every scheduler, and the local executor's own."""

import signal
import time
from contextlib import closing

import pytest

from tests.conformance.test_reservations import ENDED_WITH_IT, HOUR, RESERVER, ask, delete, instant, path, reserve, span
from tests.support.client import body, outcome, problem
from tests.support.gateway import drms_table, running_gateway


@pytest.fixture(scope="module")
def small():
    caps = {"max_slots": 2, "max_duration": HOUR}
    with running_gateway({"local": drms_table("local", slots=3, reservations=caps)}) as gateway:
        yield gateway


@pytest.fixture
def api(small):
    client = small.client(scopes=RESERVER)
    yield client
    for reservation in body(client.get(f"{client.drms}/reservations"))["items"]:
        delete(client, reservation)
    client.close()


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ({"minSlots": 3}, "the site allows 2"),
        ({"duration": HOUR + 1}, "the site allows 3600"),
        ({"minSlots": 2, "maxSlots": 1}, "below minSlots"),
        ({"usersACL": ["no-such-account"]}, "no account"),
        ({"usersACL": ["-root"]}, "usersACL"),
        ({"usersACL": []}, "usersACL"),
        ({"jobCategory": "none"}, "no job category"),
        ({"requirements": "nmae == 'a'"}, "nmae"),
        ({"minPhysMemory": 2**49}, "minPhysMemory"),
        ({"startTime": "tomorrow"}, "startTime"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(api, template, words):
    assert words in problem(ask(api, key=api.session_name, **{"duration": 60} | template), 422)
    assert api.everything(f"{api.session}/reservations") == []
    assert reserve(api, key=api.session_name, duration=60, maxSlots=9)["reservedSlots"] == 2


def test_reserving_takes_its_own_scope(small):
    assert "reserve" in problem(ask(small.client(), duration=60), 403)


def test_a_reservation_outlives_its_session(api):
    held = reserve(api, duration=60)
    body(api.delete(api.session), 204)
    assert "sessionName" not in body(api.get(path(held)))
    assert body(api.get(f"{path(held)}/template")) == {"duration": 60}


def test_its_jobs_end_when_it_expires(api):
    held = reserve(api, startTime="now", duration=8)
    job = api.submit("sleep 600", reservationId=held["reservationId"])
    assert outcome(api.wait(job))[:2] == ENDED_WITH_IT
    assert "EXPIRED" in problem(api.get(path(held)), 404)
    body(api.delete(path(held)), 204)
    assert api.everything(f"{api.session}/reservations") == []


def test_a_job_starts_when_its_reservation_does(api):
    start = int(time.time()) + 2
    held = reserve(api, startTime=instant(start), duration=600, minSlots=2)
    job = api.run(f'[ "$(date +%s)" -ge {start} ]', reservationId=held["reservationId"], exclusive=True)
    assert (job["jobState"], job["slots"]) == ("DONE", 2)


def test_only_a_job_that_ends_in_time_may_use_slots_that_are_reserved_later(api):
    held = reserve(api, startTime=instant(time.time() + HOUR), duration=600, minSlots=2)
    endless = api.submit("true", minSlots=2)
    assert api.run("true", minSlots=2, resourceLimits={"WALLCLOCK_TIME": 60})["jobState"] == "DONE"
    assert api.run("true")["jobState"] == "DONE"
    assert api.read(endless)["jobState"] == "QUEUED"
    delete(api, held)
    assert api.wait(endless)["jobState"] == "DONE"


def test_the_earliest_fit_is_after_a_running_jobs_limit(api):
    job = api.reaches(api.submit("sleep 600", minSlots=3, resourceLimits={"WALLCLOCK_TIME": 500}), "RUNNING")
    assert "leave 0 of the 3" in problem(ask(api, startTime="now", duration=60), 422)
    assert time.time() + 400 < span(reserve(api, duration=60))[0] < time.time() + 502
    api.act(job, "terminate")
    api.wait(job)


def test_any_replica_takes_requests_and_a_new_leader_keeps_the_slots():
    with running_gateway({"local": drms_table("local", slots=2)}, database="postgresql") as leader:
        assert leader.client().run("true")["jobState"] == "DONE"
        with closing(leader.replica().start()) as follower:
            api = follower.client(scopes=RESERVER)
            held = reserve(api, startTime="now", duration=HOUR, minSlots=2)
            outside = api.submit("true")
            leader.stop(signal.SIGKILL)
            assert api.run("true", reservationId=held["reservationId"])["jobState"] == "DONE"
            assert api.read(outside)["jobState"] == "QUEUED"
            delete(api, held)
            assert api.wait(outside)["jobState"] == "DONE"
