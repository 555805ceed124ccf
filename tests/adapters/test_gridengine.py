"""Grid Engine's own ways, against its real daemons."""

import os
import re
import secrets
import shutil
import signal
import time
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import pytest

from adapters.runner import DEFAULT_PATH
from schemas.identity import DEFAULT_SCOPES
from tests.support.client import body, eventually, outcome, path_of, problem, stdout_of
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import need_lab, open_folder, private_lab

BRISK = {"poll_interval": 0.5}


@pytest.fixture
def lab():
    return need_lab("gridengine")


@pytest.fixture(scope="module")
def shared_gateway():
    """With nothing but the SGE_ variables, and so through Debian's wrappers; and with settings that could mislead."""
    env = {name: value for name, value in need_lab("gridengine").env.items() if name.startswith("SGE_")}
    env |= {"TZ": "Asia/Tokyo", "LC_ALL": "de_DE.UTF-8", "SGE_LONG_QNAMES": "3", "SGE_DEBUG_LEVEL": "1 1 0 0 0 0 0 0"}
    table = {"adapter": "gridengine", "env": env, "native_options": ["wd", "l", "P"], **BRISK}
    with running_gateway({"gridengine": table}) as gateway:
        yield gateway


@pytest.fixture
def sge(shared_gateway):
    client = shared_gateway.client()
    yield client
    client.close()


def running(api, script="", **template):
    """A job whose program has begun."""
    job = api.submit(f"echo began; {script or 'sleep 100'}", **template)
    eventually(lambda: (Path(job["workingDirectory"]) / "stdout").exists() and stdout_of(job))
    return api.reaches(job, "RUNNING")


def queued_ids(lab):
    return re.findall(r"<JB_job_number>([0-9]+)", lab.run("qstat", "-xml", "-u", "*"))


def load(lab, option, text, **values):
    """Add or change an object of a private cell: its listing, with other values."""
    for key, value in values.items():
        text = re.sub(rf"(?m)^{key} (.*\\\n)*.*$", f"{key} {value}", text)
    path = lab.folder / "global"  # qconf takes the host of a configuration from the file's name.
    path.write_text(text)
    lab.run("qconf", option, str(path))


def tell(lab, daemon, how):
    (path,) = (lab.folder / "spool").rglob(f"{daemon}.pid")
    os.kill(int(path.read_text()), how)


@contextmanager
def frozen(lab):
    tell(lab, "qmaster", signal.SIGSTOP)
    try:
        yield
    finally:
        tell(lab, "qmaster", signal.SIGCONT)


def test_the_sites_time_zone_and_locale_change_nothing(sge, lab):
    before = time.time()
    job = running(sge, jobName="3d fit 1/8: é", accountingId="wing-7", queueName="short.q")
    assert before - 1 <= datetime.fromisoformat(job["dispatchTime"]).timestamp() <= time.time()
    assert (job["queueName"], job["allocatedMachines"]) == ("short.q", [{"machineName": "localhost", "slots": 1}])
    assert " {major}.{minor}".format(**body(sge.get(sge.drms))["version"]) in lab.run("qstat", "-help").split("\n")[0]
    (machine,) = body(sge.get(f"{sge.drms}/machines"))["items"]
    assert (machine["attributes"]["slots"], machine["attributes"]["hostGroups"]) == (8, ["@allhosts"])
    queues = body(sge.get(f"{sge.drms}/queues"))["items"]
    assert {queue["name"]: queue["attributes"].get("maxWallclockTime") for queue in queues} == {
        "all.q": None,
        "short.q": 600,
    }


def test_exit_99_is_not_rerun_and_exit_100_is_not_parked(sge, lab):
    jobs = {status: sge.submit(f"echo ran; exit {status}", rerunnable=True) for status in (99, 100)}
    for status, job in jobs.items():
        assert outcome(sge.wait(job)) == ("FAILED", "exit_status", status, None)
        assert stdout_of(job) == "ran\n"
        assert job["nativeId"] not in queued_ids(lab)


def test_long_values_and_the_whole_of_a_queues_time_limit_pass(sge):
    limits = {"WALLCLOCK_TIME": 600}
    job = sge.run('echo "${#V}"', jobEnvironment={"V": "a,\n" * 9000}, queueName="short.q", resourceLimits=limits)
    assert stdout_of(job) == "27000\n"


def test_refusals_come_at_once_and_say_why(sge):
    cases = [
        ({"nativeOptions": {"l": "arch=none-such"}}, "offers only"),
        ({"nativeOptions": {"P": "nosuch"}}, "nosuch"),
        ({"nativeOptions": {"P": "é"}}, "nativeOptions|project"),
        ({"exclusive": True}, "exclusive"),
        ({"accountingId": "a b"}, "accountingId"),
        ({"startTime": "2200-01-01T00:00:00Z"}, "startTime"),
        ({"priority": 5}, "priority"),
    ]
    for demand, words in cases:
        assert re.search(words, problem(sge.post(f"{sge.session}/jobs", json={"script": "true"} | demand), 422))
    assert sge.jobs() == []


def test_a_job_deleted_from_outside_ends_whether_it_waited_or_ran(sge, lab):
    array = sge.submit_array(jobTemplate={"script": "true", "submitAsHold": True}, beginIndex=1, endIndex=3)
    first, waiting, last = sge.members(array)
    started = running(sge)
    lab.run("qdel", waiting["nativeId"], started["nativeId"], user="alice")
    waiting, started = sge.wait(waiting), sge.wait(started)
    assert outcome(waiting) == ("FAILED", "terminated", None, None)
    assert outcome(started) == ("FAILED", "terminated", None, "SIGKILL")
    assert "dispatchTime" not in waiting
    assert all("outside the gateway" in job["annotation"] for job in (waiting, started))
    assert [sge.read(job)["jobState"] for job in (first, last)] == ["QUEUED_HELD"] * 2


def test_only_a_rerunnable_job_runs_again(sge, lab):
    script = '[ "$RESTARTED" = 1 ] || sleep 100'
    willing, unwilling = running(sge, script, rerunnable=True), running(sge, script)
    lab.run("qhold", willing["nativeId"])
    lab.run("qmod", "-f", "-rj", willing["nativeId"], unwilling["nativeId"])
    sge.reaches(willing, "REQUEUED_HELD")
    sge.act(willing, "release")
    assert outcome(sge.wait(willing)) == ("DONE", None, 0, None)
    assert sge.states(willing)[:4] == ["QUEUED", "RUNNING", "REQUEUED", "REQUEUED_HELD"]
    assert outcome(sge.wait(unwilling))[:2] == ("FAILED", "preempted")
    assert (stdout_of(willing), stdout_of(unwilling)) == ("began\n" * 2, "began\n")


def test_a_system_hold_is_told_from_the_users_and_outlasts_a_release(sge, lab):
    job = sge.submit("true", startTime="2099-01-01T00:00:00Z")
    lab.run("qhold", "-h", "s", job["nativeId"])
    sge.reaches(job, "QUEUED_HELD", "system_hold")
    assert "operators" in problem(sge.post(f"{path_of(job)}/release"), 403)
    lab.run("qrls", "-h", "s", job["nativeId"])
    sge.reaches(job, "QUEUED", "start_time")


def test_a_job_that_its_owner_renames_is_still_followed(sge, lab):
    job = running(sge)
    lab.run("qalter", "-N", "mine", job["nativeId"], user="alice")
    lab.run("qmod", "-sj", job["nativeId"])
    sge.reaches(job, "SUSPENDED")
    sge.act(job, "terminate")
    assert outcome(sge.wait(job))[:2] == ("FAILED", "terminated")
    assert job["nativeId"] not in queued_ids(lab)


def test_a_limit_that_grid_engine_enforces_is_named(sge):
    job = sge.run("sleep 100", nativeOptions={"l": "h_rt=2"})
    assert outcome(job) == ("FAILED", "wallclock_limit", None, "SIGKILL")


def test_a_job_in_the_error_state_fails_with_the_reason_and_is_removed(sge, lab):
    job = sge.submit("true", submitAsHold=True)
    lab.run("qalter", "-wd", "/no/where", job["nativeId"], user="alice")
    sge.act(job, "release")
    job = sge.wait(job)
    assert outcome(job) == ("FAILED", "launch_failed", None, None)
    assert "can't chdir to /no/where" in job["annotation"]
    eventually(lambda: job["nativeId"] not in queued_ids(lab))


def test_a_submit_that_times_out_after_it_was_accepted_runs_once(lab, scratch):
    with open_folder() as tools:
        qsub = shutil.which("qsub", path=lab.env["PATH"])
        (tools / "qsub").write_text(f'#!/bin/sh\n{qsub} "$@" >>{scratch}/accepted\nexec sleep 100\n')
        (tools / "qsub").chmod(0o755)
        env = {"PATH": f"{tools}:{lab.env['PATH']}"}
        with running_gateway({"sge": drms_table("gridengine", env=env, command_timeout=3, **BRISK)}) as gateway:
            job = gateway.client().run("echo ran")
            assert (job["jobState"], stdout_of(job)) == ("DONE", "ran\n")
    assert (scratch / "accepted").read_text().split() == [job["nativeId"]]


def test_a_work_root_that_the_machine_cannot_write_is_named(lab):
    with running_gateway({"sge": drms_table("gridengine", **BRISK)}) as gateway:
        api = gateway.client()
        job = api.submit("true", submitAsHold=True)
        (records,) = gateway.folder.glob("*/records")
        records.chmod(0o500)
        api.act(job, "release")
        job = api.wait(job)
        assert outcome(job)[:2] == ("FAILED", "launch_failed")
        assert "work_root" in job["annotation"]


def test_late_accounting_is_waited_for_only_where_the_record_cannot_tell():
    with (
        private_lab("gridengine", SGE_LAB_FLUSH="00:00:08") as lab,
        running_gateway({"sge": drms_table("gridengine", lab, **BRISK)}) as gateway,
    ):
        api = gateway.client()
        deleted = [running(api, jobName=secrets.token_hex(4)) for _ in range(6)]  # So many take one scan.
        lab.run("qdel", "-u", "alice", user="alice")
        assert [outcome(api.wait(job)) for job in deleted] == [("FAILED", "terminated", None, "SIGKILL")] * 6

        load(lab, "-Mconf", lab.run("qconf", "-sconf"), reporting_params="accounting=false")
        assert outcome(api.run("exit 3")) == ("FAILED", "exit_status", 3, None)


def test_a_frozen_or_dead_qmaster_delays_only_its_own_jobs(scratch):
    with private_lab("gridengine") as lab:
        tables = {"sge": drms_table("gridengine", lab, command_timeout=2, **BRISK), "local": drms_table("local")}
        with running_gateway(tables) as gateway:
            api, local = gateway.client("sge"), gateway.client("local")

            def is_available():
                return body(api.get(api.drms))["health"]["available"]

            old = running(api, f"until [ -e {scratch}/go ]; do sleep 0.1; done; exit 3")
            held = api.submit("true", submitAsHold=True)
            with frozen(lab):
                new = api.submit("echo ran")
                eventually(lambda: not is_available())
                assert local.run("true")["jobState"] == "DONE"
                assert [api.read(job)["jobState"] for job in (old, held, new)] == ["RUNNING", "QUEUED_HELD", "QUEUED"]
            assert (api.wait(new)["jobState"], stdout_of(new)) == ("DONE", "ran\n")

            tell(lab, "qmaster", signal.SIGKILL)
            eventually(lambda: not is_available())
            tell(lab, "execd", signal.SIGKILL)  # Left alone, it would take half a minute to come back.
            (scratch / "go").touch()
            assert [api.read(job)["jobState"] for job in (old, held)] == ["RUNNING", "QUEUED_HELD"]
            lab.script("up")
            assert outcome(api.wait(old)) == ("FAILED", "exit_status", 3, None)
            assert api.read(held)["jobState"] == "QUEUED_HELD"


def test_a_sites_rules_are_followed():
    with private_lab("gridengine") as lab:
        load(lab, "-Mconf", lab.run("qconf", "-sconf"), max_aj_tasks=3, max_u_jobs=2)
        load(lab, "-Ap", lab.run("qconf", "-sp", "smp"), pe_name="anywhere", allocation_rule="$round_robin")
        lab.run("qconf", "-aattr", "queue", "pe_list", "anywhere", "all.q", "short.q")
        lab.run("qconf", "-au", "@alice", "vip")
        load(lab, "-Aq", lab.run("qconf", "-sq", "all.q"), qname="vip.q", user_lists="vip", pe_list="NONE")
        lab.run("qconf", "-mattr", "queue", "xuser_lists", "vip", "short.q")
        (lab.folder / "default/common/sge_request").write_text("-b y -cwd -r y -S /bin/false -soft\n")
        (lab.folder / "default/common/sge_qstat").write_text("-s r -u nobody\n")
        table = drms_table("gridengine", lab, parallel_environment="anywhere", env={"PATH": DEFAULT_PATH}, **BRISK)
        with running_gateway({"sge": table}) as gateway:
            alice, bob = gateway.client(), gateway.client(user="bob")
            for api, names in ((alice, ["all.q", "vip.q"]), (bob, ["all.q", "short.q"])):
                assert [queue["name"] for queue in body(api.get(f"{api.drms}/queues"))["items"]] == names
            assert "vip.q" in problem(
                bob.post(f"{bob.session}/jobs", json={"script": "true", "queueName": "vip.q"}), 403
            )
            together = {"script": "true", "minSlots": 2, "nodes": 1}
            assert "nodes" in problem(bob.post(f"{bob.session}/jobs", json=together), 422)
            wide = running(bob, minSlots=3)
            assert (wide["slots"], wide["allocatedMachines"]) == (3, [{"machineName": "localhost", "slots": 3}])

            # At least three native arrays, of which the last must wait for room.
            array = alice.submit_array(jobTemplate={"script": "true"}, beginIndex=1, endIndex=8)
            assert alice.wait(array)["counts"] == {"DONE": 8}
            assert len({job["nativeId"].partition(".")[0] for job in alice.members(array)}) >= 3


def span_of(reservation):
    return [datetime.fromisoformat(reservation[f"reserved{edge}Time"]).timestamp() for edge in ("Start", "End")]


def test_reservations():
    scopes = [*DEFAULT_SCOPES, "reserve"]
    with private_lab("gridengine") as lab:
        tables = {
            "sge": drms_table("gridengine", lab, **BRISK),
            "operated": drms_table("gridengine", lab, operator_account="root", **BRISK),
        }
        with running_gateway(tables) as gateway:
            alice, bob = (gateway.client("sge", user, scopes) for user in ("alice", "bob"))

            def ask(api, **template):
                return api.post(f"{api.session}/reservations", json=template)

            def reserve(api, **template):
                made = body(ask(api, **template), 201, 202)
                path = f"/v1/reservations/{made['reservationId']}"
                eventually(lambda: body(api.get(path))["reservationState"] != "REQUESTED")
                return path, body(api.get(path))

            assert "arusers" in problem(ask(bob, duration=60), 403)

            # Left alone, Grid Engine would kill these jobs at once: it does so a minute before the end.
            _, brief = reserve(alice, startTime="now", duration=12)
            inside = running(alice, reservationId=brief["reservationId"])
            inside = alice.wait(inside)
            assert outcome(inside)[:2] == ("FAILED", "reservation_ended")
            assert datetime.fromisoformat(inside["finishTime"]).timestamp() >= span_of(brief)[1] - 1
            eventually(lambda: "ar_summary" not in lab.run("qrstat", "-xml", "-u", "*"))

            held = bob.submit("true", submitAsHold=True)
            # It is longer than short.q allows a job to be, so it must not be put there.
            path, whole = reserve(alice, startTime="now", duration=3000, minSlots=8)
            assert whole["reservedMachines"] == [{"machineName": "localhost", "slots": 8}]
            waiting = bob.submit("true", resourceLimits={"WALLCLOCK_TIME": 10})
            assert bob.act(held, "release")["jobState"] == "QUEUED"
            limits = {"WALLCLOCK_TIME": 2000}
            inside = running(alice, reservationId=whole["reservationId"], minSlots=2, resourceLimits=limits)
            assert bob.read(waiting)["jobState"] == "QUEUED"
            assert "not available" in problem(ask(alice, startTime="now", duration=60), 422)

            _, after = reserve(gateway.client("operated", "bob", scopes), duration=60)
            assert 60 <= span_of(after)[0] - span_of(whole)[1] <= 62
            assert after["usersACL"] == ["bob"]

            lab.run("qrdel", whole["nativeId"])
            assert alice.wait(inside)["jobState"] == "FAILED"
            eventually(lambda: alice.get(path).status_code == 404)
            assert [bob.wait(job)["jobState"] for job in (waiting, held)] == ["DONE"] * 2
