"""Slurm's own ways, against the real cluster."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.client import body, eventually, outcome, problem, stdout_of
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import need_lab, need_lab_users, private_lab
from tests.support.servers import listening


def shown(job, field):
    return need_lab("slurm").run("squeue", "-hj", job["nativeId"], "-O", f"{field}:").strip()


def test_attributes_reach_slurm(slurm):
    asked = {"queueName": "vip", "priority": -7, "accountingId": "wing", "jobName": "a|b", "minPhysMemory": 204_801}
    job = slurm.submit("true", submitAsHold=True, rerunnable=True, resourceLimits={"WALLCLOCK_TIME": 61}, **asked)
    fields = ("Partition", "Nice", "Account", "Name", "MinMemory", "TimeLimit", "Requeue", "UserName")
    assert [shown(job, field) for field in fields] == ["vip", "7", "wing", "a|b", "201M", "2:00", "1", "alice"]
    mailed = slurm.submit("true", submitAsHold=True, email=["a@example.org"], emailOnTerminated=True)
    assert "MailUser=a@example.org MailType=END,FAIL" in need_lab("slurm").run(
        "scontrol", "show", "job", mailed["nativeId"]
    )


def test_queues_and_limits_are_the_users_own(gateway, slurm):
    need_lab_users()
    bob = gateway.client("slurm", user="bob")
    assert [queue["name"] for queue in body(slurm.get(f"{slurm.drms}/queues"))["items"]] == ["batch", "vip"]
    assert [queue["name"] for queue in body(bob.get(f"{bob.drms}/queues"))["items"]] == ["batch"]
    assert "batch" in problem(bob.post(f"{bob.session}/jobs", json={"script": "true", "queueName": "vip"}), 403)
    too_long = {"script": "true", "resourceLimits": {"WALLCLOCK_TIME": 2 * 86_400}}
    assert "86400" in problem(slurm.post(f"{slurm.session}/jobs", json=too_long), 422)


def test_a_hold_by_the_administrator_is_told_apart(slurm):
    job = slurm.submit("true", startTime="2099-01-01T00:00:00Z")
    need_lab("slurm").run("scontrol", "hold", job["nativeId"])
    assert "JobHeldAdmin" in slurm.reaches(job, "QUEUED_HELD", "system_hold")["annotation"]
    assert "denied" in problem(slurm.post(f"/v1/jobs/{job['jobId']}/release"), 403, "DeniedByDrms")


@pytest.fixture(scope="module")
def tight():
    """A cluster with small limits, whose users see only their own jobs, and a site with odd variables."""
    with private_lab(
        "slurm", SLURM_LAB_SETTINGS="MaxArraySize=4\nMaxJobCount=40\nMinJobAge=2\nPrivateData=jobs"
    ) as lab:
        odd = {
            "SQUEUE_FORMAT": "%j",
            "SQUEUE_STATES": "CD",
            "SLURM_TIME_FORMAT": "%A",
            "LC_ALL": "C.UTF-8",
            "TZ": "Etc/GMT-9",
        }
        table = drms_table("slurm", lab, env=odd, native_options=["constraint"], poll_interval=1)
        with running_gateway({"cluster": table}) as gateway:
            yield lab, gateway


def test_slurms_own_refusal_leaves_nothing_behind(tight):
    api = tight[1].client()
    bad = {"script": "true", "nativeOptions": {"constraint": "absent"}}
    key = {"Idempotency-Key": "used again"}
    assert "Invalid feature" in problem(api.post(f"{api.session}/jobs", json=bad, headers=key), 422)
    for array in ({"jobTemplate": bad, "beginIndex": 1, "endIndex": 9}, {"jobTemplates": [{"script": "true"}, bad]}):
        assert "Invalid feature" in problem(api.post(f"{api.session}/arrays", json=array, headers=key), 422)
    assert api.jobs() == api.everything(f"{api.session}/arrays") == []
    later = body(api.post(f"{api.session}/jobs", json=bad, headers=key | {"Prefer": "respond-async"}), 202)
    assert outcome(api.wait(later))[:2] == ("FAILED", "rejected")


def test_an_array_with_one_impossible_member_is_refused_whole_and_the_dry_run_says_so(slurm):
    true = {"script": "true"}
    for odd, status in (({"script": "#" * 4_300_000}, 413), (true | {"priority": 1}, 422)):
        for templates in ([true, odd], [odd, true]):
            problem(slurm.post(f"{slurm.session}/arrays", json={"jobTemplates": templates}), status)
    for odd in ({"priority": 1}, {"dependencies": [{"jobId": "j0000000000000001"}]}):
        assert body(slurm.post(f"{slurm.drms}/translate", json={"jobTemplates": [true, true | odd]}))["problems"]
    assert slurm.jobs() == []


def test_every_member_of_an_array_that_is_refused_late_has_its_event():
    with running_gateway({"cluster": drms_table("slurm", native_options=["constraint"])}) as own:
        api = own.client()
        template = {"script": "true", "nativeOptions": {"constraint": "absent"}}
        template["dependencies"] = [
            {"jobId": (parent := api.submit("true", submitAsHold=True))["jobId"], "condition": "ended"}
        ]
        array = api.submit_array(jobTemplate=template, beginIndex=1, endIndex=600)
        api.act(parent, "terminate")
        with listening(api, after=0, jobArrayId=array["jobArrayId"]) as messages:
            failed = (message["arrayIndex"] for message in messages if message["jobState"] == "FAILED")
            assert sorted(itertools.islice(failed, 600)) == list(range(1, 601))


def test_neither_a_drained_queue_nor_another_users_full_share_blocks_a_job():
    need_lab_users()
    with private_lab("slurm") as lab, running_gateway({"c": drms_table("slurm", lab, job_table_share=0.02)}) as gateway:
        alice, bob = gateway.client(), gateway.client(user="bob")
        lab.run("scontrol", "update", "PartitionName=vip", "State=DRAIN")
        drained = {"script": "true", "queueName": "vip"}
        for _ in range(40):
            job = body(alice.post(f"{alice.session}/jobs", json=drained, headers={"Prefer": "respond-async"}), 202)
        assert alice.run("true")["jobState"] == "DONE"
        alice.act(job, "terminate")

        held = {"script": "true", "submitAsHold": True}
        alice.submit_array(jobTemplate=held, beginIndex=1, endIndex=1500)
        array = bob.submit_array(
            jobTemplate={"script": "true", "startTime": "2099-01-01T00:00:00Z"}, beginIndex=1, endIndex=300
        )
        assert "nativeId" in eventually(lambda: bob.members(array, jobSubState="start_time"))[0]
        eventually(lambda: bob.members(array)[-1]["jobSubState"] == "throttled")
        del alice.session, bob.session


def test_slurms_word_alone_does_not_make_a_job_done():
    """The second job looks as one does that Slurm credits with the end of an earlier holder of its id."""
    with running_gateway({"cluster": drms_table("slurm", record_grace=2)}) as gateway:
        api = gateway.client()
        forget = 'rm "../../records/$BATCHGATE_JOB_ID"'
        jobs = [api.submit(forget), api.submit(f'{forget}; rm -r "$PWD"')]
        assert [api.wait(job)["jobState"] for job in jobs] == ["DONE", "UNDETERMINED"]


def test_a_large_array_is_split_and_never_fills_the_job_table(tight):
    lab, api = tight[0], tight[1].client()
    array = api.submit_array(jobTemplate={"script": "true", "submitAsHold": True}, beginIndex=1, endIndex=50)
    taken = eventually(lambda: len(found := [job for job in api.members(array) if "nativeId" in job]) >= 18 and found)
    assert len(taken) == len(lab.run("squeue", "-hr", "-o", "%i").split()) <= 20
    assert {result["outcome"] for result in api.act(array, "terminate")["items"]} == {"applied"}
    assert lab.run("squeue", "-hr") == ""


def test_packed_submits_share_native_arrays_and_stay_jobs_of_their_own(gateway, slurm):
    body(slurm.post(f"{slurm.drms}/sessions", json={"sessionName": slurm.session_name, "packJobs": True}), 201)
    with ThreadPoolExecutor(12) as pool:
        jobs = list(pool.map(lambda number: slurm.submit(remoteCommand="echo", args=[str(number)]), range(12)))
    jobs = list(map(slurm.wait, jobs))
    assert [stdout_of(job) for job in jobs] == [f"{number}\n" for number in range(12)]
    assert len({job["nativeId"].partition("_")[0] for job in jobs}) < 12
    assert not any("jobArrayId" in job for job in jobs)


def test_another_users_job_cannot_pass_for_ours(slurm):
    lab = need_lab("slurm")
    job = slurm.submit("echo real", submitAsHold=True)
    forged = f"\n{job['nativeId']}|N/A|0|alice|{shown(job, 'Comment')}|COMPLETED|\udcff"
    options = [f"--comment={shown(job, 'Comment')}", f"--job-name={forged}", "--output=/dev/null", "--wrap=true"]
    lab.run("sbatch", "--wait", *options, user="bob")
    assert stdout_of(slurm.wait(slurm.act(job, "release"))) == "real\n"
