"""The builders, and the parsers on output recorded from HTCondor 23.9."""

import json
from pathlib import Path

import pytest

from adapters.accounts import own_account
from adapters.contract import Request, Submission
from adapters.htcondor import commands
from adapters.htcondor.ads import parse_ads
from adapters.htcondor.jobs import parse_jobs
from adapters.htcondor.machines import parse_machines
from adapters.launch.script import LaunchScript, Task
from adapters.runner import Result
from schemas.errors import DeniedByDrms, DrmCommunication, InvalidArgument, TryLater

NOW = 1.8e9
BANNER = "Welcome to [Cluster3]\n[notice] 7.0 - 7.0 is no id\n"


def recorded(command):
    return Result(0, (Path(__file__).parent / "recorded/htcondor" / f"{command}.json").read_bytes(), b"").text


def ad_named(name):
    ads = parse_ads(recorded("condor_q")) + parse_ads(recorded("condor_history"))
    return next(ad for ad in ads if ad["JobBatchName"] == name)


def seen(name, **changes):
    return parse_jobs(json.dumps([ad_named(name) | changes]), NOW)[0]


@pytest.mark.parametrize(
    ("name", "changes", "state", "sub_state", "parked", "words"),
    [
        ("waiting", {}, "QUEUED", "resources", False, ""),
        ("early", {}, "QUEUED", "start_time", False, ""),
        ("running", {}, "RUNNING", None, False, ""),
        ("running", {"JobStatus": 6}, "RUNNING", None, False, ""),
        ("suspended", {}, "SUSPENDED", None, False, ""),
        ("submitted-held", {}, "QUEUED_HELD", "user_hold", False, ""),
        ("held-by-owner", {}, "QUEUED_HELD", "user_hold", False, ""),
        ("held-by-owner", {"HoldReason": "Later (by user alice@example.org)"}, "QUEUED_HELD", "user_hold", False, ""),
        ("held-by-admin", {}, "QUEUED_HELD", "system_hold", False, "by user condor"),
        ("policy-hold", {}, "QUEUED_HELD", "system_hold", False, "PeriodicHold"),
        ("bad-macro", {}, "QUEUED_HELD", "system_hold", False, "Cannot expand"),
        ("evicted", {}, "FAILED", "preempted", True, "not rerunnable"),
        ("held-while-running", {}, "FAILED", "terminated", True, "condor_hold"),
        ("policy-hold-while-running", {}, "FAILED", "preempted", True, "PeriodicHold"),
        ("no-executable", {}, "FAILED", "launch_failed", True, "/no/such"),
        ("too-long", {}, "FAILED", "wallclock_limit", True, "allowed job duration"),
        ("too-long", {"HoldReasonCode": 34, "HoldReasonSubCode": 102}, "FAILED", "memory_limit", True, ""),
        ("too-long", {"HoldReasonCode": 34, "HoldReasonSubCode": 104}, "QUEUED_HELD", "system_hold", False, ""),
        ("dying", {}, None, None, False, ""),
        ("removed-exits-0", {}, "FAILED", "terminated", False, "condor_rm (by user alice)"),
        ("removed-waiting", {}, "FAILED", "terminated", False, "condor_rm"),
        ("waiting", {"JobStatus": 9}, None, None, False, ""),
        ("done", {"JobStatus": "Completed"}, None, None, False, ""),
    ],
)
def test_states(name, changes, state, sub_state, parked, words):
    job = seen(name, **changes)
    assert (job.state, job.sub_state, job.parked, job.exit_status) == (state, sub_state, parked, None)
    assert words in (job.annotation or "")


@pytest.mark.parametrize(
    ("name", "changes", "expected"),
    [
        ("done", {}, ("DONE", None, 0, None)),
        ("done", {"ExitSignal": 15}, ("DONE", None, 0, None)),
        ("done", {"ExitCode": None}, ("FAILED", "exit_status", None, None)),
        ("exit-3", {}, ("FAILED", "exit_status", 3, None)),
        ("killed", {}, ("FAILED", "signal", None, 9)),
        ("killed", {"ExitCode": 0}, ("FAILED", "signal", None, 9)),
    ],
)
def test_what_an_earlier_attempt_left_is_not_the_result(name, changes, expected):
    job = seen(name, **changes)
    assert (job.state, job.sub_state, job.exit_status, job.signal) == expected
    assert job.submitted_at <= job.started_at <= job.finished_at


@pytest.mark.parametrize(
    ("starts", "shadows", "reconnects", "restarts"),
    [(0, 1, 0, 0), (1, 1, 0, 0), (1, 2, 0, 1), (2, 2, 0, 1), (1, 2, 1, 0), (0, 3, 0, 0)],
)
def test_restarts_of_a_running_job(starts, shadows, reconnects, restarts):
    assert seen("rerun", NumJobStarts=starts, NumShadowStarts=shadows, NumJobReconnects=reconnects).restarts == restarts


def test_a_listing_survives_banners_and_another_users_odd_job():
    *ours, odd = parse_jobs(BANNER + recorded("condor_q") + "[1] Goodbye\n", NOW)
    assert {(job.account, job.tag, job.task) for job in ours} == {("alice", "gw-1", 1)}
    assert (len(ours), ours[0].native_id, ours[0].machines) == (16, "1.0", (("localhost", 1),))
    assert (odd.account, odd.tag, odd.state) == ("bob", None, "QUEUED_HELD")
    assert odd.name.startswith('caf\ufffd "}')


@pytest.mark.parametrize("output", ["", "\n", "[\n]\n", BANNER + "[\n]\n"])
def test_no_jobs(output):
    assert parse_jobs(output, NOW) == []


@pytest.mark.parametrize("length", [1, 2, 500, -3])
def test_a_listing_that_is_cut_short_is_no_listing(length):
    with pytest.raises(DrmCommunication):
        parse_jobs(recorded("condor_q")[:length], NOW)


def test_slots_are_summed_up_into_machines():
    (machine,) = parse_machines(recorded("condor_status"))
    assert (machine.name, machine.available, machine.phys_memory) == ("localhost", True, 8192 * 1024)
    assert (machine.machine_os, machine.machine_arch) == ("LINUX", "X64")
    features = ["Debian12", "x86_64-v4"]
    expected = {"slots": 16, "usedSlots": 4, "queues": [], "features": features, "gpus": 0, "state": "mixed"}
    assert machine.attributes == expected


@pytest.mark.parametrize(
    ("changes", "state"),
    [({"State": "Drained"}, "drained"), ({"State": "Owner"}, "owner"), ({"Offline": True}, "offline")],
)
def test_machines_that_take_no_jobs(changes, state):
    (machine,) = parse_machines(json.dumps([parse_ads(recorded("condor_status"))[0] | changes]))
    assert (machine.available, machine.attributes["state"]) == (False, state)


def test_the_ids_are_found_among_banners():
    assert commands.parse_submitted(f"{BANNER}501.0 - 501.1\nTicket 3 expires\n", 2) == ["501.0", "501.1"]


@pytest.mark.parametrize("output", ["", BANNER, "5.0 - 5.0\n", "5.0 - 6.1\n", "5.0 - 5.1\n6.0 - 6.1\n"])
def test_an_unclear_answer_leaves_the_outcome_open(output):
    with pytest.raises(DrmCommunication):
        commands.parse_submitted(output, 2)


@pytest.mark.parametrize(
    ("status", "said", "kind"),
    [
        (1, "ERROR: Invalid accounting_group: a b", InvalidArgument),
        (1, "\nERROR: Failed to commit job submission into the queue.\nERROR: Ask for fewer CPUs.", InvalidArgument),
        (1, "\nERROR: Cannot allocate a cluster id", DeniedByDrms),
        (1, "\nERROR: Failed to create proc\nNumber of submitted jobs would exceed MAX_JOBS_PER_OWNER", TryLater),
        (1, "\nERROR: Failed to commit job submission into the queue.\n", DrmCommunication),
        (1, "\nERROR: Can't find address of local schedd", DrmCommunication),
        (1, "sudo: a password is required", DrmCommunication),
        (-9, "", DrmCommunication),
    ],
)
def test_refusals_of_a_submit(status, said, kind):
    assert type(commands.submit_failure(Result(status, b"", said.encode()))) is kind


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("\nCouldn't find/hold all jobs matching constraint (false)\n", type(None)),
        ("condor_rm: (null)\n", DrmCommunication),
        (
            "SECMAN:2007:Failed to end classad message.\n\nCouldn't find/hold all jobs matching constraint (x)",
            DrmCommunication,
        ),
        ("Permission denied", DeniedByDrms),
    ],
)
def test_failures_of_control(said, kind):
    assert type(commands.control_failure(Result(1, b"", said.encode()))) is kind


def test_a_constraint_names_only_whole_ids():
    expected = "(ClusterId == 5 && member(ProcId, {0,2}) || ClusterId == 6 && member(ProcId, {1}))"
    assert commands.constraint(["5.0", "6.1", "5.2", "7", "true"]) == expected
    assert commands.constraint(["7"]) == "(false)"


def description(**request):
    script = LaunchScript(commands.DIALECT, "gw-1", "/work", "", False)
    script.add(Task("job1", "/work/1", "/work/1", "/dev/null", "out", "err", ["echo"]), 10**6)
    return commands.submit_description(Submission("gw-1", own_account(), Request(**request), script), 30).splitlines()


def test_a_request_becomes_submit_commands():
    options = (("Requirements", "HasDocker || true"), ("request_gpus", "1"), ("+Flag", ""))
    lines = description(slots=4, memory=1025, wallclock=10, hosts=("a", "b"), native_options=options)
    assert {"request_cpus = 4", "request_memory = 2M", "allowed_job_duration = 70"} < set(lines)
    assert {"request_gpus = 1", "+flag = true"} < set(lines)
    demands = 'NumJobStarts == 0 && member(TARGET.Machine, {"a", "b"}) && TARGET.Arch =!= undefined'
    assert f"requirements = {demands} && (HasDocker || true)" in lines


@pytest.mark.parametrize(
    ("request_", "attribute"),
    [
        ({"accounting_id": "a\nqueue"}, "accountingId"),
        ({"accounting_id": "$$(Name)"}, "accountingId"),
        ({"accounting_id": "a\\"}, "accountingId"),
        ({"native_options": (("Executable", "/bin/sh"),)}, "nativeOptions"),
        ({"native_options": (("max_materialize", "1"),)}, "nativeOptions"),
        ({"native_options": (("include : x", ""),)}, "nativeOptions"),
    ],
)
def test_what_would_not_stay_text_is_refused_by_name(request_, attribute):
    with pytest.raises(InvalidArgument, match=attribute):
        description(**request_)
