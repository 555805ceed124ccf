import json
import re
import subprocess
import sys

import pytest

from app.cli.main import SECTIONS
from tests.support.gateway import BATCHGATE, running_gateway
from tests.support.labs import ROOT

HOSTILE = "\x1b]0;title\x07\x1b[2J\x9b31m\r\n\u202e[red]<img src=x>"


def test_escape_codes_stay_text(cli, local):
    job = local.run('touch "$NAME"', jobName=HOSTILE, labels={"note": HOSTILE}, jobEnvironment={"NAME": HOSTILE})
    for args in (["jobs"], ["show", job["jobId"]], ["files", job["jobId"]], ["files", job["jobId"], f"no{HOSTILE}"]):
        shown = cli.on_screen(*args)
        assert r"\x1b]0;title\x07\x1b[2J\x9b31m\r\n\u202e[red]<img src=x>" in shown
        assert re.sub(r"\x1b\[\d+m|\r\n", "", shown).isprintable()
    assert json.loads(shown := cli.on_screen("show", job["jobId"], "--json"))["jobName"] == HOSTILE
    assert shown.replace("\r\n", "").isprintable()


def test_jobs_are_listed_newest_first_filtered_and_paged(cli, local):
    first = local.run("exit 4", jobName="漢字", labels={"kind": "odd"})
    array = local.submit_array(jobTemplate={"script": "true", "submitAsHold": True}, beginIndex=1, endIndex=1001)
    listed = cli("jobs")
    assert len(listed.stdout.splitlines()) == 51 and "[1001]" in listed.stdout and "--all" in listed.stderr
    ids = cli("jobs", "--all", "--ids").stdout.split()
    assert len(set(ids)) == 1002 and ids[-1] == first["jobId"]
    assert re.search(rf"{first['jobId']} +FAILED +exit 4 .* 漢字", cli("jobs", "--state", "ended").stdout)
    assert [job["jobId"] for job in cli.json("jobs", "-l", "kind=odd")] == [first["jobId"]]
    assert [job["arrayIndex"] for job in cli.json("jobs", array["jobArrayId"], "--limit", "2")] == [1, 2]
    assert cli.json("jobs", "--state", "running,done") == []
    assert "1001 QUEUED_HELD" in cli("arrays").stdout
    assert "1001 QUEUED_HELD" in cli("show", array["jobArrayId"]).stdout


def test_without_a_session_jobs_lists_all_of_mine(cli, local):
    job = local.submit("true", jobName=local.session_name)
    found = cli.json("jobs", "--name", local.session_name, env={"BATCHGATE_SESSION": ""})
    assert [listed["jobId"] for listed in found] == [job["jobId"]]


def test_a_job_is_controlled_retried_and_reaped(cli, local):
    name = cli.submit("--hold", "--", "sleep", "300")
    assert "QUEUED_HELD" in cli("wait", name, "--timeout", "0", status=124).stdout
    assert "needs it to be RUNNING" in cli("suspend", name, status=65).stderr
    cli("release", name)
    assert "RUNNING" in cli("wait", "--started", name).stdout
    cli("suspend", name)
    local.reaches({"jobId": name}, "SUSPENDED")
    cli("resume", name)
    assert "j0000000000000001" in cli("terminate", "j0000000000000001", name, status=66).stderr
    assert local.wait({"jobId": name})["jobSubState"] == "terminated"
    assert cli.json("retry", name)["retryOf"] == name
    cli("reap", name)
    cli("show", name, status=66)


def test_an_array_is_controlled_as_a_whole(cli):
    name = cli.submit("--hold", "--array", "1-3", "--name", "wing", "--", "true")
    assert re.search(rf"{name} .* wing", cli("arrays").stdout)
    assert f"batchgate jobs {name}" in cli("terminate", f"{name}[2]", status=66).stderr
    cli("reap", name, status=65)
    assert "3 applied" in cli("terminate", name).stdout
    assert "3 FAILED" in cli("wait", name, status=1).stdout
    cli("retry", name)
    assert cli.json("wait", name)["counts"] == {"DONE": 3}


@pytest.mark.parametrize("args", [["wait", ""], ["upload", "", "."]])
def test_an_id_from_an_unset_variable_is_refused(cli, args):
    assert "is empty" in cli(*args, status=2).stderr


def test_a_shown_template_can_be_submitted_again(cli, local):
    job = local.run(remoteCommand="echo", args=["010"], minSlots=1, resourceLimits={"WALLCLOCK_TIME": 60})
    assert cli("run", "-", input=cli("show", job["jobId"], "--template").stdout.encode()).stdout == "010\n"


def test_the_end_of_a_log(cli, local):
    name = local.run("seq 100000; printf 'a\\nb' >&2")["jobId"]
    result = cli("logs", name, "--tail", "1")
    assert (result.stdout, result.stderr) == ("100000\n", "b")
    assert cli("logs", name, "--stdout", "-n", "20000").stdout.split() == list(map(str, range(80001, 100001)))
    assert cli("logs", name, "--stderr", "-n", "9").stdout == "a\nb"


def test_files_go_up_and_come_down(cli):
    content = bytes(range(256)) * 9000
    (cli.folder / "in/sub").mkdir(parents=True)
    (cli.folder / "in/sub/a b%2F?.bin").write_bytes(content)
    (cli.folder / "in/empty").touch(0o755)
    assert "Uploading" in cli.on_screen("upload", "in", "--to", "up")
    assert [entry["name"] for entry in cli.json("files", "up/in")] == ["empty", "sub"]
    cli("download", "up/in", "up/in/sub/a b%2F?.bin", "--to", "out")
    assert (
        (cli.folder / "out/in/sub/a b%2F?.bin").read_bytes() == (cli.folder / "out/a b%2F?.bin").read_bytes() == content
    )
    assert (cli.folder / "out/in/empty").stat().st_mode & 0o100
    (cli.folder / "out/in/empty").write_text("mine")
    assert "--force" in cli("download", "up/in", "--to", "out", status=74).stderr
    assert (cli.folder / "out/in/empty").read_text() == "mine"
    cli("download", "up/in/empty", "--to", "out/in", "--force")
    assert (cli.folder / "out/in/empty").read_text() == ""
    cli("rm", "up/../..", status=65)
    cli("rm", "up")
    cli("download", "up", status=66)


def test_all_of_a_job_is_downloaded_without_its_links(cli, local):
    name = local.run("echo hello; mkdir d; echo 1 > d/f; ln -s /etc/hostname link")["jobId"]
    assert "link" in cli("download", name).stderr
    assert (cli.folder / name / "d/f").read_text() == "1\n" and not (cli.folder / name / "link").is_symlink()
    assert cli("download", name, "stdout", "--to", "-").stdout == "hello\n"


def test_sessions(cli, local):
    name = f"{local.session_name} ?#é"
    assert cli("sessions", "--drms", "local", "create", name).stdout == name + "\n"
    cli("sessions", "create", name, status=65)
    assert name in cli("sessions").stdout
    cli("sessions", "destroy", name)
    cli("jobs", "--session", name, status=66)


def test_a_reservation_is_made_used_and_cancelled(bare):
    with running_gateway() as gateway:
        bare.env["BATCHGATE_HOME"] = str(gateway.home)
        name = bare("reservations", "create", "--start", "now", "-t", "1h", "-n", "2", "--name", "demo").stdout.strip()
        assert re.search(rf"{name} +GRANTED .* 2 .* demo", bare("reservations").stdout)
        assert re.search("Slots +2", bare("show", name).stdout)
        assert bare("run", "--reservation", name, "-t", "5m", "--", "echo", "in").stdout == "in\n"
        bare("reservations", "cancel", name)
        bare("show", name, status=66)


def test_an_upload_that_is_refused_midway_gives_the_cause_and_no_job(bare):
    (bare.folder / "large").write_bytes(bytes(30 * 2**20))
    with running_gateway(limits={"upload_bytes": 1000}) as gateway:
        bare.env["BATCHGATE_HOME"] = str(gateway.home)
        assert "upload_bytes" in bare("submit", "-i", "large", "--", "true", status=65).stderr
        assert bare.json("jobs") == []


def test_machines_and_queues(cli, api):
    for kind in ("machines", "queues"):
        rows = cli(kind, "--drms", api.drms_name).stdout.splitlines()[1:]
        assert [row.split()[0] for row in rows] == [
            item["name"] for item in api.get(f"{api.drms}/{kind}").json()["items"]
        ]


def test_the_gateway_and_the_caller(cli, local):
    assert re.search(r"^local .* up", cli("drms").stdout, re.MULTILINE)
    assert re.search(rf"Account +{local.user}", cli("whoami").stdout)


def test_completion_in_bash(cli, local):
    name = local.submit("true")["jobId"]
    program = cli.folder / "batchgate"
    program.write_text(f'#!/bin/sh\nexec {" ".join(BATCHGATE)} "$@"\n')
    program.chmod(0o755)
    script = """eval "$(./batchgate completion bash)"
    tab() { COMP_WORDS=(batchgate "$@") COMP_CWORD=$# COMPREPLY=(); _batchgate_completion ./batchgate
      echo $COMPREPLY; }
    tab term; tab show j; tab run --drms lo; tab run --dry; BATCHGATE_TOKEN=bad tab show j"""
    result = subprocess.run(["bash", "-c", script], env=cli.env, cwd=cli.folder, capture_output=True, text=True)
    assert (result.stdout.splitlines(), result.stderr) == (["terminate", name, "local", "--dry-run", ""], "")


def test_no_client_module_loads_the_server(bare):
    script = """
import importlib, pkgutil, sys, app.cli, app.auth.local
for module in pkgutil.iter_modules(app.cli.__path__):
    if module.name != "__main__":
        importlib.import_module("app.cli." + module.name)
print(*sys.modules)"""
    loaded = set(subprocess.check_output([sys.executable, "-c", script], env=bare.env, text=True).split())
    assert "app.cli.submit" in loaded
    server = {"app.api", "app.services", "app.engine", "app.store", "app.config", "app.translate", "app.server"}
    assert not loaded & (server | {"fastapi", "starlette", "uvicorn", "sqlalchemy", "pydantic", "lxml"})


@pytest.mark.parametrize("section", [title for title in SECTIONS if title != "Administration"])
def test_the_manual_has_every_command(section):
    manual = (ROOT / "docs/cli.md").read_text()
    assert [command.name for command in SECTIONS[section] if not re.search(rf"`{command.name}\b", manual)] == []
