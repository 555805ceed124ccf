import os
from pathlib import Path

import pytest

from tests.support.client import body, eventually, outcome, path_of, problem


def shared(user, name):
    got = user.get(f"{user.session}/files/{name}")
    return got.text if got.is_success else None


def own(user, job, name):
    got = user.get(f"{path_of(job)}/files/{name}")
    return got.text if got.is_success else None


@pytest.mark.parametrize("source", [{"source": "new"}, {"content": "new"}])
@pytest.mark.parametrize(("flag", "expected"), [("overwrite", "new"), ("append", "oldnew"), ("dontOverwrite", "old")])
def test_creation_flags_on_the_way_in(user, source, flag, expected):
    user.put(f"{user.session}/files/new", content=b"new")
    entries = [{"fileName": name, "creationFlag": flag, **source} for name in ("there", "absent")]
    job = user.run("true", staging=[{"fileName": "there", "content": "old"}, *entries])
    assert (job["jobState"], own(user, job, "there"), own(user, job, "absent")) == ("DONE", expected, "new")
    assert sorted(os.listdir(job["workingDirectory"])) == ["absent", "stderr", "stdout", "there"]


@pytest.mark.parametrize(
    ("flag", "state", "delivered", "left"),
    [("overwrite", "DONE", "new", None), ("append", "DONE", "oldnew", None), ("dontOverwrite", "FAILED", "old", "new")],
)
def test_creation_flags_on_the_way_out(user, flag, state, delivered, left):
    user.put(f"{user.session}/files/result", content=b"old")
    entry = {"fileName": "out", "target": "result", "creationFlag": flag, "deleteOnTermination": True}
    job = user.run("printf new >out", staging=[entry])
    assert (job["jobState"], shared(user, "result"), own(user, job, "out")) == (state, delivered, left)


def test_a_folder_is_merged_with_modes_and_links_and_the_jobs_own_stays_private(user):
    user.run(
        "mkdir -p -m 755 t/sub; chmod 755 t; echo x >t/sub/f; chmod 750 t/sub/f; ln -s sub/f t/.link",
        stageOutFiles={"t": "t"},
    )
    job = user.run("stat -c %a . sub sub/f; readlink .link", stageInFiles={"t": "."})
    assert own(user, job, "stdout").split() == ["700", "755", "750", "sub/f"]


def test_absolute_paths_file_urls_and_odd_names(user, scratch):
    name = "-a 'b' $(c)\n*"
    (scratch / "in put").write_text("text")
    job = user.run("true", stageInFiles={f"file://{scratch}/in%20put": name}, stageOutFiles={name: f"{scratch}/new/"})
    assert job["jobState"] == "DONE"
    assert (scratch / "new" / name).read_text() == "text"
    assert (scratch / "new" / name).owner() == user.user


@pytest.mark.parametrize("target", ["out", ".", "out/../out"])
def test_a_file_that_is_its_own_delivered_copy_is_not_deleted(user, target):
    user.put(f"{user.session}/files/out/f", content=b"result")
    name = "out/f" if target == "." else "out"
    entry = {"fileName": name, "target": "out/." if target == "." else target, "deleteOnTermination": True}
    job = user.run("true", workingDirectory="$SESSION_DIR$", staging=[entry])
    assert (job["jobState"], shared(user, "out/f")) == ("DONE", "result")


def test_the_only_copy_of_an_input_or_a_result_is_never_deleted(user):
    user.put(f"{user.session}/files/in", content=b"original")
    staging = [{"fileName": "in", "source": "in"}, {"fileName": "out"}]
    staging = [entry | {"deleteOnTermination": True} for entry in staging]
    job = user.run("printf result >out", workingDirectory="$SESSION_DIR$", staging=staging, stageOutFiles={"out": "."})
    assert (job["jobState"], shared(user, "in"), shared(user, "out")) == ("DONE", "original", "result")


def test_a_staged_program_may_be_named_like_a_shell_builtin(user):
    job = user.run(remoteCommand="eval", staging=[{"fileName": "eval", "content": "#!/bin/sh\necho mine"}])
    assert own(user, job, "stdout") == "mine\n"


def test_a_faulty_url_is_refused_without_quoting_its_credentials(user):
    url = "https://name:hidden@storage.example.org/f?sig=hidden"
    for faulty in ({"staging": [{"fileName": "f", "target": f" {url}"}]}, {"stageInFiles": {url: ""}}):
        response = user.post(f"{user.session}/jobs", json={"script": "true"} | faulty)
        assert (response.status_code, "hidden" in response.text) == (422, False)


def test_substitution_keeps_other_bytes_and_the_mode(user):
    user.put(f"{user.session}/files/deck?executable=true", content=b"\xff\0A AB B\r\n")
    substitutions = [{"fileName": "deck", "tokens": {"A": "B"}}, {"fileName": "./deck", "tokens": {"AB": "é", "B": ""}}]
    job = user.run("test -x deck", stageInFiles={"deck": "deck"}, substitutions=substitutions)
    assert job["jobState"] == "DONE"
    assert user.get(f"{path_of(job)}/files/deck").content == b"\xff\0B \xc3\xa9 \r\n"


@pytest.mark.parametrize(
    "template", [{"stageInFiles": {"absent": "in"}}, {"substitutions": [{"fileName": "absent", "tokens": {"a": "b"}}]}]
)
def test_a_missing_input_fails_the_job_before_it_runs(user, template):
    job = user.run("true", **template)
    assert outcome(job) == ("FAILED", "stage_in_failed", None, None)
    assert "absent" in job["annotation"] and "does not exist" in job["annotation"]
    assert "nativeId" not in job


def test_a_missing_output_fails_the_job_and_the_others_are_delivered(user):
    job = user.run("echo x >there", stageOutFiles={"absent": "a", "there": "b"})
    assert outcome(job) == ("FAILED", "stage_out_failed", 0, None)
    assert "absent" in job["annotation"]
    assert (shared(user, "b"), own(user, job, "there")) == ("x\n", "x\n")
    assert "DONE" not in user.states(job)


def test_a_failed_job_delivers_what_it_has_and_keeps_its_own_cause(user):
    outputs = {"absent": "a", "log": "log", "pipe": "p"}
    job = user.run("echo why >log; mkfifo pipe; exit 3", stageOutFiles=outputs)
    assert outcome(job) == ("FAILED", "exit_status", 3, None)
    assert "status 3" in job["annotation"] and "FIFO" in job["annotation"] and "absent" not in job["annotation"]
    assert shared(user, "log") == "why\n"


def test_a_job_that_never_ran_delivers_nothing_and_leaves_no_secret(user):
    entries = [
        {"fileName": "key", "content": "secret", "deleteOnTermination": True},
        {"fileName": "data", "content": "input", "target": "result"},
    ]
    unlaunched = user.run(remoteCommand="./absent", staging=entries)
    unstaged = user.run("true", staging=[*entries, {"fileName": "x", "source": "absent"}])
    held = user.reaches(user.submit("true", staging=entries, submitAsHold=True), "QUEUED_HELD", "user_hold")
    jobs = [unlaunched, unstaged, user.act(held, "terminate")]
    assert [job["jobSubState"] for job in jobs] == ["launch_failed", "stage_in_failed", "terminated"]
    assert [(own(user, job, "key"), own(user, job, "data")) for job in jobs] == [(None, "input")] * 3
    assert shared(user, "result") is None


def test_files_that_show_up_late_are_waited_for(local):
    job = local.submit("true", stageInFiles={"late": "in"}, stageOutFiles={"out": "result"})
    for sub_state, path in (
        ("staging_in", f"{local.session}/files/late"),
        ("staging_out", f"{path_of(job)}/files/out"),
    ):
        eventually(lambda: (now := local.read(job)).get("jobSubState") == sub_state and "again" in now["annotation"])  # noqa: B023
        local.put(path, content=b"at last")
    assert local.wait(job)["jobState"] == "DONE"
    assert shared(local, "result") == "at last"
    marks = Path(job["workingDirectory"]).parent.parent / "staging"
    eventually(lambda: not list(marks.glob(f"{job['jobId']}.*")))


def test_an_empty_output_is_delivered(user):
    job = user.run(": >empty", stageOutFiles={"empty": "empty"})
    assert (job["jobState"], shared(user, "empty")) == ("DONE", "")


def test_inputs_are_fetched_only_once_the_dependencies_are_met(user):
    first = user.submit("echo made >out", stageOutFiles={"out": "between"}, submitAsHold=True)
    second = user.submit("cat in", stageInFiles={"between": "in"}, dependencies=[{"jobId": first["jobId"]}])
    user.act(first, "release")
    assert own(user, user.wait(second), "stdout") == "made\n"


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ({"stageInFiles": {"gsiftp://me:hunter2@host/f": "f"}}, "gsiftp"),
        ({"stageOutFiles": {"https://host/f?hunter2": "f"}}, "not a URL"),
        ({"staging": [{"fileName": "f", "source": "https://me:hunter2/@host/f"}]}, "not valid"),
        ({"staging": [{"fileName": "f", "source": "http:///f"}]}, "not valid"),
        ({"staging": [{"fileName": "f", "source": "file://host/f"}]}, "file:///path"),
        ({"staging": [{"fileName": "f", "source": "file:///a%00"}]}, "NUL"),
        ({"staging": [{"fileName": "f", "source": "https://host/f?***"}]}, "masked"),
        ({"staging": [{"fileName": "f", "target": "https://host/f", "creationFlag": "append"}]}, "cannot append"),
        ({"staging": [{"fileName": "f", "source": "https://host/f", "headers": {"A": "hunter2\r\nB: c"}}]}, "one line"),
        ({"staging": [{"fileName": "f", "source": "https://host/f", "headers": {"Content-Length": "1"}}]}, "itself"),
        ({"substitutions": [{"fileName": "f", "tokens": dict.fromkeys(map(str, range(1001)), "")}]}, "1000 tokens"),
    ],
)
def test_what_cannot_work_is_refused_at_submission(local, template, words):
    refusal = local.post(f"{local.session}/jobs", json={"script": "true", **template})
    assert words in problem(refusal, 422)
    assert "hunter2" not in refusal.text
    assert body(local.get(f"{local.session}/jobs"))["items"] == []
