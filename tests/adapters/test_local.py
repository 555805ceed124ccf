"""What is the local executor's own: its queue, and whole process trees."""

import psutil
import pytest

from tests.conformance.test_control import is_gone, started_process
from tests.support.client import eventually
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import need_lab_users

ESCAPES = """
(setsid sh -c 'echo $$ >daemon; exec sleep 100' &)
(env -i sh -c 'echo $$ >bare; exec sleep 100' &)
setsid env -i sh -c 'trap "" TERM; echo $$ >deaf; sleep 100' &
until [ -e stop ]; do sleep 0.05; done
"""


@pytest.fixture(scope="module")
def small():
    with running_gateway({"local": drms_table("local", slots=2)}) as gateway:
        yield gateway


def test_suspend_and_terminate_reach_processes_that_left_the_tree(local):
    job = local.submit(ESCAPES)
    processes = [started_process(local, job, name) for name in ("daemon", "bare", "deaf")]
    local.act(job, "suspend")
    eventually(lambda: {process.status() for process in processes} == {psutil.STATUS_STOPPED})
    local.act(job, "terminate")
    local.wait(job)
    eventually(lambda: all(map(is_gone, processes)))


def test_what_a_job_leaves_running_is_ended_with_it(local, scratch):
    job = local.submit(ESCAPES, workingDirectory=str(scratch))
    processes = [started_process(local, job, name) for name in ("daemon", "bare", "deaf")]
    (scratch / "stop").touch()
    assert local.wait(job)["jobState"] == "DONE"
    eventually(lambda: all(map(is_gone, processes)))


def test_slots_are_never_exceeded_and_priority_goes_first(small, scratch):
    api = small.client()
    blocker = api.wait(api.submit("sleep 100", exclusive=True), "started")
    jobs = [
        api.submit(f"echo {priority} >>{scratch}/order", priority=priority, minSlots=2) for priority in (0, -5, 9, 3)
    ]
    api.reaches(jobs[0], "QUEUED", "resources")
    api.act(blocker, "terminate")
    assert [api.wait(job)["jobState"] for job in jobs] == ["DONE"] * 4
    assert (scratch / "order").read_text().split() == ["9", "3", "0", "-5"]


def test_one_users_many_jobs_do_not_hold_up_anothers(small):
    need_lab_users()
    alice, bob = small.client(), small.client(user="bob")
    array = alice.submit_array(jobTemplate={"script": "sleep 100"}, beginIndex=1, endIndex=50)
    first = alice.wait(alice.members(array)[0], "started")
    job = bob.submit("true")
    alice.act(first, "terminate")
    assert bob.wait(job)["jobState"] == "DONE"
    alice.act(array, "terminate")


def test_max_parallel_is_reached_and_not_passed(local):
    array = local.submit_array(jobTemplate={"script": "sleep 100"}, beginIndex=1, endIndex=1200, maxParallel=2)
    for ended in range(3):
        running = eventually(lambda: len(found := local.members(array, jobState="RUNNING")) >= 2 and found)
        assert len(running) == 2
        assert local.read(array)["counts"]["QUEUED"] == 1198 - ended
        local.wait(local.act(running[0], "terminate"))
