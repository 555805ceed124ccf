"""A pool of the test's own that is frozen, restarted, full or strict."""

import os
import signal
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.support.client import body, eventually, outcome, problem, stdout_of
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import private_lab

UNTIL_TOLD = "echo start; until [ -e go ]; do sleep 0.1; done; exit 3"


@contextmanager
def own_pool(*lines, **settings):
    with private_lab("htcondor", HTCONDOR_LAB_SETTINGS="\n".join(lines)) as pool:
        tables = {"pool": drms_table("htcondor", pool, poll_interval=1, **settings), "local": drms_table("local")}
        with running_gateway(tables) as gateway:
            yield pool, gateway


def schedd_of(pool):
    master = psutil.Process(int((pool.folder / "log/master.pid").read_text()))
    return next(child.pid for child in master.children() if child.name() == "condor_schedd")


def is_available(client):
    return body(client.get(client.drms))["health"]["available"]


def started(client, **template):
    job = client.wait(client.submit(UNTIL_TOLD, **template), "started")
    eventually((Path(job["workingDirectory"]) / "stdout").exists)
    return job


def test_a_frozen_schedd_delays_only_its_own_jobs():
    with own_pool(command_timeout=3) as (pool, gateway):
        condor, local = gateway.client("pool"), gateway.client("local")
        earlier, schedd = started(condor), schedd_of(pool)
        os.kill(schedd, signal.SIGSTOP)
        try:
            later = body(condor.post(f"{condor.session}/jobs", json={"script": "echo once"}), 202)
            (Path(earlier["workingDirectory"]) / "go").touch()
            eventually(lambda: not is_available(condor))
            assert local.run("true")["jobState"] == "DONE"
            assert is_available(local)
            assert [condor.read(job)["jobState"] for job in (earlier, later)] == ["RUNNING", "QUEUED"]
        finally:
            os.kill(schedd, signal.SIGCONT)
        assert outcome(condor.wait(earlier)) == ("FAILED", "exit_status", 3, None)
        assert stdout_of(condor.wait(later)) == "once\n"


def test_a_crash_of_the_schedd_changes_no_job():
    with own_pool("MASTER_BACKOFF_CONSTANT = 2") as (pool, gateway):
        condor = gateway.client("pool")
        jobs = [started(condor), started(condor, rerunnable=True)]
        held = condor.submit("true", submitAsHold=True)
        os.kill(schedd_of(pool), signal.SIGKILL)
        reconnects = ["condor_q", "-allusers", "-constraint", "NumJobReconnects > 0", "-af", "ProcId"]
        eventually(lambda: len(pool.run(*reconnects, check=False).split()) == 2)
        for job in jobs:
            (Path(job["workingDirectory"]) / "go").touch()
        for job in map(condor.wait, jobs):
            assert (job["exitStatus"], stdout_of(job)) == (3, "start\n")
            assert condor.states(job) == ["QUEUED", "RUNNING", "FAILED"]
        assert condor.states(held) == ["QUEUED_HELD"]


def test_the_sites_limits_and_policies():
    policies = (
        "MAX_JOBS_PER_SUBMISSION = 1 + 1",
        "MAX_JOBS_PER_OWNER = 20",
        "SUBMIT_REQUIREMENT_NAMES = Small",
        "SUBMIT_REQUIREMENT_Small = RequestCpus < 7",
        'SUBMIT_REQUIREMENT_Small_REASON = "Ask for fewer than 7 CPUs."',
        'SYSTEM_PERIODIC_HOLD = JobBatchName == "unwelcome"',
        'SYSTEM_PERIODIC_HOLD_REASON = "Not on this pool"',
    )
    with own_pool(*policies) as (pool, gateway):
        condor = gateway.client("pool")
        large = condor.post(f"{condor.session}/jobs", json={"script": "true", "minSlots": 7})
        assert "fewer than 7" in problem(large, 422)

        unwelcome = condor.submit("true", jobName="unwelcome", startTime="2099-01-01T00:00:00Z")
        array = condor.submit_array(jobTemplate={"script": "true"}, beginIndex=1, endIndex=5)
        assert condor.wait(array)["counts"] == {"DONE": 5}
        assert len({job["nativeId"].partition(".")[0] for job in condor.members(array)}) == 3
        assert "Not on this pool" in condor.reaches(unwelcome, "QUEUED_HELD", "system_hold")["annotation"]

        # Jobs that have ended count against the limit until the schedd next counts, so this is refused for a while.
        filler = "executable = /bin/true\nhold = true\nbatch_name = filler\nqueue"
        for _ in range(19):
            eventually(lambda: pool.run("condor_submit", "-terse", "-", user="alice", input=filler, check=False))
        waiting = condor.submit("true")
        assert "MAX_JOBS_PER_OWNER" in condor.reaches(waiting, "QUEUED", "policy")["annotation"]
        pool.run("condor_rm", "-constraint", 'JobBatchName == "filler"', user="alice")
        assert condor.wait(waiting)["jobState"] == "DONE"


def test_a_job_is_not_called_suspended_while_it_goes_on(scratch):
    """HTCondor shows a job as running before it has started, and a suspension in that time only changes the status."""
    shadow = scratch / "slow_shadow"
    shadow.write_text('#!/bin/sh\n[ "$1" = -classad ] || sleep 4\nexec "$LAB_SHADOW" "$@"\n')
    shadow.chmod(0o755)
    with own_pool(f"SHADOW = {shadow}", 'SCHEDD_ENVIRONMENT = "LAB_SHADOW=$(SBIN)/condor_shadow"') as (_, gateway):
        condor = gateway.client("pool")
        job = condor.wait(condor.submit("while :; do sleep 0.1; done"), "started")
        condor.act(job, "suspend")
        condor.reaches(job, "SUSPENDED")

        def states():
            processes = psutil.process_iter(["cmdline", "status"])
            return {one.info["status"] for one in processes if job["jobId"] in " ".join(one.info["cmdline"] or ())}

        eventually(lambda: states() - {psutil.STATUS_ZOMBIE} == {psutil.STATUS_STOPPED})
