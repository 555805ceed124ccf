"""slurmctld stopped, frozen and killed."""

import signal

from tests.faults.rig import next_listing, record_of
from tests.support.client import body, eventually, outcome, path_of
from tests.support.gateway import running_gateway

DONE = ("DONE", None, 0, None)


def notices_outage(api):
    eventually(lambda: not body(api.get(api.drms))["health"]["available"])


def test_while_slurmctld_is_stopped_no_job_changes_and_new_ones_are_kept(slurm, cluster, witness):
    running, held = slurm.submit(witness.waiting), slurm.submit(witness.script, submitAsHold=True)
    doomed = slurm.submit(witness.script, submitAsHold=True)
    slurm.reaches(running, "RUNNING")
    with cluster.stopped():
        notices_outage(slurm)
        new = body(slurm.post(f"{slurm.session}/jobs", json={"script": witness.script}), 202)
        body(slurm.post(f"{path_of(held)}/release"), 202)
        body(slurm.post(f"{path_of(doomed)}/terminate"), 202)
        assert (new["jobState"], new["jobSubState"]) == ("QUEUED", "drms_unavailable")
        assert [job["jobState"] for job in slurm.jobs()] == ["RUNNING", "QUEUED_HELD", "QUEUED_HELD", "QUEUED"]
    witness.let_go()
    assert [outcome(slurm.wait(job)) for job in (running, held, new)] == [DONE] * 3
    assert outcome(slurm.wait(doomed))[:2] == ("FAILED", "terminated")
    assert [witness.starts(job) for job in (running, held, new, doomed)] == [1, 1, 1, 0]
    assert slurm.states(running) == ["QUEUED", "RUNNING", "DONE"]


def test_a_frozen_slurmctld_delays_only_its_own_jobs(slurm, gateway, cluster, witness):
    with cluster.frozen():
        # Their sbatch calls stay in the controller's socket, and it takes them when it wakes.
        headers = {"Prefer": "respond-async"}
        url = f"{slurm.session}/jobs"
        jobs = [body(slurm.post(url, json={"script": witness.script}, headers=headers), 202) for _ in range(20)]
        assert outcome(gateway.client("local").run("true")) == DONE
        notices_outage(slurm)
        assert {job["jobState"] for job in slurm.jobs()} == {"QUEUED"}
    assert [outcome(slurm.wait(job)) for job in jobs] == [DONE] * 20
    eventually(cluster.is_idle)
    assert [witness.starts(job) for job in jobs] == [1] * 20


def test_jobs_that_a_crash_wiped_out_are_submitted_again_unless_they_ran(slurm, cluster, witness):
    with cluster.forgetting():
        held = slurm.submit(witness.script, submitAsHold=True)
        ran = slurm.run(witness.script)
    eventually(lambda: cluster.queue("Reason") == [("JobHeldUser",)])
    slurm.act(held, "release")
    assert outcome(slurm.wait(held)) == DONE
    assert (witness.starts(held), witness.starts(ran)) == (1, 1)


def test_a_job_whose_end_a_crash_wiped_out_ends_by_its_record_and_frees_its_slots(cluster, witness):
    with running_gateway({"slurm": cluster.table(record_grace=2)}) as gateway:
        api = gateway.client()
        job = api.reaches(api.submit(witness.waiting + "exit 3"), "RUNNING")
        gateway.stop()
        with cluster.forgetting():
            witness.let_go()
            eventually(cluster.is_idle)
        gateway.start()
        assert outcome(api.wait(job)) == ("FAILED", "exit_status", 3, None)
        eventually(lambda: not cluster.queue("JobID", states="R"))
        assert witness.starts(job) == 1


def test_a_reaped_job_that_a_crash_brings_back_does_not_run_again(slurm, cluster, witness):
    job = slurm.submit(witness.script, submitAsHold=True)
    number = eventually(lambda: slurm.read(job).get("nativeId"))
    with cluster.forgetting():
        slurm.act(job, "release")
        body(slurm.delete(path_of(slurm.wait(job))), 204)
    cluster.run("scontrol", "release", number)
    eventually(cluster.is_idle)
    assert witness.starts(job) == 1


def test_without_a_crash_the_claim_of_a_reaped_job_goes(cluster):
    with running_gateway({"slurm": cluster.table(record_grace=1)}) as gateway:
        api = gateway.client()
        api.run("sleep 1")  # The controller's start is known only to the second, and must clearly come first.
        job = api.run("true")
        assert record_of(job).exists()
        body(api.delete(path_of(job)), 204)
        eventually(lambda: not record_of(job).exists())


def test_a_release_outlasts_a_crash_that_wipes_out_the_job(slurm, gateway, cluster, witness):
    with cluster.forgetting() as crash:
        job = slurm.submit(witness.script, submitAsHold=True)
        slurm.reaches(job, "QUEUED_HELD", "user_hold")
        crash()
        notices_outage(slurm)
        body(slurm.post(f"{path_of(job)}/release"), 202)
        gateway.stop()
    gateway.start()
    assert outcome(slurm.wait(job)) == DONE


def test_a_reused_id_is_not_taken_for_our_job(slurm, gateway, cluster, witness):
    with cluster.forgetting():
        job = slurm.submit(witness.script + "exit 3", submitAsHold=True)
        number = eventually(lambda: slurm.read(job).get("nativeId"))
        gateway.stop(signal.SIGKILL)
    stranger = cluster.run("sbatch", "--parsable", "--hold", "--output=/dev/null", "--wrap=true", user=slurm.user)
    assert stranger.strip() == number
    gateway.start()
    eventually(lambda: slurm.read(job).get("nativeId", number) != number, timeout=30)
    next_listing(slurm, job)
    slurm.act(job, "release")
    assert outcome(slurm.wait(job)) == ("FAILED", "exit_status", 3, None)
    assert cluster.queue("JobID", states="PD") == [(number,)]
