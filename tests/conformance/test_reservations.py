"""A reservation takes machines from whatever runs beside it, so each scheduler here is a private one."""

import signal
import time
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from schemas.identity import DEFAULT_SCOPES
from tests.conftest import chosen_adapters
from tests.support.client import body, eventually, outcome, problem
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import need_lab_users, private_lab

RESERVER = (*DEFAULT_SCOPES, "reserve")
RESERVING = [name for name in chosen_adapters() if name != "htcondor"]
HOUR = 3600
ENDED_WITH_IT = ("FAILED", "reservation_ended")


def instant(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def span(reservation):
    return tuple(datetime.fromisoformat(reservation[f"reserved{end}Time"]).timestamp() for end in ("Start", "End"))


def path(reservation):
    return f"/v1/reservations/{reservation['reservationId']}"


def ask(client, key=None, **template):
    return client.post(f"{client.session}/reservations", json=template, headers={"Idempotency-Key": key} if key else {})


def reserve(client, **template):
    made = body(ask(client, **template), 201, 202)
    return eventually(lambda: (now := body(client.get(path(made))))["reservationState"] == "GRANTED" and now)


def delete(client, reservation):
    body(client.delete(path(reservation)), 202, 204)
    eventually(lambda: client.get(path(reservation)).status_code == 404)


@pytest.fixture(scope="module", params=RESERVING)
def cluster(request):
    need_lab_users()
    with ExitStack() as stack:
        lab = None if request.param == "local" else stack.enter_context(private_lab(request.param))
        table = drms_table(request.param, lab, poll_interval=1, reservations={"max_per_user": 4, "max_slots": 100})
        gateway = stack.enter_context(running_gateway({request.param: table}))
        gateway.lab = lab
        yield gateway


@pytest.fixture
def alice(cluster):
    client = cluster.client(scopes=RESERVER)
    yield client
    for reservation in body(client.get(f"{client.drms}/reservations"))["items"]:
        delete(client, reservation)
    client.close()
    eventually(lambda: not cluster.client().everything(f"{client.drms}/jobs", jobState="RUNNING"))


@pytest.fixture
def everything(alice):
    """The number of slots there are."""
    return sum(machine["attributes"]["slots"] for machine in body(alice.get(f"{alice.drms}/machines"))["items"])


def test_reserved_slots_are_for_their_users_until_the_reservation_is_deleted(cluster, alice, everything):
    bob = cluster.client(user="bob", scopes=RESERVER)
    held = reserve(alice, reservationName="démo 1", startTime="now", duration=HOUR, minSlots=everything)
    assert (held["reservationName"], held["usersACL"], held["reservedSlots"]) == ("démo 1", ["alice"], everything)
    assert held["sessionName"] == alice.session_name and held["reservedMachines"]
    inside = {"reservationId": held["reservationId"]}

    assert "usersACL" in problem(bob.post(f"{bob.session}/jobs", json={"script": "true", **inside}), 403)
    assert bob.get(path(held)).status_code == bob.delete(path(held)).status_code == 404
    assert body(bob.get(f"{bob.drms}/reservations"))["items"] == []
    outside = bob.submit("true")
    assert alice.run("true", **inside)["jobState"] == "DONE"
    running, waiting = alice.submit("sleep 600", **inside), alice.submit("true", submitAsHold=True, **inside)
    alice.reaches(running, "RUNNING")
    assert bob.read(outside)["jobState"] == "QUEUED"
    assert "not available" in problem(ask(alice, startTime="now", duration=600), 422, "InvalidArgument")
    assert [each["reservationId"] for each in alice.everything(f"{alice.session}/reservations")] == [*inside.values()]

    delete(alice, held)
    assert [outcome(alice.read(job))[:2] for job in (running, waiting)] == [ENDED_WITH_IT] * 2
    assert bob.wait(outside)["jobState"] == "DONE"
    assert "TERMINATED" in problem(alice.post(f"{alice.session}/jobs", json={"script": "true", **inside}), 422)
    assert alice.everything(f"{alice.session}/reservations") == []


def test_a_window_gets_the_earliest_fit(alice, everything):
    start = int(time.time()) + HOUR
    first = reserve(alice, startTime=instant(start), endTime=instant(start + HOUR), minSlots=everything)
    assert span(first)[0] == start and start + HOUR <= span(first)[1] < start + HOUR + 300
    too_tight = ask(alice, startTime=instant(start), endTime=instant(start + HOUR + 599), duration=600)
    assert "anywhere in that window" in problem(too_tight, 422)
    second = reserve(alice, startTime=instant(start), endTime=instant(start + 3 * HOUR), duration=600)
    assert span(first)[1] <= span(second)[0] < span(first)[1] + 300
    assert span(reserve(alice, endTime=instant(start + 9 * HOUR), duration=HOUR))[0] == start + 8 * HOUR
    assert span(reserve(alice, duration=600))[0] < start - HOUR / 2
    assert "all that the site allows" in problem(ask(alice, duration=600), 403)


def test_a_job_waits_for_its_reservation_and_others_may_be_let_in(cluster, alice):
    bob = cluster.client(user="bob", scopes=RESERVER)
    later = reserve(alice, startTime=instant(time.time() + HOUR), duration=HOUR)
    waiting = alice.submit("true", reservationId=later["reservationId"])
    shared = reserve(alice, startTime="now", duration=600, usersACL=["bob"])
    assert bob.run("true", reservationId=shared["reservationId"])["jobState"] == "DONE"
    assert alice.read(waiting)["jobState"] == "QUEUED"
    assert "sessionName" not in body(bob.get(path(shared)))
    assert "owner" in problem(bob.delete(path(shared)), 403)
    too_large = {"script": "true", "reservationId": later["reservationId"], "minSlots": 2}
    assert "the reservation has 1" in problem(alice.post(f"{alice.session}/jobs", json=too_large), 422)


def test_only_machines_that_will_do_are_reserved(alice):
    name = body(alice.get(f"{alice.drms}/machines"))["items"][-1]["name"]
    for demand in ({"candidateMachines": [name]}, {"requirements": f'name == "{name}"', "machineOS": "LINUX"}):
        held = reserve(alice, startTime="now", duration=600, minSlots=3, **demand)
        assert held["reservedMachines"] == [{"machineName": name, "slots": 3}]
    assert "not available" in problem(ask(alice, startTime="now", duration=600, minSlots=3, **demand), 422)
    assert "machineArch" in problem(ask(alice, duration=600, machineArch="SPARC"), 422)


def test_a_repeated_request_gives_the_same_reservation_even_across_a_crash(cluster, alice, everything):
    template = {"startTime": "now", "duration": HOUR, "minSlots": everything}
    held = reserve(alice, key=alice.session_name, **template)
    running = alice.reaches(alice.submit("sleep 600", reservationId=held["reservationId"]), "RUNNING")
    bob = cluster.client(user="bob")
    outside = bob.submit("true")
    cluster.stop(signal.SIGKILL)
    cluster.start()
    assert body(ask(alice, key=alice.session_name, **template), 201) == held
    assert "another request" in problem(ask(alice, key=alice.session_name, duration=1), 422)
    assert alice.run("true", reservationId=held["reservationId"])["jobState"] == "DONE"
    assert bob.read(outside)["jobState"] == "QUEUED"
    delete(alice, held)
    assert outcome(alice.read(running))[:2] == ENDED_WITH_IT
    assert bob.wait(outside)["jobState"] == "DONE"
    problem(ask(alice, key=alice.session_name, **template), 410)


@pytest.mark.parametrize("cluster", [name for name in RESERVING if name != "local"], indirect=True, scope="module")
def test_one_that_is_removed_at_the_scheduler_is_noticed(cluster, alice):
    held = reserve(alice, startTime=instant(time.time() + HOUR), duration=HOUR)
    native = held["nativeId"]
    removal = {"slurm": ("scontrol", "delete", f"reservation={native}"), "gridengine": ("qrdel", native)}
    cluster.lab.run(*removal[cluster.lab.name])
    eventually(lambda: alice.get(path(held)).status_code == 404)
    assert "removed at the scheduler" in problem(alice.get(path(held)), 404)
    assert [each["reservationState"] for each in alice.everything(f"{alice.session}/reservations")] == ["TERMINATED"]


def test_capabilities_say_whether_there_are_reservations(gateway, adapter):
    client = gateway.client(adapter, scopes=RESERVER)
    offered = "ADVANCE_RESERVATION" in body(client.get(client.drms))["capabilities"]
    assert offered == (adapter in RESERVING)
    problem(ask(client), 422, "InvalidArgument" if offered else "UnsupportedOperation")
    job = client.post(f"{client.session}/jobs", json={"script": "true", "reservationId": "none"})
    problem(job, 422, "InvalidArgument" if offered else "UnsupportedAttribute")
    if not offered:
        problem(client.get(f"{client.drms}/reservations"), 422, "UnsupportedOperation")
