import json
import signal

import pytest

from tests.cli.terminal import finish


def test_run_passes_on_both_streams_and_the_status(cli, api):
    where = ["--drms", api.drms_name, "--session", api.session.rpartition("/")[2]]
    result = cli("run", *where, "--", "sh", "-c", r"printf 'out\377'; echo err >&2; exit 3", status=3)
    assert result.stdout == "out\udcff"
    assert result.stderr.startswith("err\n") and "FAILED" in result.stderr


def test_arguments_arrive_as_typed_and_a_good_run_adds_nothing(cli):
    words = ["a b", "", "--json", "--", "$HOME", "*", "é\n"]
    result = cli("run", "--", "printf", "[%s]", *words)
    assert (result.stdout, result.stderr) == ("".join(f"[{word}]" for word in words), "")


@pytest.mark.parametrize(
    ("args", "status"),
    [
        (["--", "sh", "-c", "kill -KILL $$"], 137),
        (["--queue", "no-such-queue", "--", "true"], 65),
        (["--drms", "no-such-drms", "--", "true"], 66),
        (["--time", "90", "--", "true"], 2),
        (["ls", "-l", "a=b"], 2),
        ([], 2),
    ],
)
def test_exit_codes(cli, args, status):
    assert cli("run", *args, status=status).stderr


@pytest.mark.parametrize(
    ("args", "status", "advice"),
    [
        (["--", "./tool"], 127, "./tool, send it along with --input."),
        (["cat", "tool"], 1, "tool, send it along with --input."),
        (["--stdin", "tool", "cat"], 125, "tool, send it along with --input."),
        (["-i", "tool", "--", "grep", "x", "./tool"], 1, "exited with status 1."),
        (["echo a | wc"], 127, "-- sh -c 'echo a | wc'"),
        (["ls", "-l"], 2, "put -- before the command, or before a script's arguments."),
        (["python3.99", "tool"], 74, "put -- before it."),
    ],
)
def test_the_habits_of_a_shell_get_advice(cli, args, status, advice):
    (cli.folder / "tool").touch()
    assert cli("run", *args, status=status).stderr.rstrip().endswith(advice)


def test_a_result_that_cannot_be_fetched_is_refused_before_the_job_runs(cli, local):
    cli("run", "--fetch", "/tmp/result", "--", "true", status=65)
    assert local.jobs() == []


def test_output_comes_while_the_job_runs(cli, scratch):
    process = cli.start("run", "--", "sh", "-c", f"echo 1; until [ -e {scratch}/go ]; do sleep 0.05; done; echo 2")
    assert process.stdout.readline() == b"1\n"
    (scratch / "go").touch()
    assert finish(process).stdout == "2\n"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_interrupting_run_ends_the_job_and_says_so(cli, local, how):
    process = cli.start("run", "--", "sh", "-c", "echo up; sleep 300")
    process.stdout.readline()
    process.send_signal(how)
    said = finish(process, 130).stderr
    [job] = local.jobs()
    assert job["jobSubState"] == "terminated" and f"{job['jobId']} is FAILED" in said


def test_interrupting_logs_leaves_the_job(cli, local):
    job = local.submit("echo up; sleep 300")
    process = cli.start("logs", "-f", job["jobId"])
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert f"{job['jobId']} was left as it is" in finish(process, 130).stderr
    assert local.read(job)["jobState"] == "RUNNING"


def test_a_closed_pipe_ends_the_job(cli, local):
    process = cli.start("run", "--", "sh", "-c", "while echo y; do sleep 0.05; done")
    process.stdout.readline()
    process.stdout.close()
    assert process.wait(60) == 141
    assert local.jobs()[0]["jobSubState"] == "terminated"


def test_joined_streams_are_shown_once(cli):
    template = b"script: echo out; echo err >&2\njoinFiles: yes\n"
    result = cli("run", "-", input=template)
    assert (result.stdout, result.stderr) == ("out\nerr\n", "")


def test_a_script_with_arguments_inputs_and_results(cli):
    (cli.folder / "data/deep").mkdir(parents=True)
    (cli.folder / "data/deep/$DRMAA2_INDEX$ 50%?#.txt").write_text("b\n")
    (cli.folder / "tool").write_text('#!/bin/sh\necho "$@"\n')
    (cli.folder / "tool").chmod(0o755)
    (cli.folder / "job.sh").write_bytes(
        b'\xef\xbb\xbf./tool "$1" > result\r\ncat data/deep/* >> result\r\nls data/deep\r\n'
    )
    result = cli("run", "job.sh", "-i", "data/", "-i", "tool", "--fetch", "result", "--", "-a")
    assert result.stdout == "$DRMAA2_INDEX$ 50%?#.txt\n"
    assert (cli.folder / "result").read_text() == "-a\nb\n"


def test_a_later_upload_does_not_change_a_job_that_waits(cli, local):
    parent = local.submit("true", submitAsHold=True)
    ids = []
    for text in ("first", "second"):
        (cli.folder / "in").write_text(text)
        ids.append(cli.submit("-i", "in", "--after", parent["jobId"], "--stdin", "in", "--", "cat"))
    local.act(parent, "release")
    assert [cli("logs", "-f", name).stdout for name in ids] == ["first", "second"]


def test_an_array_prints_in_order_and_fails_if_a_member_does(cli):
    result = cli("run", "--array", "1-5:2%2", "--", "sh", "-c", 'echo "$0"; [ "$0" != 3 ]', "$DRMAA2_INDEX$", status=1)
    assert result.stdout == "1\n3\n5\n" and "2 DONE, 1 FAILED" in result.stderr


def test_an_array_has_a_progress_bar_on_a_terminal(cli, local):
    array = local.submit_array(jobTemplate={"script": "true", "submitAsHold": True}, beginIndex=1, endIndex=7)
    assert "0/7" in cli.on_screen("wait", "--timeout", "3", array["jobArrayId"])


def test_options_beat_the_file_and_a_dry_run_leaves_nothing(cli, local):
    (cli.folder / "in").touch()
    template = {"script": "true", "jobName": "old", "labels": {"a": "1"}, "resourceLimits": {"CPU_TIME": 5}}
    (cli.folder / "job.json").write_text(json.dumps(template))
    options = ["--name", "new", "-l", "b=2", "-t", "1:30:00", "--mem", "4M", "-e", "HERE", "-a", "1-3", "-i", "in"]
    translation = cli.json("submit", "job.json", *options, "--dry-run", env={"HERE": "x=y"})
    [staged] = translation["templates"][0].pop("staging")
    assert (translation["count"], staged["fileName"]) == (3, "in")
    assert translation["templates"][0] == {
        "script": "true",
        "jobName": "new",
        "labels": {"a": "1", "b": "2"},
        "resourceLimits": {"CPU_TIME": 5, "WALLCLOCK_TIME": 5400},
        "minPhysMemory": 4096,
        "jobEnvironment": {"HERE": "x=y"},
    }
    assert "no-such" in cli("submit", "job.json", "--dry-run", "-q", "no-such", status=65).stderr
    assert (local.jobs(), cli.json("files")) == ([], [])


def test_the_same_key_gives_the_same_job(cli, local):
    (cli.folder / "in").touch()
    first, second = (cli.submit("--key", local.session_name, "-i", "in", "--", "true") for _ in range(2))
    assert [job["jobId"] for job in local.jobs()] == [first] == [second]


JSDL = """<?xml version="1.0" encoding="{encoding}"?>
<JobDefinition xmlns="http://schemas.ggf.org/jsdl/2005/11/jsdl"><JobDescription><Application>
<POSIXApplication xmlns="http://schemas.ggf.org/jsdl/2005/11/jsdl-posix">
<Executable>echo</Executable><Argument>é</Argument>{more}
</POSIXApplication></Application></JobDescription></JobDefinition>
"""


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1"])
def test_jsdl_in_the_encoding_that_it_declares(cli, encoding):
    (cli.folder / "job.txt").write_text(JSDL.format(encoding=encoding, more=""), encoding, newline="\r\n")
    assert cli("run", "job.txt").stdout == "é\n"


def test_a_jsdl_problem_names_its_line_and_its_waiver(cli):
    (cli.folder / "job.jsdl").write_text(JSDL.format(encoding="utf-8", more="<UserName>x</UserName>"))
    said = cli("run", "job.jsdl", status=65).stderr
    assert "line 4" in said and "--ignore UserName" in said
    assert cli("run", "job.jsdl", "--ignore", "UserName", "--time", "5m").stdout == "é\n"
    assert "--slots" in cli("run", "job.jsdl", "--slots", "2", status=2).stderr


def test_a_jsdl_sweep_of_one_is_an_array(cli):
    sweep = {
        "JobDescription": {"Application": {"POSIXApplication": {"Executable": "echo", "Argument": ["N"]}}},
        "Sweep": [
            {"Assignment": [{"DocumentNode": [{"Match": "//Argument[1]"}], "LoopInteger": {"start": 4, "end": 4}}]}
        ],
    }
    name = cli("submit", "-", input=json.dumps(sweep).encode()).stdout.strip()
    assert name.startswith("a") and cli("logs", "-f", name).stdout == "4\n"
