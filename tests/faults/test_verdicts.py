"""Races between a scheduler's word and a job's record that are too narrow to stage."""

import pytest

from adapters.contract import Observation
from adapters.launch.records import Claim, Exit, Record
from app.engine import verdicts
from app.store.rows import JobRow
from schemas.states import JobState, SubState


def job(**columns):
    return JobRow(**dict.fromkeys(JobRow._fields) | {"state": JobState.RUNNING, "submission_time": 1} | columns)


def seen(state, sub_state=None, **facts):
    return Observation("7", "alice", "tag", 1, state, state, sub_state, **facts)


def record(status, stopped=False):
    return Record(claim=Claim("tag", 1, "7"), exit=Exit(status, None, stopped, None, 0, 10, 20))


TERMINATING = job(stop_cause=SubState.TERMINATED)
CANCELLED = seen(JobState.FAILED, SubState.TERMINATED)


@pytest.mark.parametrize(
    ("row", "observation", "found", "expected"),
    [
        (TERMINATING, None, record(143), ("FAILED", "terminated")),
        (job(), CANCELLED, record(137), ("FAILED", "terminated")),
        (job(), None, record(143), ("FAILED", "exit_status")),
        (TERMINATING, CANCELLED, record(3), ("FAILED", "exit_status")),
        (TERMINATING, seen(JobState.DONE), Record(), ("DONE", None)),
        (job(rerunnable=True), seen(JobState.DONE, started_at=200), record(143, stopped=True), ("DONE", None)),
    ],
    ids=["terminated", "cancelled", "own 143", "ended first", "ended first, record late", "record of an old attempt"],
)
def test_outcome(row, observation, found, expected):
    found = verdicts.of_last_attempt(row, observation, found)
    assert verdicts.outcome_of(row, observation, found, patient=True)[:2] == expected


def test_a_job_cancelled_while_requeued_is_not_charged_for_its_attempt_again():
    row, found = job(state=JobState.REQUEUED, dispatch_time=10, wallclock_time=10, confirmed_at=25), record(143, True)
    changes = verdicts.conclusion(row, CANCELLED, found, verdicts.outcome_of(row, CANCELLED, found, True), now=30)
    assert row._replace(**changes).wallclock_time == 10
