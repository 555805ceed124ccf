"""Grid Engine's builders, and its parsers on what version 8.1.9 printed for the gateway `gw1`."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from adapters.accounts import own_account
from adapters.contract import Request, Submission
from adapters.gridengine import cluster, commands, jobs, output, reservations
from adapters.gridengine.accounting import parse_accounting
from adapters.gridengine.adapter import GridEngineAdapter
from adapters.launch.script import LaunchScript
from adapters.reservations import Booking, Reserved
from adapters.runner import Result
from schemas.errors import DeniedByDrms, DrmCommunication, InvalidArgument, TryLater

NOON = datetime(2027, 1, 2, 12, tzinfo=UTC).timestamp()
IN_2099 = 4070908800
OPTIONS = commands.GridEngineOptions(spread_environments={4: "mpi4"})


def recorded(name):
    return (Path(__file__).parent / "recorded" / "gridengine" / name).read_text(errors="replace")


def listed(text):
    return {job.native_id: job for job in jobs.parse_queue(text, "gw1", NOON)}


def accounted(text, queues=None):
    return {job.name: job for job in parse_accounting(text, "gw1", queues or {})}


def submission(name=None, **request):
    script = LaunchScript(GridEngineAdapter.traits.dialect, "gw1-ab12", "/work", "", False)
    return Submission("gw1-ab12", own_account(), Request(**request), script, name)


def test_a_listing_has_one_observation_for_each_task():
    found = listed(recorded("qstat.xml"))
    assert {native_id: (job.state, job.sub_state) for native_id, job in found.items()} == {
        **{f"60.{task}": ("FAILED", "launch_failed") for task in (1, 2)},
        "62": ("SUSPENDED", None),
        "63": ("RUNNING", None),
        **{f"64.{task}": ("QUEUED", None) for task in (1, 2, 3, 5, 8, 9, 10, 11, 12)},
        **{f"64.{task}": ("QUEUED_HELD", "user_hold") for task in (4, 6, 7)},
        "65": ("QUEUED", "start_time"),
        "66": ("QUEUED_HELD", "user_hold"),
    }
    assert [native_id for native_id, job in found.items() if job.parked] == ["60.1", "60.2"]
    task, wide = found["64.9"], found["63"]
    assert (task.account, task.tag, task.task, task.name) == ("alice", "gw1-ab12", 9, "sweep")
    assert (task.submitted_at, task.started_at, task.machines) == (NOON + 90, None, ())
    assert (wide.slots, [slots for _, slots in wide.machines], wide.started_at) == (8, [2, 2, 4], NOON + 90)
    assert (found["66"].account, found["66"].tag) == ("bob", None)


@pytest.mark.parametrize(
    ("letters", "state", "restarts"),
    [
        *((letters, "RUNNING", 0) for letters in ("r", "t", "hr", "dr", "dt")),
        *((letters, "SUSPENDED", 0) for letters in ("s", "S", "T", "hs", "ts", "ds")),
        *((letters, "FAILED", 0) for letters in ("Eqw", "Ehqw")),
        ("Rr", "RUNNING", 1),
        ("Rq", "QUEUED", 1),
        ("hRq", "QUEUED_HELD", 1),
        *((letters, None, 0) for letters in ("z", "P", "Nr", "finished", "", "d")),
    ],
)
def test_state_letters(letters, state, restarts):
    job = listed(recorded("qstat.xml").replace("<state>s<", f"<state>{letters}<"))["62"]
    assert (job.state, job.native_state, job.restarts) == (state, letters, restarts)


@pytest.mark.parametrize(
    "name",
    [
        b"caf\xe9\xff",
        b"\x01\x1b[31m\x00",
        "\uffff é\n".encode(),
        b"&lt;/job_info&gt;&lt;?xml",
        b"x.gw1-ab12.\xc2\xb2",
        b"x.gw2-ab12",
    ],
)
def test_another_users_job_name_harms_nothing(name):
    clean = recorded("qstat.xml")
    odd = clean.encode().replace(b"a%lt;b&gt;&amp;&quot;c", name)
    assert odd != clean.encode()
    found, expected = listed(Result(0, odd, b"").text), listed(clean)
    assert found.pop("66")._replace(name=None) == expected.pop("66")._replace(name=None)
    assert found == expected


def test_other_users_requests_harm_nothing():
    """They hold control characters, bytes that are not UTF-8, and markup, which qrstat does not escape."""
    found = listed(recorded("qstat-odd.xml"))
    assert len(found) == recorded("qstat-odd.xml").count("<JB_job_number>")
    assert [found[number].queue for number in ("21", "22", "23")] == [None, "all.q,short.q", None]
    (reserved,) = reservations.parse_reservations(recorded("qrstat-odd.xml"), 60)
    assert (reserved.name, reserved.slots) == ("a<&b", 1)


def test_banners_around_a_document_are_passed_over():
    text = recorded("qstat.xml")
    assert listed(f"Welcome to <Cluster3>\n{text}Goodbye & thanks\n") == listed(text)


def test_a_listing_that_is_cut_short_is_never_taken_for_a_whole_one():
    text = recorded("qstat.xml").rstrip()
    for length in [*range(0, len(text), 97), text.index("</job_info>") + len("</job_info>")]:
        with pytest.raises(DrmCommunication):
            listed(text[:length])
    with pytest.raises(DrmCommunication):
        listed(text.replace("<tasks>7<", "<tasks>7-...<"))


def test_details_give_the_reason_for_the_error_state():
    submitted, errors = jobs.parse_details(recorded("qstat-j.xml"))
    assert submitted == {"60": NOON + 79, "61": NOON + 80}
    assert errors["60", 2] == "Grid Engine could not start the job: can't chdir to /nope: No such file or directory."
    assert "work_root" in errors["61", 1]
    unknown = "<?xml version='1.0'?>\n<unknown_jobs >\n    <ST_name>999</ST_name>\n</unknown_jobs>\n"
    assert jobs.parse_details(unknown) == ({}, {})


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ok", ("DONE", None, 0, None)),
        ("three", ("FAILED", "exit_status", 3, None)),
        ("exit137", ("FAILED", "exit_status", 137, None)),
        ("again", ("DONE", None, 0, None)),
        ("forced", ("FAILED", "preempted", None, None)),
        ("nodir", ("FAILED", "launch_failed", None, None)),
        ("s_rt", ("FAILED", "signal", None, 10)),
        ("h_rt", ("FAILED", "wallclock_limit", None, 9)),
        ("h_cpu", ("FAILED", "cpu_limit", None, 9)),
        ("reservation", ("FAILED", "reservation_ended", None, 9)),
        ("deleted", ("FAILED", "terminated", None, 9)),
    ],
)
def test_accounting_tells_how_a_job_ended(name, expected):
    job = accounted(recorded("qacct.txt"))[name]
    assert (job.state, job.sub_state, job.exit_status, job.signal) == expected


def test_accounting_keeps_tasks_apart_and_counts_attempts():
    found = {job.native_id: job for job in parse_accounting(recorded("qacct.txt"), "gw1", {})}
    assert [(found[f"58.{task}"].task, found[f"58.{task}"].exit_status) for task in (1, 2)] == [(1, 0), (2, 1)]
    assert (found["56"].restarts, found["50"].restarts) == (1, 0)
    job = found["50"]
    assert (job.tag, job.account, job.submitted_at) == ("gw1-ab12", "alice", NOON + 79)
    assert (job.queue, job.machines) == ("all.q", (("localhost", 1),))


@pytest.mark.parametrize(
    ("limits", "cause"), [({"wallclock": 2}, "wallclock_limit"), ({"cpu": 0.005}, "cpu_limit"), ({}, "memory_limit")]
)
def test_a_limit_that_the_job_did_not_ask_for_is_its_queues(limits, cause):
    text = recorded("qacct.txt").replace(" -l h_rt=2", "")
    assert accounted(text, {"all.q": cluster.Queue("all.q", **limits)})["h_rt"].sub_state == cause


@pytest.mark.parametrize(
    ("failed", "expected"),
    [
        ("27  : searching requested shell", ("FAILED", "launch_failed")),
        ("19  : before writing exit_status", ("FAILED", "node_failure")),
        ("15  : in epilog", ("DONE", None)),
        ("100 : assumedly after job", ("FAILED", "terminated")),
        ("77  : new in some release", ("FAILED", "launch_failed")),
    ],
)
def test_failed_outranks_an_exit_status_of_0(failed, expected):
    job = accounted(re.sub(r"(?m)^failed +0 *$", f"failed       {failed}", recorded("qacct.txt")))["ok"]
    assert (job.state, job.sub_state) == expected


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("", "", "wallclock_limit"),
        ("h_rt=2", "h_vmem=1M", "memory_limit"),
        ("-l h_rt=2", "", "terminated"),
        ("execd@", "alice@", "terminated"),
    ],
)
def test_accounting_of_version_9(old, new, cause):
    text = recorded("qacct-9.txt").replace(old, new)
    of_a_parallel_task = re.sub(r"(pe_taskid +)NONE", r"\g<1>1.n2", text).replace("100 : assumedly after job", "0")
    (job,) = accounted(text + of_a_parallel_task).values()
    assert (job.sub_state, job.signal) == (cause, 9)
    assert job.submitted_at < job.started_at < job.finished_at


def test_a_machine():
    (machine,) = cluster.parse_machines(recorded("qhost.xml"), {"@all": {"localhost"}, "@other": {"n2"}})
    assert (machine.name, machine.available, machine.load) == ("localhost", True, 2.383301)
    assert (machine.sockets, machine.cores_per_socket, machine.threads_per_core) == (1, 2, 1)
    assert (machine.machine_os, machine.machine_arch, machine.phys_memory) == ("LINUX", "X64", int(23.538 * 2**20))
    assert machine.attributes == {
        "slots": 11,
        "usedSlots": 9,
        "usedMemory": int(1.768 * 2**20),
        "state": "allocated",
        "queues": ["all.q", "short.q", "vip.q"],
        "hostGroups": ["@all"],
        "features": ["bigmem", "gpu", "rack"],
        "bigmem": 1,
        "rack": "r7",
    }


@pytest.mark.parametrize(
    ("letters", "queues", "state"), [("au", 3, "unreachable"), ("d", 3, "disabled"), ("d", 2, None), ("a", 3, None)]
)
def test_a_machine_is_available_while_any_of_its_queues_is(letters, queues, state):
    text = recorded("qhost.xml").replace("'state_string'><", f"'state_string'>{letters}<", queues)
    (machine,) = cluster.parse_machines(text, {})
    assert (machine.available, machine.attributes["state"]) == (not state, state or "allocated")


def test_a_host_that_has_never_reported_has_no_made_up_facts():
    machine, _ = cluster.parse_machines(recorded("qhost.xml").replace("'global'", "'new'"), {})
    assert (machine.available, machine.sockets, machine.cores_per_socket, machine.threads_per_core) == (False, 1, 1, 1)
    assert (machine.load, machine.phys_memory, machine.machine_os, machine.machine_arch) == (None,) * 4


def test_queues():
    queues = cluster.parse_queues(recorded("qconf-sq.txt"))
    assert queues["vip.q"] == cluster.Queue("vip.q", 48 * 3600, 1800, ("vip",), ("banned",), ("mpi", "smp"))
    infos = {queue.name: queue.attributes for queue in cluster.queue_infos(recorded("qstat-g-c.xml"), queues)}
    assert [info.get("maxWallclockTime") for info in infos.values()] == [None, 600, 48 * 3600]
    assert (infos["all.q"]["slots"], infos["all.q"]["state"], infos["vip.q"]["accessLists"]) == (3, "up", ["vip"])
    assert cluster.parse_access_lists(recorded("qconf-su.txt")) == {"vip": {"alice", "@bob"}, "banned": {"bob"}}
    open_somewhere = cluster.parse_queues("qname q\nuser_lists a, \\\n  [n1=NONE]\nxuser_lists b c,[n1=c]\n")["q"]
    assert (open_somewhere.allowed, open_somewhere.denied) == ((), ("c",))


def test_reservations_end_when_their_jobs_are_killed():
    assert reservations.parse_ids(recorded("qrstat.xml")) == ["10", "11"]
    assert reservations.parse_reservations(recorded("qrstat-ar.xml"), 60) == [
        Reserved("10", "rgw1-cd34", NOON + 79, NOON + 83, ("alice", "bob"), 2, (("localhost", 2),)),
        Reserved("11", "theirs", NOON + 1079, NOON + 1619, (), 1, (("localhost", 1),)),
    ]
    margins = ("params none", "params PROFILE=1,DURATION_OFFSET=5")
    assert [reservations.parse_margin(text) for text in margins] == [60, 5]
    assert jobs.parse_ends(recorded("qstat-r.xml"), {}) == [NOON + 90 + 500]
    assert NOON + 89 + 3600 in jobs.parse_ends(recorded("qstat-r.xml"), {"all.q": 3600})


def test_reserved_slots_in_the_layout_of_version_9_1():
    """Not recorded: it follows the format string of that version's qrstat."""
    old = recorded("qrstat-ar.xml")
    layout = r"<exec_queue><queue_instance>\1</queue_instance><slots>\2</slots></exec_queue>"
    new = re.sub(r'<granted_slots +queue_instance="(.*)" slots="(.*)"/>', layout, old)
    assert new != old
    assert reservations.parse_reservations(new, 60) == reservations.parse_reservations(old, 60)


def test_a_booking():
    booking = Booking("rgw1-1", own_account(), ("alice", "bob"), IN_2099, IN_2099 + 600, 2, 4, ("n1", "n2"))
    assert " ".join(reservations.qrsub_argv(booking, OPTIONS, 60, ["all.q"])) == (
        "qrsub -N rgw1-1 -u alice,bob -a 209901010000.00 -e 209901010011.00 -pe smp 2-4 -q all.q -l h=n1|n2"
    )
    with pytest.raises(InvalidArgument, match="option P"):
        reservations.qrsub_argv(booking._replace(native_options=(("P", "x"),)), OPTIONS, 60, [])


@pytest.mark.parametrize(
    ("text", "size", "ids"),
    [
        ("17\n", 1, ["17"]),
        ("22.1-2:1\n", 2, ["22.1", "22.2"]),
        ("Welcome to Cluster3\nTicket expires in 5\n501\r\n3 jobs left\n", 1, ["501"]),
        ('qsub: warning: "-N" option has already been set, overriding previous setting\n6\n', 1, ["6"]),
        ('Your job 66 ("a") has been submitted\n', 1, ["66"]),
        ("", 1, None),
        ("3\n501\n", 1, None),
    ],
)
def test_the_id_among_banners(text, size, ids):
    if ids:
        assert commands.parse_submitted(text, size) == ids
    else:
        with pytest.raises(DrmCommunication):
            commands.parse_submitted(text, size)


@pytest.mark.parametrize(
    ("status", "words", "kind"),
    [
        (1, "Unable to run job: error: no suitable queues", InvalidArgument),
        (1, 'Unable to run job: unknown resource "commlib error, try again"', InvalidArgument),
        (1, "Unable to run job: Error reading answer list from qmaster", InvalidArgument),
        (1, "Unable to run job: job rejected: positive submission priority requires operator privileges", DeniedByDrms),
        (25, "Unable to run job: job rejected: only 1 jobs are allowed per user (current job count: 1)", TryLater),
        (1, "error: commlib error: got select error (Connection refused)", DrmCommunication),
        (1, "Unable to run job: failed receiving gdi request response for mid=1", DrmCommunication),
        (1, "something that no release has said yet", DrmCommunication),
        (-9, "Unable to run job: error: no suitable queues", DrmCommunication),
    ],
)
def test_only_a_clear_refusal_counts_as_one(status, words, kind):
    assert type(output.failure("qsub", Result(status, b"", f"{words}\nExiting.\n".encode()))) is kind


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"slots": 2, "max_slots": 4}, "-pe smp 2-4"),
        ({"slots": 8, "max_slots": 9, "nodes": 2}, "-pe mpi4 8-8"),
        ({"slots": 8, "native_options": (("pe", "orte"),)}, "-pe orte 8-8"),
        ({"wallclock": 100}, "-l h_rt=105"),
        ({"wallclock": 598}, "-l h_rt=600"),
        ({"wallclock": 100, "reservation": "7"}, "-ar 7 -l h_rt=100"),
        ({"memory": 1000, "slots": 4}, "-l mem_total=1000K"),
        ({"exclusive": True}, "-l exclusive=true"),
        ({"hosts": ("a",), "excluded_hosts": ("b", "c")}, "-l h=a "),
        ({"hosts": ("node1", "node2"), "excluded_hosts": ("c",), "queue": "q"}, "-q q -l h=!(c) "),
        ({"hosts": tuple(f"node{n}" for n in range(401))}, ",*@node399 -q *@node400 "),
        ({"start_time": IN_2099 - 0.5}, "-a 209901010000.00"),
        ({"email": ("a@x.org", "b@x.org"), "email_on_terminated": True}, "-M a@x.org,b@x.org -m ea"),
        ({"native_options": (("notify", ""), ("P", "-h"))}, "qsub -notify -P -h -terse"),
    ],
)
def test_a_request_in_qsubs_words(request_, words):
    assert words in " ".join(commands.qsub_argv(submission(**request_), OPTIONS, [600, float("inf")]))


def test_memory_is_shared_out_where_the_resource_counts_for_each_slot():
    options = commands.GridEngineOptions(memory_resource="h_vmem", memory_per_slot=True)
    assert "h_vmem=2097152K" in commands.qsub_argv(submission(memory=8 * 2**20, slots=4), options)


@pytest.mark.parametrize(
    ("request_", "attribute"),
    [
        ({"priority": 1}, "priority"),
        ({"priority": -1024}, "priority"),
        ({"start_time": 2**32}, "startTime"),
        ({"accounting_id": "a b"}, "accountingId"),
        ({"queue": "*"}, "queueName"),
        ({"slots": 6, "nodes": 2}, "nodes"),
        ({"native_options": (("notify", "-now"),)}, "nativeOptions"),
    ],
)
def test_what_qsub_would_garble_is_refused_by_name(request_, attribute):
    with pytest.raises(InvalidArgument, match=attribute):
        commands.qsub_argv(submission(**request_), OPTIONS)


@pytest.mark.parametrize("name", [None, "3d fit 1/8", "é", "all", "a.gw1-ff.5", "x" * 1000])
def test_any_name_brings_the_tag_back(name):
    legal = commands.job_name(submission(name, start_time=IN_2099))
    assert re.fullmatch(r"[A-Za-z][A-Za-z0-9_.-]{1,120}", legal)
    assert jobs.split_name(legal, "gw1")[1:] == ("gw1-ab12", IN_2099)


def test_jobs_are_named_by_runs_of_tasks_and_never_by_a_pattern():
    assert commands.job_words(["7", "9.3", "9.1", "9.2", "9.5", "all", "9.x"]) == ["7", "9.1-3", "9.5-5"]
