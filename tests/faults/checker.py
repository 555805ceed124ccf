"""Compares what the jobs witnessed with what the gateway answered and streamed."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from tests.support.client import ENDED, outcome, path_of

# Slurm saves its state every few seconds, so a crash reaches back that far.
_CRASH_REACH = 8


@dataclass
class Evidence:
    orders: list
    jobs: list
    witness: str
    histories: dict
    streams: list
    crashes: list
    """From when to when slurmctld was dead, on the witnesses' clock."""
    victims: set
    """Native ids that Slurm itself cancelled or found missing, as it does with ids that a crash gave out twice."""


@dataclass
class Findings:
    violations: dict = field(default_factory=lambda: defaultdict(list))
    casualties: Counter = field(default_factory=Counter)
    """How the jobs ended that Slurm itself killed in the wake of a crash."""


def check(evidence):
    findings = Findings()
    seen = defaultdict(lambda: defaultdict(list))
    for line in evidence.witness.splitlines():
        _, job_id, what, when = line.split()
        seen[job_id][what].append(float(when))
    by_name = defaultdict(list)
    for job in evidence.jobs:
        by_name[job["jobName"]].append(job)

    for stranger in seen.keys() - {job["jobId"] for job in evidence.jobs}:
        findings.violations["missing"].append(f"{stranger} ran, but the gateway does not know it")
    for order in evidence.orders:
        jobs = by_name[order.name]
        paths = {path_of({"jobArrayId": job["jobArrayId"]} if order.size > 1 else job) for job in jobs}
        if len(jobs) > order.size or len(order.answers) > 1:
            findings.violations["doubled"].append(f"{order} made {len(jobs)} jobs")
        elif len(jobs) < order.size or paths != order.answers:
            findings.violations["missing"].append(f"{order} has {len(jobs)} jobs")
        for job in jobs:
            if kind := _judge(order, job, seen[job["jobId"]], evidence, findings.casualties):
                story = f"{order.kind}, to exit with {order.status}, witnessed {dict(seen[job['jobId']])}"
                findings.violations[kind].append(f"{story}, went {evidence.histories[job['jobId']]}: {job}")
    for stream in evidence.streams:
        for fault in _stream_faults(stream, evidence):
            findings.violations["stream"].append(fault)
    return findings


def _judge(order, job, seen, evidence, casualties):
    """The kind of violation, if there is one."""
    starts, told = seen["start"], outcome(job)
    crashes = evidence.crashes if order.drms == "slurm" else []

    def near_a_crash(at):
        return any(began - _CRASH_REACH <= at <= ended + _CRASH_REACH for began, ended in crashes)

    if len(starts) > 1 and order.kind != "rerunnable":
        return "doubled"
    if job["jobState"] not in ENDED:
        return "stuck"
    since, until = order.holds.get(job["jobId"], (0, 0))
    if any(since < at < until and not near_a_crash(at) for at in starts):
        return "ran while held"
    if seen["end"] and told == _planned(order):
        return None
    if order.kind == "terminated" and told[:2] == ("FAILED", "terminated"):
        return None
    native_id = job.get("nativeId", "")
    given_up = order.drms == "slurm" and {native_id, native_id.partition("_")[0]} & evidence.victims
    cut_short = told[0] == "UNDETERMINED" or told[1] in ("signal", "terminated", "node_failure")
    if cut_short and (given_up or (starts and near_a_crash(starts[-1]))):
        casualties[told[0], job.get("annotation")] += 1
        return None
    return "wrong outcome" if starts else "never ran"


def _planned(order):
    if order.kind == "killed":
        return "FAILED", "signal", None, "SIGKILL"
    return ("FAILED", "exit_status", order.status, None) if order.status else ("DONE", None, 0, None)


def _stream_faults(stream, evidence):
    ids = [event["id"] for event in stream]
    yield from (f"event {after} came after {before}" for before, after in pairwise(ids) if after <= before)
    if differing := set(ids) ^ {event["id"] for event in evidence.streams[0]}:
        yield f"only one of two listeners got the events {sorted(differing)[:20]}"
    states = defaultdict(list)
    for event in stream:
        if event["event"] == "NEW_STATE":
            states[event["jobId"]].append(event["jobState"])
    for job in evidence.jobs:
        history = evidence.histories[job["jobId"]]
        if states[job["jobId"]] != history or history[-1] != job["jobState"]:
            yield f"{job['jobId']} went {history}, is {job['jobState']}, and the stream said {states[job['jobId']]}"
