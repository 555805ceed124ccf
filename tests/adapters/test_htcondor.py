"""Where HTCondor differs, against a real pool."""

import asyncio
import json
import shutil
import subprocess
from pathlib import Path

import pytest

from adapters.accounts import find_account, own_account
from adapters.contract import Context, JobRef
from adapters.htcondor.adapter import HTCondorAdapter
from adapters.htcondor.commands import DIALECT
from adapters.launch.script import LaunchScript, Task
from adapters.launch.spool import save_script
from adapters.runner import Runner
from schemas.states import Action
from tests.support.client import body, eventually, outcome, path_of, problem, stdout_of
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import need_lab

LATER = "2099-01-01T00:00:00Z"


@pytest.fixture
def pool():
    return need_lab("htcondor")


@pytest.fixture
def condor(gateway, pool):
    if "htcondor" not in gateway.settings["drms"]:
        pytest.skip("TEST_ADAPTERS leaves it out")
    client = gateway.client("htcondor")
    yield client
    client.close()


def ad_of(pool, job):
    """As any user can read it. It is empty once the job has left the queue."""
    return json.loads(pool.run("condor_q", "-allusers", "-json", job["nativeId"], user="bob") or "[{}]")[0]


def prints(job, text):
    eventually(lambda: (Path(job["workingDirectory"]) / "stdout").exists() and stdout_of(job) == text)


def running(condor, script="exec sleep 100", **template):
    job = condor.submit(f"echo start; {script}", **template)
    prints(job, "start\n")
    return condor.reaches(job, "RUNNING")


def test_secrets_stay_in_a_private_file_that_goes_with_the_last_job(condor, gateway, pool):
    template = {"script": "echo s3cret", "args": ["s3cret"], "jobEnvironment": {"KEY": "s3cret"}, "submitAsHold": True}
    array = condor.submit_array(jobTemplate=template, beginIndex=1, endIndex=2)
    members = condor.members(array)
    assert "s3cret" not in json.dumps(ad_of(pool, members[0]))
    paths = [gateway.folder / "alice-htcondor/records" / f"{job['jobId']}.launch" for job in members]
    assert [(path.owner(), path.stat().st_mode & 0o777) for path in paths] == [("alice", 0o600)] * 2

    condor.act(members[0], "terminate")
    body(condor.delete(path_of(condor.wait(members[0]))), 204)
    eventually(lambda: not paths[0].exists())
    condor.act(members[1], "release")
    assert stdout_of(condor.wait(members[1])) == "s3cret\n"
    body(condor.delete(path_of(array)), 204)
    eventually(lambda: not paths[1].exists())


def test_a_copy_of_another_submit_does_not_run_the_script(condor, gateway):
    job = condor.submit("true", submitAsHold=True)
    record = gateway.folder / "alice-htcondor/records" / job["jobId"]
    late = subprocess.run(["sh", f"{record}.launch", "other-tag-1", "9.0", "localhost", "1"], user="alice")
    assert (late.returncode, record.exists()) == (125, False)


def test_attributes_reach_the_job_ad_as_text(condor, pool):
    mail = {"email": ["a@example.org", "b@example.org"], "emailOnTerminated": True}
    needs = {"minSlots": 2, "nodes": 1, "minPhysMemory": 204_800, "resourceLimits": {"WALLCLOCK_TIME": 600}}
    name = '3d $(Cluster) $$(Name) "é"\\'
    job = condor.submit("true", jobName=name, priority=5, accountingId="physics", submitAsHold=True, **mail, **needs)
    ad = ad_of(pool, job)
    assert ad["JobBatchName"].split() == ["3d", "(Cluster)", "(Name)", "é"]
    assert (ad["JobPrio"], ad["AcctGroup"], ad["NotifyUser"]) == (5, "physics", "a@example.org, b@example.org")
    assert (ad["RequestCpus"], ad["RequestMemory"], ad["AllowedJobDuration"]) == (2, 200, 660)
    assert job["jobName"] == name


def test_a_refusal_has_htcondors_words_and_leaves_nothing(condor, gateway):
    job = {"script": "echo refused-s3cret", "accountingId": "$ENV(HOME) x"}
    assert "Invalid accounting_group: $ENV(HOME) x" in problem(condor.post(f"{condor.session}/jobs", json=job), 422)
    assert "nodes" in problem(condor.post(f"{condor.session}/jobs", json={"script": "true", "nodes": 2}), 422)
    mixed = {"jobTemplates": [{"script": "echo refused-s3cret"}, job]}
    assert "accounting_group" in problem(condor.post(f"{condor.session}/arrays", json=mixed), 422)
    assert condor.jobs() == []
    assert not [path for path in gateway.folder.glob("alice-htcondor/*/*.launch") if "refused" in path.read_text()]


def test_a_hold_that_comes_too_late_does_no_harm(condor, pool):
    started, waiting = running(condor), condor.submit("true", startTime=LATER)
    adapter = HTCondorAdapter(Context(Runner(pool.env), "test"))
    for jobs in ([started], [started, waiting]):
        refs = [JobRef(job["jobId"], "alice", job["nativeId"], "Idle") for job in jobs]
        asyncio.run(adapter.control(Action.HOLD, find_account("alice"), refs))
    assert [ad_of(pool, job)["JobStatus"] for job in (started, waiting)] == [2, 5]


def test_terminate_lets_the_program_tidy_up(condor):
    job = condor.submit("trap 'echo tidy; exit 0' TERM; echo start; sleep 100 & wait")
    prints(job, "start\n")
    condor.act(job, "terminate")
    assert outcome(condor.wait(job))[:2] == ("FAILED", "terminated")
    assert stdout_of(job) == "start\ntidy\n"


def test_removal_from_outside_is_never_a_success(condor, pool):
    polite = condor.submit("trap 'exit 0' TERM; echo start; sleep 100 & wait")
    jobs = [polite, running(condor, "trap '' TERM; sleep 100"), condor.submit("true", submitAsHold=True)]
    prints(polite, "start\n")
    pool.run("condor_rm", *(job["nativeId"] for job in jobs), user="alice")
    for job in map(condor.wait, jobs):
        assert outcome(job)[:2] == ("FAILED", "terminated")
        assert "outside the gateway" in job["annotation"]


def test_an_administrators_hold_is_explained_and_can_be_released(condor, pool):
    job = condor.submit("true", startTime=LATER)
    pool.run("condor_hold", "-reason", "Over quota", job["nativeId"])
    assert "Over quota" in condor.reaches(job, "QUEUED_HELD", "system_hold")["annotation"]
    assert condor.act(job, "release")["jobState"] == "QUEUED"


@pytest.mark.parametrize(("command", "cause"), [("condor_vacate_job", "preempted"), ("condor_hold", "terminated")])
def test_a_job_that_is_not_rerunnable_ends_when_it_is_put_back(condor, pool, command, cause):
    job = running(condor)
    pool.run(command, job["nativeId"], user="alice")
    job = condor.wait(job)
    assert outcome(job)[:2] == ("FAILED", cause)
    assert "not rerunnable" in job["annotation"]
    eventually(lambda: not ad_of(pool, job))
    assert stdout_of(job) == "start\n"


def test_a_rerunnable_job_is_requeued_and_keeps_its_output(condor, pool):
    job = running(condor, "until [ -e go ]; do sleep 0.1; done", rerunnable=True)
    pool.run("condor_vacate_job", job["nativeId"], user="alice")
    prints(job, "start\n" * 2)
    eventually(lambda: condor.states(job)[-2:] == ["REQUEUED", "RUNNING"])
    pool.run("condor_hold", job["nativeId"], user="alice")
    condor.reaches(job, "REQUEUED_HELD", "user_hold")
    (Path(job["workingDirectory"]) / "go").touch()
    condor.act(job, "release")
    assert outcome(condor.wait(job)) == ("DONE", None, 0, None)
    assert stdout_of(job) == "start\n" * 3


def test_a_submit_that_times_out_after_it_was_accepted_runs_once(pool, scratch):
    real = shutil.which("condor_submit", path=pool.env["PATH"])
    (scratch / "condor_submit").write_text(f'#!/bin/sh\n{real} "$@" >>{scratch}/accepted\nexec sleep 100\n')
    (scratch / "condor_submit").chmod(0o755)
    table = drms_table("htcondor", env={"PATH": f"{scratch}:{pool.env['PATH']}"}, command_timeout=4)
    with running_gateway({"pool": table}) as gateway:
        job = gateway.client().run("echo once")
        assert (job["jobState"], stdout_of(job)) == ("DONE", "once\n")
        assert (scratch / "accepted").read_text() == "{0} - {0}\n".format(job["nativeId"])


def test_an_odd_work_root_and_a_site_that_prefers_factories(pool, scratch):
    root = f'{scratch}/it\'s "a" $(Cluster) $ENV(HOME), é\\'
    table = drms_table("htcondor", env={"_CONDOR_SUBMIT_FACTORY_JOBS_BY_DEFAULT": "true"}, work_root=root)
    with running_gateway({"pool": table}) as gateway:
        client = gateway.client()
        array = client.submit_array(jobTemplate={"script": "pwd", "submitAsHold": True}, beginIndex=1, endIndex=2)
        assert not [name for name in ad_of(pool, client.members(array)[0]) if name.startswith("JobMaterialize")]
        client.act(array, "release")
        assert [stdout_of(job)[: len(root)] for job in client.members(client.wait(array))] == [root] * 2


def test_the_history_speaks_for_jobs_that_left_no_record(pool):
    with running_gateway({"pool": drms_table("htcondor", record_grace=1, poll_interval=1)}) as gateway:
        client, records = gateway.client(), gateway.folder / "alice-pool/records"
        unshared = client.submit("true", submitAsHold=True)
        (records / f"{unshared['jobId']}.launch").unlink()
        client.act(unshared, "release")
        jobs = [client.submit(f"rm {records}/$BATCHGATE_JOB_ID; exit {status}") for status in (0, 3)]
        killed = client.submit("kill -KILL $PPID")
        assert [outcome(client.wait(job)) for job in (*jobs, killed)] == [
            ("DONE", None, 0, None),
            ("FAILED", "exit_status", 3, None),
            ("FAILED", "signal", None, "SIGKILL"),
        ]
        assert client.wait(unshared)["jobSubState"] == "launch_failed"
        assert str(records.parent) in client.read(unshared)["annotation"]


def test_an_id_that_is_gone_spoils_no_other(condor, pool):
    job = condor.submit("true", submitAsHold=True)
    adapter = HTCondorAdapter(Context(Runner(pool.env), "test"))
    refs = [JobRef("gone", "alice", "99999999.0"), JobRef(job["jobId"], "alice", job["nativeId"])]

    async def look_and_remove():
        assert [seen.native_id for seen in await adapter.look_up(refs)] == [job["nativeId"]]
        await adapter.control(Action.TERMINATE, find_account("alice"), refs)

    asyncio.run(look_and_remove())
    assert condor.wait(job)["jobSubState"] == "terminated"


def test_a_second_submit_replaces_the_script_of_its_own_jobs_only(tmp_path):
    def save(tag, *job_ids):
        script = LaunchScript(DIALECT, tag, str(tmp_path), "", False)
        for job_id in job_ids:
            script.add(Task(job_id, "/work", "/work", "/dev/null", "out", "err", ["true"]), 10**6)
        asyncio.run(save_script(Runner(), own_account(), script))
        return script.text()

    first, second = save("first", "j1", "j2", "j3"), save("second", "j3", "j1")
    assert [path.read_text() for path in sorted(tmp_path.glob("records/*"))] == [second, first, second]
