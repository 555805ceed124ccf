"""Crashes and lost answers, and reservations that were made elsewhere."""

import shutil
import signal

import httpx
import pytest

from adapters.runner import DEFAULT_PATH
from adapters.slurm.nodes import release_of
from adapters.slurm.reservations import Use, place_words, placements
from schemas.machines import MachineInfo
from tests.conformance.test_reservations import HOUR, RESERVER, ask, delete, path, reserve
from tests.support.client import body, eventually, problem
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import open_folder, private_lab

# Once, after a reservation has been made, it runs what the test has left in `fault`.
SCONTROL = """#!/bin/sh
{real} "$@" || exit
if [ "$1" = create ] && mv {folder}/fault {folder}/used 2>/dev/null; then . {folder}/used; fi
"""


@pytest.fixture(scope="module")
def cluster():
    with private_lab("slurm") as lab, open_folder() as folder:
        folder.chmod(0o777)
        (folder / "scontrol").write_text(SCONTROL.format(real=shutil.which("scontrol"), folder=folder))
        (folder / "scontrol").chmod(0o755)
        settings = {"env": {"PATH": f"{folder}:{DEFAULT_PATH}"}, "poll_interval": 1, "operator_account": "slurm"}
        with running_gateway({"slurm": drms_table("slurm", lab, **settings)}) as gateway:
            gateway.lab, gateway.fault = lab, folder / "fault"
            yield gateway


@pytest.fixture
def alice(cluster):
    with cluster.client(scopes=RESERVER) as client:
        yield client


def native_count(cluster):
    return cluster.lab.run("scontrol", "--oneliner", "show", "reservation").count("ReservationName=")


def test_a_lost_answer_makes_one_reservation(cluster, alice):
    cluster.fault.write_text("echo 'Socket timed out on send/recv operation' >&2; exit 1")
    held = reserve(alice, duration=HOUR)
    assert not cluster.fault.exists() and native_count(cluster) == 1
    delete(alice, held)
    assert native_count(cluster) == 0


def test_a_crash_before_the_answer_makes_one_reservation(cluster, alice):
    assert alice.session
    cluster.fault.write_text("sleep 20")
    with pytest.raises(httpx.ReadTimeout):
        alice.post(f"{alice.session}/reservations", json={"duration": 60}, headers={"Idempotency-Key": "k"}, timeout=1)
    eventually(lambda: not cluster.fault.exists())
    cluster.stop(signal.SIGKILL)
    cluster.start()
    held = reserve(alice, key="k", duration=60)
    assert native_count(cluster) == 1 and alice.everything(f"{alice.session}/reservations") == [held]
    delete(alice, held)


def test_one_that_is_granted_after_it_was_deleted_is_removed(cluster, alice):
    held = reserve(alice, duration=HOUR)
    delete(alice, held)
    late = (f"ReservationName={held['nativeId']}", "StartTime=now", "Duration=5", "CoreCnt=1", "Users=alice")
    cluster.lab.run("scontrol", "create", "reservation", *late)
    eventually(lambda: native_count(cluster) == 0)


def test_deleting_ends_jobs_that_were_submitted_elsewhere(cluster, alice):
    held = reserve(alice, startTime="now", duration=HOUR)
    inside = f"--reservation={held['nativeId']}"
    cluster.lab.run("sbatch", inside, "--output=/dev/null", "--wrap=sleep 600", user="alice")
    delete(alice, held)
    assert native_count(cluster) == 0
    eventually(lambda: cluster.lab.run("squeue", "--noheader") == "")


def test_one_that_was_made_elsewhere_is_listed_and_can_be_used(cluster, alice):
    course = ("ReservationName=course", "StartTime=now", "Duration=5", "Nodes=n2", "Users=alice")
    cluster.lab.run("scontrol", "create", "reservation", *course)
    (listed,) = eventually(lambda: body(alice.get(f"{alice.drms}/reservations"))["items"])
    assert (listed["reservationId"], listed["reservedMachines"]) == ("course", [{"machineName": "n2", "slots": 8}])
    assert alice.run("true", reservationId="course")["allocatedMachines"][0]["machineName"] == "n2"
    problem(alice.delete(path(listed)), 404)
    bob = cluster.client(user="bob")
    assert body(bob.get(f"{bob.drms}/reservations"))["items"] == []
    problem(bob.post(f"{bob.session}/jobs", json={"script": "true", "reservationId": "course"}), 403)
    cluster.lab.run("scontrol", "delete", "ReservationName=course")


def test_slots_are_gathered_from_a_subset_of_machines(alice):
    first = reserve(alice, startTime="now", duration=HOUR, minSlots=3, candidateMachines=["n1"])
    demand = {"startTime": "now", "duration": HOUR, "candidateMachines": ["n3", "n1"]}
    problem(ask(alice, minSlots=14, **demand), 422)
    second = reserve(alice, minSlots=13, **demand)
    assert [machine["machineName"] for machine in second["reservedMachines"]] == ["n1", "n3"]
    job = alice.run("true", reservationId=second["reservationId"], minSlots=13)
    assert (job["jobState"], job["slots"]) == ("DONE", 13)
    delete(alice, first)
    delete(alice, second)


def test_placements_count_cores_and_first_avoid_hosts_in_doubt():
    machines = [MachineInfo(name=name, available=True, threads_per_core=2, attributes={"slots": 8}) for name in "abc"]
    assert list(placements(3, machines, []))[:1] == [{"a": 2}]
    assert list(placements(11, machines, [Use(["a", "b"], 8, 0)])) == [{"a": 2, "c": 4}]
    assert list(placements(25, machines, [])) == []


@pytest.mark.parametrize(
    ("version", "counts"), [("22.05.8", "2,4"), ("23.02.7", "2,4"), ("23.11.0", "6"), ("26.05.3", "6")]
)
def test_cores_are_asked_for_as_the_release_wants(version, counts):
    assert place_words({"a": 2, "c": 4}, release_of(version)) == ("Nodes=a,c", f"CoreCnt={counts}")
