"""What does not depend on the adapter: bad input, keys, filters and waits."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.client import body, path_of, problem, stdout_of

TRUE = {"remoteCommand": "true"}


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ({"remoteComand": "true"}, "Did you mean remoteCommand?"),
        ({"remote_command": "true"}, "Did you mean remoteCommand?"),
        (TRUE | {"staging": [{"filename": "a"}]}, "Did you mean fileName?"),
        (TRUE | {"minSlots": "2"}, "minSlots: Input should be a valid integer"),
        (TRUE | {"args": "a b"}, "args: Input should be a valid list"),
        (TRUE | {"args": ["a\0b"]}, "NUL"),
        (TRUE | {"args": ["\ud800"]}, "args[0]"),
        (TRUE | {"args": ["x" * 140_000]}, "Pass it in a file"),
        (TRUE | {"jobEnvironment": {"A B": "1"}}, "jobEnvironment"),
        (TRUE | {"resourceLimits": {"WALLTIME": 1}}, "WALLCLOCK_TIME"),
        (TRUE | {"resourceLimits": {"WALLCLOCK_TIME": 0}}, "Leave it out for no limit"),
        (TRUE | {"startTime": "2030-01-01T10:00:00"}, "timezone"),
        (TRUE | {"deadlineTime": "2001-01-01T10:00:00Z"}, "could never run"),
        (TRUE | {"minSlots": 4, "maxSlots": 2}, "maxSlots"),
        (TRUE | {"script": "true"}, "not both"),
        (TRUE | {"dependencies": [{"jobId": "j0000000000000001"}]}, "no job"),
        ({"script": "#!/bin/sh\n#SBATCH --time=5\ntrue"}, "resourceLimits"),
        ({"application": {"name": "absent"}}, "Echo 2"),
        (TRUE | {"application": {"name": "Echo", "version": "9"}}, "Echo 2"),
        ({"application": {"name": "Echo"}, "script": ""}, "empty"),
        ({}, "Nothing to run"),
        ([], "JSON object"),
    ],
)
def test_a_bad_template_is_refused_with_cause_and_remedy(local, template, words):
    assert words in problem(local.post(f"{local.session}/jobs", content=json.dumps(template)), 422)
    assert local.jobs() == []


def test_a_body_that_cannot_be_read_is_refused(local):
    jobs = f"{local.session}/jobs"
    assert "line 2" in problem(local.post(jobs, content='{\n"a" 1}'), 400)
    assert "twice" in problem(local.post(jobs, content='{"script": "a", "script": "b"}'), 400)
    assert "nested" in problem(local.post(jobs, content="[" * 100_000), 400)
    assert "UTF-8" in problem(local.post(jobs, content='{"script": "é"}'.encode("latin-1")), 400)
    assert "application/xml" in problem(local.post(jobs, content="<JobDefinition/>"), 400)
    assert "Upload" in problem(local.post(jobs, content=b" " * (5 * 2**20)), 413)
    assert "Upload" in problem(local.post(jobs, content=iter([b" " * 2**20] * 5)), 413)
    huge = {"jobTemplate": TRUE, "beginIndex": 1, "endIndex": 2**31 - 1}
    assert "Split it" in problem(local.post(f"{local.session}/arrays", json=huge), 413)
    assert "Did you mean jobState?" in problem(local.get(jobs, params={"jobstate": "DONE"}), 422)
    assert "Split it" in problem(local.post(f"{local.session}/arrays", json={"jobTemplates": [{}] * 200_001}), 413)
    misspelt = {"jobTemplates": [TRUE, {"scrip": "true"}]}
    assert "[1].scrip: Unknown name. Did you mean script?" in problem(
        local.post(f"{local.session}/arrays", json=misspelt), 422
    )
    assert "64" in problem(local.get(jobs, params={"label": ["a"] * 1100}), 422)
    problem(local.get(jobs, params={"cursor": "junk"}), 422)
    problem(local.patch(jobs), 405)
    assert local.jobs() == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_template_may_be_saved_as_windows_does(local, encoding):
    text = '{\r\n "remoteCommand": "echo",\r\n "args": ["é"]\r\n}'
    job = body(local.post(f"{local.session}/jobs", content=text.encode(encoding)), 201, 202)
    assert stdout_of(local.wait(job)) == "é\n"


@pytest.mark.parametrize("route", ["jobs", "arrays"])
def test_one_key_sent_twenty_times_at_once_runs_one_job(api, scratch, route):
    template = {"script": f"echo ran >>{scratch}/witness"}
    document = template if route == "jobs" else {"jobTemplates": [template]}
    path, key = f"{api.session}/{route}", {"Idempotency-Key": api.session_name}
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda _: body(api.post(path, json=document, headers=key), 201, 202), range(20)))
    assert len(set(map(path_of, answers))) == len(api.jobs()) == 1
    api.wait(answers[0])
    assert (scratch / "witness").read_text() == "ran\n"
    other = {"script": "true"} if route == "jobs" else {"jobTemplates": [TRUE]}
    assert "another request" in problem(api.post(path, json=other, headers=key), 422)
    body(api.delete(path_of(answers[0])), 204)
    assert "reaped" in problem(api.post(path, json=document, headers=key), 410)


def test_respond_async_answers_once_the_job_is_stored(local):
    response = local.post(f"{local.session}/jobs", json=TRUE, headers={"Prefer": "respond-async"})
    assert response.headers["location"] == path_of(body(response, 202))
    assert body(local.get(f"{response.headers['location']}/template")) == TRUE
    assert local.wait(response.json())["jobState"] == "DONE"


def test_every_filter_and_paging(local):
    done = local.run("true", jobName="first", labels={"run": "A", "k": "1%"})
    killed = local.run("sleep 0.3; kill -KILL $$", labels={"run": "a"}, minSlots=2)
    failed = local.run("exit 3")
    held = local.submit("true", submitAsHold=True)
    ran, host = [done, killed, failed], done["allocatedMachines"][0]["machineName"]
    cases = [
        ({"limit": 1}, [*ran, held]),
        ({"limit": 3, "order": "newest"}, [held, *reversed(ran)]),
        ({"jobId": failed["jobId"]}, [failed]),
        ({"jobName": "first"}, [done]),
        ({"jobState": ["DONE", "QUEUED_HELD"]}, [done, held]),
        ({"jobSubState": "signal"}, [killed]),
        ({"exitStatus": 0}, [done]),
        ({"terminatingSignal": "SIGKILL"}, [killed]),
        ({"allocatedMachines": host}, ran),
        ({"allocatedMachines": f"{host}:2", "limit": 1}, [killed]),
        ({"allocatedMachines": [host, "other"]}, []),
        ({"submissionMachine": done["submissionMachine"], "jobOwner": local.user, "annotation": "x"}, [*ran, held]),
        ({"jobOwner": "somebody"}, []),
        ({"slots": 2, "queueName": "default"}, [killed]),
        ({"wallclockTime": 0.25, "slots": 2}, [killed]),
        ({"wallclockTime": 1000}, []),
        ({"cpuTime": 0}, ran),
        ({"submissionTime": failed["submissionTime"]}, [failed, held]),
        ({"dispatchTime": killed["dispatchTime"]}, [killed, failed]),
        ({"finishTime": failed["finishTime"]}, [failed]),
        ({"label": "run"}, [done, killed]),
        ({"label": "run=a"}, [killed]),
        ({"label": ["run=A", "k=1%"]}, [done]),
        ({"label": "k=1"}, []),
    ]
    for params, expected in cases:
        assert list(map(path_of, local.jobs(**params))) == list(map(path_of, expected)), params


def test_waiting_for_any_or_all_consumes_nothing(gateway, local):
    quick, held = local.submit("true"), local.submit("true", submitAsHold=True)
    ids = [quick["jobId"], held["jobId"]]

    def wait(**request):
        answer = body(local.post(f"{local.session}/wait", json=request))
        return answer["timedOut"], sorted(job["jobId"] for job in answer["jobs"])

    assert wait(jobIds=ids) == wait(jobIds=ids) == wait() == (False, ids[:1])
    assert wait(jobIds=ids, mode="all", timeout=0.1) == wait(mode="all", timeout=0) == (True, ids[:1])
    with ThreadPoolExecutor() as pool:
        waiter = pool.submit(wait, mode="all", until="started")
        local.act(held, "terminate")
        assert waiter.result() == (False, ids)
    stranger = gateway.client("local").run("true")
    problem(local.post(f"{local.session}/wait", json={"jobIds": [stranger["jobId"]]}), 422, "InvalidArgument")


def test_a_parent_that_is_needed_cannot_be_reaped(local):
    parent = local.submit("true", submitAsHold=True)
    array = local.submit_array(jobTemplates=[TRUE, TRUE | {"submitAsHold": True}])
    child = local.submit("true", dependencies=[{"jobArrayId": array["jobArrayId"], "condition": "ended"}])
    early = local.submit("true", dependencies=[{"jobId": parent["jobId"], "condition": "started"}])
    member = local.wait(local.members(array)[0])
    assert child["jobId"] in problem(local.delete(path_of(member)), 409)
    problem(local.delete(path_of(array)), 409)
    local.act(array, "terminate")
    local.act(parent, "terminate")
    assert (local.wait(child)["jobState"], local.wait(early)["jobSubState"]) == ("DONE", "dependency")
    body(local.delete(path_of(array)), 204)


def test_a_dependency_that_was_met_stays_met_for_a_retry(local):
    parent = local.run("true")
    child = local.run("exit 1", dependencies=[{"jobId": parent["jobId"]}])
    body(local.delete(path_of(parent)), 204)
    again = local.wait(local.act(child, "retry"))
    assert again["jobSubState"] == "exit_status"
    assert body(local.get(f"{path_of(again)}/template")) == body(local.get(f"{path_of(child)}/template"))


def test_a_retry_shares_the_folder_until_the_last_is_reaped(local):
    job = local.submit("echo again; exit 1", submitAsHold=True)
    assert "QUEUED_HELD" in problem(local.post(f"{path_of(job)}/retry"), 409)
    job = local.wait(local.act(job, "release"))
    again = local.wait(local.act(job, "retry"))
    assert (again["retryOf"], again["workingDirectory"]) == (job["jobId"], job["workingDirectory"])
    body(local.delete(path_of(job)), 204)
    assert stdout_of(again) == "again\nagain\n"
    body(local.delete(path_of(again)), 204)
    with pytest.raises(FileNotFoundError):
        stdout_of(again)
