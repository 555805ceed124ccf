"""Jobs that end, or come back, behind the gateway's back."""

from tests.faults.rig import HIDE_RECORD, next_listing, record_of, show_record
from tests.support.client import eventually, outcome
from tests.support.gateway import running_gateway


def test_purged_jobs_keep_their_outcomes(slurm, gateway, cluster, witness):
    scripts = {"good": "", "bad": "exit 3", "killed": "kill -s KILL $$", "late": HIDE_RECORD + "exit 4"}
    jobs = {name: slurm.submit(witness.waiting + script) for name, script in scripts.items()}
    jobs["stopped"] = slurm.submit(witness.script + "sleep 600")
    for job in jobs.values():
        witness.saw(job)
        slurm.reaches(job, "RUNNING")
    jobs["cancelled"] = slurm.submit(witness.script, submitAsHold=True)
    bystander = slurm.submit("true", submitAsHold=True)
    next_listing(slurm, slurm.reaches(bystander, "QUEUED_HELD", "user_hold"))
    jobs = {name: slurm.read(job) for name, job in jobs.items()}

    gateway.stop()
    witness.let_go()
    cluster.run("scancel", jobs["stopped"]["nativeId"], jobs["cancelled"]["nativeId"], user=slurm.user)
    eventually(lambda: len(cluster.queue("JobID")) == 1)
    gateway.start()

    late, stopped = jobs.pop("late"), jobs.pop("stopped")
    # Slurm signals the program before the launch script, which may be gone by the time its own signal comes.
    assert outcome(slurm.wait(stopped))[:2] in (("FAILED", "terminated"), ("FAILED", "signal"))
    assert {name: outcome(slurm.wait(job))[:3] for name, job in jobs.items()} == {
        "good": ("DONE", None, 0),
        "bad": ("FAILED", "exit_status", 3),
        "killed": ("FAILED", "signal", None),
        "cancelled": ("FAILED", "terminated", None),
    }
    assert witness.starts(jobs["cancelled"]) == 0
    assert slurm.read(late)["jobState"] == "RUNNING"
    show_record(record_of(late).with_suffix(".late"))
    assert outcome(slurm.wait(late)) == ("FAILED", "exit_status", 4, None)


def test_a_record_that_never_comes_leaves_the_outcome_unknown(witness):
    with running_gateway({"local": {"adapter": "local", "record_grace": 1}}) as gateway:
        api = gateway.client()
        job = api.submit(HIDE_RECORD + witness.waiting)
        witness.saw(job)
        gateway.stop()
        witness.let_go()
        eventually(lambda: "@exit" in record_of(job).with_suffix(".late").read_text())
        gateway.start()
        assert outcome(api.wait(job)) == ("UNDETERMINED", "outcome_unknown", None, None)
        assert witness.starts(job) == 1


def test_scancel_from_outside_is_told_as_such(slurm, cluster, witness):
    running, held = slurm.submit(witness.waiting), slurm.submit(witness.script, submitAsHold=True)
    witness.saw(running)
    for job in (running, held):
        cluster.run("scancel", eventually(lambda job=job: slurm.read(job).get("nativeId")), user=slurm.user)
        ended = slurm.wait(job)
        assert outcome(ended)[:2] == ("FAILED", "terminated")
        assert "outside" in ended["annotation"]
    assert witness.starts(held) == 0


def test_a_requeued_job_runs_again_and_ends_with_its_last_attempt(slurm, cluster, witness):
    job = slurm.submit(witness.waiting + "exit 3", rerunnable=True)
    witness.saw(job)
    number = slurm.reaches(job, "RUNNING")["nativeId"]
    cluster.run("scontrol", "requeue", number, user=slurm.user)
    slurm.reaches(job, "REQUEUED", "start_time")
    eventually(lambda: cluster.tend() or witness.starts(job) == 2)
    witness.let_go()
    assert outcome(slurm.wait(job)) == ("FAILED", "exit_status", 3, None)
    states = slurm.states(job)
    assert (states[:3], states[-3:]) == (["QUEUED", "RUNNING", "REQUEUED"], ["REQUEUED", "RUNNING", "FAILED"])


def test_a_forced_requeue_does_not_run_a_job_twice(slurm, cluster, witness):
    job = slurm.submit(witness.waiting)
    witness.saw(job)
    number = slurm.reaches(job, "RUNNING")["nativeId"]
    cluster.run("scontrol", "update", f"JobId={number}", "Requeue=1")
    cluster.run("scontrol", "requeue", number)
    eventually(lambda: cluster.tend() or cluster.is_idle())
    assert slurm.wait(job)["jobState"] == "FAILED"
    assert witness.starts(job) == 1
