"""Hold, release, suspend, resume, terminate and reap."""

from pathlib import Path

import psutil

from tests.support.client import body, eventually, outcome, path_of, problem


def started_process(api, job, name="pid"):
    path = Path(api.wait(job, "started")["workingDirectory"]) / name
    return psutil.Process(int(eventually(lambda: path.exists() and path.read_text())))


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_held_job_waits_until_it_is_released(api):
    job = api.submit("true", submitAsHold=True)
    assert (job["jobState"], job["jobSubState"]) == ("QUEUED_HELD", "user_hold")
    assert body(api.get(f"{path_of(job)}/wait", params={"until": "started", "timeout": 1}))["timedOut"]
    for action in ("hold", "suspend", "resume"):
        assert "QUEUED_HELD" in problem(api.post(f"{path_of(job)}/{action}"), 409, "InvalidState")
    assert api.act(job, "release")["jobState"] != "QUEUED_HELD"
    assert api.states(api.wait(job)) == ["QUEUED_HELD", "QUEUED", "RUNNING", "DONE"]


def test_a_waiting_job_says_why_and_can_be_held_and_terminated(api):
    job = api.submit("true", startTime="2099-01-01T00:00:00Z")
    api.reaches(job, "QUEUED", "start_time")
    assert api.act(job, "hold")["jobState"] == "QUEUED_HELD"
    assert api.act(job, "release")["jobState"] == "QUEUED"
    api.act(job, "terminate")
    job = api.wait(job)
    assert outcome(job) == ("FAILED", "terminated", None, None)
    assert "dispatchTime" not in job
    assert api.states(job) == ["QUEUED", "QUEUED_HELD", "QUEUED", "FAILED"]
    assert "already ended" in problem(api.post(f"{path_of(job)}/terminate"), 409, "InvalidState")


def test_suspend_stops_the_processes_and_resume_lets_them_go_on(api):
    job = api.submit("echo $$ >pid; exec sleep 100")
    process = started_process(api, job)
    assert "RUNNING" in problem(api.post(f"{path_of(job)}/hold"), 409)
    assert api.act(job, "suspend")["jobState"] == "SUSPENDED"
    eventually(lambda: process.status() == psutil.STATUS_STOPPED)
    assert api.act(job, "resume")["jobState"] == "RUNNING"
    eventually(lambda: process.status() != psutil.STATUS_STOPPED)
    api.act(job, "suspend")
    api.act(job, "terminate")
    assert outcome(api.wait(job))[:2] == ("FAILED", "terminated")
    assert api.states(job)[:5] == ["QUEUED", "RUNNING", "SUSPENDED", "RUNNING", "SUSPENDED"]
    eventually(lambda: is_gone(process))


def test_suspended_time_counts_towards_the_wallclock_limit(api):
    job = api.wait(api.submit("sleep 100", resourceLimits={"WALLCLOCK_TIME": 8}), "started")
    api.post(f"{path_of(job)}/suspend")
    assert outcome(api.wait(job))[:2] == ("FAILED", "wallclock_limit")


def test_terminate_ends_a_running_job_whatever_it_does_about_it(api):
    scripts = ["exec sleep 100", "trap 'exit 0' TERM; sleep 100 & wait", "trap '' TERM; sleep 100"]
    jobs = [api.submit(script.replace("sleep", "sh -c 'echo $$ >pid; exec sleep $0'")) for script in scripts]
    processes = [started_process(api, job) for job in jobs]
    for job in jobs:
        api.act(job, "terminate")
    for job, process in zip(jobs, processes, strict=True):
        assert outcome(api.wait(job))[:2] == ("FAILED", "terminated")
        eventually(lambda process=process: is_gone(process))


def test_reaping_removes_the_job_and_its_own_folder_only(api, scratch):
    job = api.submit('mkdir -p a/b; chmod 0 a/b; chmod 500 a; ln -s "$1" link', args=[str(scratch)], submitAsHold=True)
    (scratch / "kept").touch()
    problem(api.delete(path_of(job)), 409, "InvalidState")
    api.act(job, "release")
    job = api.wait(job)
    body(api.delete(path_of(job)), 204)
    problem(api.get(path_of(job)), 404, "InvalidArgument")
    eventually(lambda: not Path(job["workingDirectory"]).exists())
    assert (scratch / "kept").exists()
