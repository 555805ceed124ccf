from tests.support.client import body, outcome, path_of


def test_inputs_arrive_and_outputs_are_there_when_the_job_is_done(api):
    files = f"{api.session}/files"
    api.put(f"{files}/run", content=b"#!/bin/sh\nmkdir -p out/deep; cat data/a note >out/deep/all; echo log >log")
    api.put(f"{files}/inputs/a", content=b"size=@N@\n")
    job = api.submit(
        remoteCommand="./run",
        workingDirectory="made/here",
        stageInFiles={"run": "run", "inputs": "data"},
        staging=[{"fileName": "note", "content": "inline\n", "deleteOnTermination": True}],
        substitutions=[{"fileName": "data/a", "tokens": {"@N@": "7"}}],
        stageOutFiles={"out": "results", "log": "logs/"},
    )
    assert (job["jobState"], job["jobSubState"]) == ("QUEUED", "staging_in")
    assert outcome(api.wait(job)) == ("DONE", None, 0, None)
    assert api.get(f"{files}/results/deep/all").text == "size=7\ninline\n"
    assert api.get(f"{files}/logs/log").text == "log\n"
    assert api.get(f"{files}/inputs/a").text == "size=@N@\n"
    left = body(api.get(f"{path_of(job)}/files/"))["items"]
    assert [entry["name"] for entry in left] == ["data", "log", "out", "run"]


def test_members_stage_their_own_files_and_append_to_one(api):
    for index in (1, 2, 3):
        api.put(f"{api.session}/files/in-{index}", content=f"{index}\n".encode())
    template = {
        "script": "cat in in >out",
        "stageInFiles": {"in-$DRMAA2_INDEX$": "in"},
        "staging": [{"fileName": "out", "target": "all", "creationFlag": "append"}],
    }
    array = api.wait(api.submit_array(jobTemplate=template, beginIndex=1, endIndex=3))
    assert array["counts"]["DONE"] == 3
    assert sorted(api.get(f"{api.session}/files/all").text.split()) == list("112233")
