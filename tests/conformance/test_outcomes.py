"""The same job ends in the same way on every DRMS."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.client import outcome, stdout_of


def test_a_job_runs_and_reports_all_that_is_known(api):
    job = api.run("echo out; echo err >&2", jobName="3d fit 1/8: é", labels={"study": "wing"})
    assert outcome(job) == ("DONE", None, 0, None)
    assert stdout_of(job) == "out\n"
    assert (Path(job["workingDirectory"]) / "stderr").read_text() == "err\n"
    assert api.states(job) == ["QUEUED", "RUNNING", "DONE"]
    assert (job["jobName"], job["labels"], job["jobOwner"]) == ("3d fit 1/8: é", {"study": "wing"}, api.user)
    assert (job["drms"], job["sessionName"], job["slots"]) == (api.drms_name, api.session_name, 1)
    times = [datetime.fromisoformat(job[name]) for name in ("submissionTime", "dispatchTime", "finishTime")]
    assert times == sorted(times)
    machines = {machine["name"] for machine in api.get(f"{api.drms}/machines").json()["items"]}
    assert job["allocatedMachines"][0]["machineName"] in machines
    assert {"nativeId", "confirmedAt", "wallclockTime", "cpuTime", "submissionMachine"} <= job.keys()


def test_each_way_to_end_has_its_state_cause_and_words(api, scratch):
    (scratch / "plain").write_text("")
    cases = [
        *(({"script": f"exit {n}"}, ("FAILED", "exit_status", n, None), f"status {n}") for n in (3, 99, 100, 125, 137)),
        ({"script": "kill -KILL $$"}, ("FAILED", "signal", None, "SIGKILL"), "SIGKILL"),
        ({"script": "kill -SEGV $$"}, ("FAILED", "signal", None, "SIGSEGV"), "SIGSEGV"),
        ({"script": "kill -TERM $$"}, ("FAILED", "signal", None, "SIGTERM"), "SIGTERM"),
        ({"remoteCommand": "no-such-program"}, ("FAILED", "launch_failed", 127, None), "no-such-program was not found"),
        ({"remoteCommand": f"{scratch}/plain"}, ("FAILED", "launch_failed", 126, None), "not executable"),
        ({"script": "true", "workingDirectory": "/no/where"}, ("FAILED", "launch_failed", None, None), "/no/where"),
        ({"script": "true", "inputPath": "absent.txt"}, ("FAILED", "launch_failed", None, None), "absent.txt"),
        ({"script": "true", "outputPath": "/no/where/out"}, ("FAILED", "launch_failed", None, None), "/no/where/out"),
    ]
    jobs = [api.submit(**template) for template, _, _ in cases]
    for job, (template, expected, words) in zip(jobs, cases, strict=True):
        job = api.wait(job)
        assert outcome(job) == expected, (template, job)
        assert words in job["annotation"]
        assert api.states(job) == ["QUEUED", "RUNNING", "FAILED"]


def test_time_limits_end_a_job_even_if_it_resists(api):
    limit = {"WALLCLOCK_TIME": "3"}
    plain = api.submit(remoteCommand="sleep", args=["100"], resourceLimits=limit)
    polite = api.submit("trap 'exit 0' TERM; sleep 100 & wait", resourceLimits=limit)
    deaf = api.submit("trap '' TERM; sleep 100", resourceLimits=limit)
    within = api.submit("sleep 1", resourceLimits={"WALLCLOCK_TIME": 50, "CPU_TIME": 1})
    for job in map(api.wait, (plain, polite, deaf)):
        assert outcome(job)[:2] == ("FAILED", "wallclock_limit")
        assert 3 <= job["wallclockTime"] < 50
        assert "WALLCLOCK_TIME" in job["annotation"]
    assert api.wait(within)["jobState"] == "DONE"


def test_cpu_time_is_summed_over_the_processes(api):
    """No process lives long enough to cross the limit by itself."""
    job = api.run("while :; do nice timeout 0.3 sh -c 'while :; do :; done'; done", resourceLimits={"CPU_TIME": 1})
    assert outcome(job)[:2] == ("FAILED", "cpu_limit")


def test_the_other_limits_are_rlimits(api):
    limits = {"CORE_FILE_SIZE": 0, "DATA_SIZE": 500_000, "FILE_SIZE": 64, "OPEN_FILES": 40, "STACK_SIZE": 4096}
    job = api.run(remoteCommand="cat", args=["/proc/self/limits"], resourceLimits=limits | {"VIRTUAL_MEMORY": 900_000})
    found = {line[:26].strip(): line[26:].split()[0] for line in stdout_of(job).splitlines()}
    assert job["jobState"] == "DONE"
    assert (found["Max core file size"], found["Max open files"]) == ("0", "40")
    sizes = [int(found[f"Max {name}"]) // 1024 for name in ("data size", "file size", "stack size", "address space")]
    assert sizes == [500_000, 64, 4096, 900_000]


@pytest.mark.parametrize("held", [True, False], ids=["waiting", "running"])
def test_a_deadline_ends_a_job(api, held):
    deadline = datetime.now(UTC) + timedelta(seconds=5)
    job = api.run("sleep 100", deadlineTime=deadline.isoformat(), submitAsHold=held)
    assert outcome(job)[:2] == ("FAILED", "deadline")
    assert datetime.fromisoformat(job["finishTime"]) >= deadline - timedelta(seconds=1)


def test_a_job_does_not_start_before_its_start_time(api):
    start = datetime.now(UTC) + timedelta(seconds=3)
    job = api.run("date +%s.%N", startTime=start.isoformat())
    assert float(stdout_of(job)) >= start.timestamp()
