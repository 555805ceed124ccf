"""Submits of which nobody knows whether they arrived."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.rig import record_of
from tests.support.client import body, eventually, outcome
from tests.support.gateway import running_gateway

DONE = ("DONE", None, 0, None)
ASYNC = {"Prefer": "respond-async"}


def test_one_key_sent_twenty_times_at_once_runs_one_job(slurm, cluster, witness):
    url, key = f"{slurm.session}/jobs", {"Idempotency-Key": "once"}
    cluster.sbatch.order("unanswered")
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda _: slurm.post(url, json={"script": witness.script}, headers=key), range(20)))
    (job,) = slurm.jobs()
    assert {body(answer, 201, 202)["jobId"] for answer in answers} == {job["jobId"]}
    assert outcome(slurm.wait(job)) == DONE
    assert witness.starts(job) == 1


@pytest.mark.parametrize("misbehaviour", ["unanswered", "hung", "dropped"])
def test_a_submit_that_times_out_makes_one_native_job(cluster, witness, misbehaviour):
    with running_gateway({"slurm": cluster.table(command_timeout=5)}) as gateway:
        api, order = gateway.client(), cluster.sbatch.order(misbehaviour)
        array = api.submit_array(jobTemplate={"script": witness.waiting}, beginIndex=1, endIndex=3)
        api.wait(array, "started")
        assert not order.exists()
        assert len(cluster.queue("JobID")) == 3
        witness.let_go()
        assert api.wait(array)["counts"] == {"DONE": 3}
        assert [witness.starts(job) for job in api.members(array)] == [1, 1, 1]


def test_a_submit_that_arrives_after_its_job_has_run_does_nothing(slurm, cluster, witness):
    cluster.sbatch.order("late")
    job = slurm.run(witness.script)
    body(slurm.delete(f"/v1/jobs/{job['jobId']}"), 204)
    cluster.sbatch.deliver()
    eventually(cluster.is_idle)
    assert outcome(job) == DONE
    assert witness.starts(job) == 1


def test_a_late_submit_that_starts_first_becomes_the_job(slurm, gateway, cluster, witness):
    cluster.run("scontrol", "update", "PartitionName=batch", "State=DOWN")
    cluster.sbatch.order("late")
    job = slurm.submit(witness.waiting + "exit 3")
    second = eventually(lambda: slurm.read(job).get("nativeId"))
    gateway.stop()
    cluster.run("scontrol", "hold", second)
    cluster.run("scontrol", "update", "PartitionName=batch", "State=UP")
    cluster.sbatch.deliver()
    witness.saw(job)
    gateway.start()
    assert slurm.reaches(job, "RUNNING")["nativeId"] != second
    eventually(lambda: not cluster.queue("JobID", states="PD"))
    witness.let_go()
    assert outcome(slurm.wait(job)) == ("FAILED", "exit_status", 3, None)
    assert witness.starts(job) == 1


def test_a_late_submit_of_a_terminated_job_never_runs(slurm, gateway, cluster, witness):
    """The job waits with the gateway again when it is terminated, since Slurm has refused the second try."""
    cluster.sbatch.order("late")
    job = body(slurm.post(f"{slurm.session}/jobs", json={"script": witness.script}, headers=ASYNC), 202)
    eventually(cluster.sbatch.pending)
    with cluster.sbatch.refusing():
        slurm.reaches(job, "QUEUED", "policy")
        slurm.act(job, "terminate")
        assert outcome(slurm.wait(job))[:2] == ("FAILED", "terminated")
    gateway.stop()
    cluster.sbatch.deliver()
    eventually(cluster.is_idle)
    assert witness.starts(job) == 0


def test_an_empty_claim_does_not_leave_a_job_stuck(cluster, witness):
    """That is what a job leaves in a full work root."""
    with running_gateway({"slurm": cluster.table(record_grace=1)}) as gateway:
        api = gateway.client()
        cluster.sbatch.order("dropped")
        with cluster.frozen():
            job = body(api.post(f"{api.session}/jobs", json={"script": witness.script}, headers=ASYNC), 202)
            record_of(job).touch()
        assert api.wait(job)["jobState"] == "UNDETERMINED"
        assert witness.starts(job) == 0
