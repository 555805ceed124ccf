"""Slurm's output, as Slurm 22.05 and 25.11 printed it, and as sites and later releases change it."""

import pytest

from adapters.runner import Result
from adapters.slurm.commands import failure, job_words, parse_submitted
from adapters.slurm.jobs import parse_accounting, parse_queue
from adapters.slurm.nodes import expand_hosts
from schemas.errors import DeniedByDrms, DrmCommunication, InvalidArgument, TryLater

SECRET = "x9"


def row(state, reason="None", code=0, number=17, task="N/A", leader="N/A", nodes="n1", name="job"):
    fields = [number, task, leader, "alice", "bg1-2", state, reason, code, "batch", 2, nodes, 100, 110, 120, 0, name]
    return f"|{SECRET}".join(map(str, fields)) + f"/{SECRET}\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (row("PENDING", "Resources", nodes=""), ("QUEUED", "resources", None, None)),
        (row("PENDING", "ReqNodeNotAvail, UnavailableNodes:n2", nodes=""), ("QUEUED", "resources", None, None)),
        (row("PENDING", "QOSMaxJobsPerUserLimit", nodes=""), ("QUEUED", "policy", None, None)),
        (row("PENDING", "JobHeldUser", nodes=""), ("QUEUED_HELD", "user_hold", None, None)),
        (row("PENDING", "launch failed requeued held", nodes=""), ("QUEUED_HELD", "system_hold", None, None)),
        (row("RUNNING", "JobHeldUser"), ("RUNNING", None, None, None)),
        (row("STOPPED"), ("SUSPENDED", None, None, None)),
        (row("COMPLETED"), ("DONE", None, 0, None)),
        (row("FAILED", "NonZeroExitCode", 768), ("FAILED", "exit_status", 3, None)),
        (row("FAILED", "JobLaunchFailure", 9), ("FAILED", "signal", None, 9)),
        (row("FAILED", "JobLaunchFailure", 4021), ("FAILED", "launch_failed", None, None)),
        (row("COMPLETED", code="0:0"), ("DONE", None, 0, None)),
        (row("FAILED", "NonZeroExitCode", "137:0"), ("FAILED", "exit_status", 137, None)),
        (row("FAILED", "RaisedSignal", "0:9"), ("FAILED", "signal", None, 9)),
        (row("FAILED", "JobLaunchFailure", "0:53"), ("FAILED", "launch_failed", None, None)),
        (row("OUT_OF_MEMORY", "OutOfMemory", 253), ("FAILED", "memory_limit", None, None)),
        (row("TIMEOUT", "TimeLimit", 15), ("FAILED", "wallclock_limit", None, None)),
        (row("CANCELLED", nodes=""), ("FAILED", "terminated", None, None)),
        (row("A_NEW_WORD"), (None, None, None, None)),
    ],
)
def test_states(line, expected):
    (job,) = parse_queue(line, SECRET)
    assert (job.state, job.sub_state, job.exit_status, job.signal) == expected


def test_ids_survive_banners_and_names_that_imitate_rows():
    name = row("COMPLETED", number=99).replace(SECRET, "")
    output = "CLUSTER: west\n" + row("RUNNING", name=name) + row("RUNNING", number=18, task=4, nodes="n[1-2]")
    output += row("RUNNING", number=21, leader=20, nodes="n3") + row("RUNNING", number=20, leader=20)
    assert [(job.native_id, job.task, job.machines) for job in parse_queue(output, SECRET)] == [
        ("17", 1, (("n1", 2),)),
        ("18_4", 4, (("n1", None), ("n2", None))),
        ("20", 1, (("n1", 2), ("n3", 2))),
    ]


def test_a_listing_that_is_cut_short_is_no_listing():
    with pytest.raises(DrmCommunication):
        parse_queue(row("RUNNING")[:40], SECRET)


def test_accounting_skips_steps_ranges_and_live_jobs():
    states = {"5_1": "CANCELLED by 1001|0:15", "5_[2-9%1]": "PENDING|0:0", "6+0": "FAILED|3:0", "6+1": "COMPLETED|0:0"}
    output = "".join(f"{name}|alice|{state}|batch|1|n1|100|110|120\n" for name, state in states.items())
    found = [(job.native_id, job.sub_state, job.exit_status) for job in parse_accounting(output, (22, 5))]
    assert found == [("5_1", "terminated", None), ("6", "exit_status", None)]


def test_accounting_gives_the_exit_status_since_it_shows_all_of_it():
    (job,) = parse_accounting("8|alice|FAILED|200:0|batch|1|n1|100|110|120\n", (25, 11))
    assert (job.exit_status, job.annotation) == (200, None)


@pytest.mark.parametrize(
    ("second_row", "expected"),
    [
        ("COMPLETED|0:0|batch|1|n1|121|130|140", [("COMPLETED", 100, 1)]),
        ("RUNNING|0:0|batch|1|n1|121|130|Unknown", []),
        ("COMPLETED|0:0|batch|1|n1|90000|90010|90020", [("NODE_FAIL", 100, 0), ("COMPLETED", 90000, 0)]),
    ],
    ids=["rerun", "still running", "recycled id"],
)
def test_accounting_has_a_row_for_each_attempt(second_row, expected):
    jobs = parse_accounting(f"8|alice|NODE_FAIL|0:0|batch|1|n2|100|110|120\n8|alice|{second_row}\n", (22, 5))
    assert [(job.native_state, job.submitted_at, job.restarts) for job in jobs] == expected


@pytest.mark.parametrize(
    "output",
    ["501\n", "501;west\n", "Welcome to Cluster3\nticket for 12 h\n501\n", "Submitted batch job 501 on cluster a\n"],
)
def test_the_submitted_id(output):
    assert parse_submitted(output, 1) == ["501"]


@pytest.mark.parametrize("output", ["", "2027\n501\n", "Cluster3\n"])
def test_an_unclear_id_means_an_unknown_outcome(output):
    with pytest.raises(DrmCommunication):
        parse_submitted(output, 1)


@pytest.mark.parametrize(
    ("status", "words", "kind"),
    [
        (1, "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation", DrmCommunication),
        (1, "sbatch: error: Batch job submission failed: Unable to contact slurm controller", DrmCommunication),
        (-9, "", DrmCommunication),
        (127, "setpriv: failed to execute sbatch: No such file or directory", DrmCommunication),
        (1, "sbatch: error: QOSMaxSubmitJobPerUserLimit\nsbatch: error: Job violates accounting/QOS policy", TryLater),
        (1, "sbatch: error: User's group not permitted to use this partition", DeniedByDrms),
        (1, "sbatch: error: Batch job submission failed: Invalid feature specification", InvalidArgument),
    ],
)
def test_only_a_clear_refusal_is_one(status, words, kind):
    assert type(failure("sbatch", Result(status, b"", words.encode()))) is kind


def test_tasks_are_never_named_by_their_arrays_bare_id():
    assert job_words(["7_1", "8", "7_3"]) == ["8", "7_[1,3]"]


def test_host_lists():
    assert expand_hosts("n[08-10,7],r[1-2]c[1,3],gpu") == [
        "n08",
        "n09",
        "n10",
        "n7",
        "r1c1",
        "r1c3",
        "r2c1",
        "r2c3",
        "gpu",
    ]
