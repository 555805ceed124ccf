"""Arrays, retries and dependencies."""

from pathlib import Path

from tests.support.client import body, outcome, path_of, problem, stdout_of


def most_at_once(log):
    running = peak = 0
    for mark in log.read_text().split():
        running += 1 if mark == "+" else -1
        peak = max(peak, running)
    return peak


def test_a_range_gives_a_full_job_for_each_index(api):
    template = {"script": 'echo "$1 $(printenv "$DRMAA_INDEX_VAR")"', "args": ["$DRMAA2_INDEX$"]}
    array = api.wait(api.submit_array(jobTemplate=template, beginIndex=5001, endIndex=5010, step=4))
    assert (array["size"], array["counts"]) == (3, {"DONE": 3})
    members = api.members(array)
    assert [job["arrayIndex"] for job in members] == [5001, 5005, 5009]
    for job in members:
        assert job["workingDirectory"] == f"{array['directory']}/{job['arrayIndex']}"
        assert stdout_of(job) == "{0} {0}\n".format(job["arrayIndex"])
        assert api.states(job) == ["QUEUED", "RUNNING", "DONE"]
    assert api.everything(f"{api.session}/arrays") == [array]
    body(api.delete(path_of(array)), 204)
    assert api.jobs() == []
    assert not Path(array["directory"]).exists()


def test_max_parallel_holds_across_members_of_different_shapes(api, scratch):
    log = scratch / "log"
    script = f"echo + >>{log}; sleep 0.5; echo - >>{log}; echo $0 >/dev/null"
    templates = [{"script": script, "minSlots": 1 + at // 3, "jobName": f"task {at}"} for at in range(5)]
    array = api.wait(api.submit_array(jobTemplates=templates, maxParallel=2))
    assert array["counts"] == {"DONE": 5}
    assert [job["slots"] for job in api.members(array)] == [1, 1, 1, 2, 2]
    assert most_at_once(log) <= 2


def test_held_members_take_no_place_under_max_parallel(api):
    held = {"script": "true", "submitAsHold": True}
    array = api.submit_array(jobTemplates=[held, held, {"script": "true"}], maxParallel=1)
    first, second, third = api.members(array)
    assert api.wait(third)["jobState"] == api.wait(api.act(second, "release"))["jobState"] == "DONE"
    assert api.read(first)["jobState"] == "QUEUED_HELD"


def test_array_control_says_what_became_of_each_member(api):
    array = api.submit_array(jobTemplate={"script": "sleep 100", "submitAsHold": True}, beginIndex=1, endIndex=4)
    first, second, *_ = api.members(array)
    api.act(first, "terminate")
    api.act(second, "release")
    api.wait(first), api.wait(second, "started")
    assert api.read(array)["counts"] == {"FAILED": 1, "RUNNING": 1, "QUEUED_HELD": 2}

    results = api.act(array, "suspend")["items"]
    assert [result["outcome"] for result in results] == ["skipped", "applied", "skipped", "skipped"]
    assert "QUEUED_HELD" in results[2]["detail"]
    results = body(api.delete(path_of(array)))["items"]
    assert [result["outcome"] for result in results] == ["applied", "skipped", "skipped", "skipped"]
    assert [result["arrayIndex"] for result in api.act(array, "terminate")["items"]] == [2, 3, 4]
    assert api.wait(array)["counts"] == {"FAILED": 3}
    assert {job["jobSubState"] for job in api.members(array)} == {"terminated"}


def test_an_array_is_refused_whole(api):
    templates = [{"remoteCommand": "true"}] * 600 + [{"remoteCommand": "true", "minSlots": 5000}]
    assert "minSlots" in problem(api.post(f"{api.session}/arrays", json={"jobTemplates": templates}), 422)
    assert api.jobs() == api.everything(f"{api.session}/arrays") == []


def test_failed_members_are_retried_in_place_and_the_merge_follows(api):
    script = "echo try; [ $BATCHGATE_INDEX != 2 ] || [ -e tried ] || { touch tried; exit 1; }"
    array = api.submit_array(jobTemplate={"script": script}, beginIndex=1, endIndex=3)
    needs = [{"jobArrayId": array["jobArrayId"], "condition": "succeeded"}]
    merge = api.run('cat "$1"/*/stdout | wc -l', args=[array["directory"]], dependencies=needs)
    assert outcome(merge)[:2] == ("FAILED", "dependency")
    assert array["jobArrayId"] in merge["annotation"]
    before = api.members(array)

    for _ in range(2):
        results = body(api.post(f"{path_of(array)}/retry", headers={"Idempotency-Key": array["jobArrayId"]}))["items"]
        assert [result["outcome"] for result in results] == ["skipped", "applied", "skipped"]
    assert stdout_of(api.wait(api.act(merge, "retry"))) == "4\n"
    again = api.members(array)[1]
    assert api.read(array)["counts"] == {"DONE": 3}
    assert (again["jobId"], again["retryOf"]) == (results[1]["jobId"], before[1]["jobId"])
    assert again["workingDirectory"] == before[1]["workingDirectory"]
    body(api.delete(path_of(before[1])), 204)
    assert stdout_of(again) == "try\ntry\n"


def test_dependencies_reach_across_drmss_and_back_in_time(api, local):
    long_ago = local.run("exit 1")
    parent = local.submit("true", submitAsHold=True)
    needs = [{"jobId": long_ago["jobId"], "condition": "failed"}, {"jobId": parent["jobId"], "condition": "succeeded"}]
    response = api.post(f"{api.session}/jobs", json={"script": "true", "dependencies": needs})
    child = body(response, 202)
    assert (child["jobState"], child["jobSubState"]) == ("QUEUED", "dependency")
    never = api.run("true", dependencies=[{"jobId": long_ago["jobId"], "condition": "succeeded"}])
    assert outcome(never)[:2] == ("FAILED", "dependency")
    assert api.read(child)["jobSubState"] == "dependency"
    local.act(parent, "release")
    assert api.wait(child)["jobState"] == "DONE"
