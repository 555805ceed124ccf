"""Random walks through sessions, leases and job control, compared at each step with a model of them."""

import secrets
from dataclasses import dataclass, field

import hypothesis
from hypothesis import strategies
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.support.client import body, eventually, problem
from tests.support.gateway import drms_table, running_gateway

# DRMAA's table, written out so that the test does not lean on the gateway's own.
MOVES = {
    ("QUEUED", "hold"): "QUEUED_HELD",
    ("QUEUED_HELD", "release"): "QUEUED",
    ("RUNNING", "suspend"): "SUSPENDED",
    ("SUSPENDED", "resume"): "RUNNING",
    **{(state, "terminate"): "FAILED" for state in ("QUEUED", "QUEUED_HELD", "RUNNING", "SUSPENDED")},
}
ACTIONS = sorted({action for _, action in MOVES})
TEMPLATES = {
    "RUNNING": {"script": "sleep 600"},
    "QUEUED": {"script": "true", "startTime": "2999-01-01T00:00:00Z"},
    "QUEUED_HELD": {"script": "true", "startTime": "2999-01-01T00:00:00Z", "submitAsHold": True},
    "DONE": {"script": "true"},
}
names = strategies.sampled_from("ab")
picks = strategies.integers(0, 11)


@dataclass
class Job:
    session: str | None
    state: str


@dataclass
class Model:
    sessions: dict[str, set[str]] = field(default_factory=dict)
    """With their leases."""
    leases: list[tuple[str, str]] = field(default_factory=list)
    """All that were ever taken."""
    jobs: dict[str, Job] = field(default_factory=dict)


class Machine(RuleBasedStateMachine):
    def __init__(self, api):
        super().__init__()
        self.api, self.model, self.prefix = api, Model(), secrets.token_hex(4)

    def path(self, name):
        return f"{self.api.drms}/sessions/{self.prefix}{name}"

    def pick_job(self, pick):
        job_id = list(self.model.jobs)[pick % len(self.model.jobs)]
        return job_id, self.model.jobs[job_id]

    @initialize(state=strategies.sampled_from(sorted(TEMPLATES)))
    def begin(self, state):
        self.create("a")
        self.submit("a", state)

    @rule(name=names)
    def create(self, name):
        answer = self.api.post(f"{self.api.drms}/sessions", json={"sessionName": self.prefix + name})
        body(answer, 409 if name in self.model.sessions else 201)
        self.model.sessions.setdefault(name, set())

    @rule(name=names, force=strategies.booleans())
    def destroy(self, name, force):
        answer = self.api.delete(self.path(name), params={"force": force})
        if name not in self.model.sessions:
            problem(answer, 404, "InvalidSession")
        elif self.model.sessions[name] and not force:
            assert "portal" in problem(answer, 409, "InvalidState")
        else:
            body(answer, 204)
            del self.model.sessions[name]
            for job in self.model.jobs.values():
                job.session = None if job.session == name else job.session

    @rule(name=names)
    def open(self, name):
        answer = self.api.post(f"{self.path(name)}/leases", json={"holder": "portal", "ttl": 3600})
        lease = body(answer, 201 if name in self.model.sessions else 404)
        if answer.is_success:
            self.model.sessions[name].add(lease["leaseId"])
            self.model.leases.append((name, lease["leaseId"]))

    @precondition(lambda self: self.model.leases)
    @rule(pick=picks, how=strategies.sampled_from(["renew", "renew", "close", "close", "lapse"]))
    def use_lease(self, pick, how):
        name, lease = self.model.leases[pick % len(self.model.leases)]
        path, live = f"{self.path(name)}/leases/{lease}", self.model.sessions.get(name, set())
        if how == "close":
            body(self.api.delete(path), 204 if lease in live else 404)
        else:
            body(self.api.put(path, json={"ttl": 1} if how == "lapse" else {}), 200 if lease in live else 404)
        if how == "lapse":
            eventually(lambda: lease not in self.api.get(self.path(name)).text)
        if how != "renew":
            live.discard(lease)

    @rule(name=names, state=strategies.sampled_from(sorted(TEMPLATES)))
    def submit(self, name, state):
        request = {"json": TEMPLATES[state], "headers": {"Idempotency-Key": secrets.token_hex(8)}}
        answer = self.api.post(f"{self.path(name)}/jobs", **request)
        if name not in self.model.sessions:
            problem(answer, 404, "InvalidSession")
            return
        job_id = self.api.reaches(body(answer, 201, 202), state)["jobId"]
        assert body(self.api.post(f"{self.path(name)}/jobs", **request), 201, 202)["jobId"] == job_id
        self.model.jobs[job_id] = Job(name, state)

    @precondition(lambda self: self.model.jobs)
    @rule(pick=picks, actions=strategies.lists(strategies.sampled_from(ACTIONS), min_size=1, max_size=5))
    def control(self, pick, actions):
        job_id, job = self.pick_job(pick)
        for action in actions:
            answer = self.api.post(f"/v1/jobs/{job_id}/{action}")
            if (job.state, action) not in MOVES:
                assert job.state in problem(answer, 409, "InvalidState")
                continue
            job.state = MOVES[job.state, action]
            if answer.status_code == 202:
                self.api.reaches(answer.json(), job.state)
            else:
                assert body(answer)["jobState"] == job.state

    @precondition(lambda self: self.model.jobs)
    @rule(pick=picks)
    def reap(self, pick):
        job_id, job = self.pick_job(pick)
        answer = self.api.delete(f"/v1/jobs/{job_id}")
        body(answer, 204 if job.state in ("DONE", "FAILED") else 409)
        if answer.is_success:
            del self.model.jobs[job_id]
            problem(self.api.get(f"/v1/jobs/{job_id}"), 404)

    @invariant()
    def gateway_agrees(self):
        for name, leases in self.model.sessions.items():
            assert {lease["leaseId"] for lease in body(self.api.get(self.path(name)))["leases"]} == leases
            listed = [job["jobId"] for job in self.api.everything(f"{self.path(name)}/jobs")]
            assert listed == [job_id for job_id, job in self.model.jobs.items() if job.session == name]
        for job_id, job in self.model.jobs.items():
            told = self.api.read({"jobId": job_id})
            assert (told["jobState"], told.get("sessionName")) == (job.state, job.session and self.prefix + job.session)

    def teardown(self):
        for job_id in self.model.jobs:
            self.api.post(f"/v1/jobs/{job_id}/terminate")


def test_the_gateway_behaves_like_the_model():
    settings = hypothesis.settings(
        max_examples=20, stateful_step_count=25, suppress_health_check=list(hypothesis.HealthCheck)
    )
    with running_gateway({"local": drms_table("local", slots=64)}) as gateway:
        api = gateway.client()
        run_state_machine_as_test(lambda: Machine(api), settings=settings)
