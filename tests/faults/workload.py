"""The harness's clients. They retry whatever fails, on any replica, and keep every answer."""

import random
import time
from contextlib import suppress
from dataclasses import dataclass, field

import httpx

from tests.faults.rig import HIDE_RECORD
from tests.faults.world import uptime
from tests.support.client import Client, path_of
from tests.support.gateway import main_user
from tests.support.servers import listening

_GIVE_UP_AFTER = 300
_KINDS = {"plain": 10, "killed": 1, "late": 2, "held": 2, "terminated": 3, "rerunnable": 3}
_WITNESS = """witness() {{ read -r now _ </proc/uptime; echo "{name} $BATCHGATE_JOB_ID $1 $now" >>{path}; }}
witness start
"""


@dataclass
class Order:
    """One request for a job or an array, and what its client was told."""

    name: str
    drms: str
    kind: str
    size: int
    status: int
    sleep: float
    delay: float
    max_parallel: int | None
    hold_at_once: bool
    answers: set[str] = field(default_factory=set)
    """The path that each answer named."""
    holds: dict[str, tuple[float, float]] = field(default_factory=dict)
    """From when to when each job was known to be held."""

    def request(self, witness):
        script = _WITNESS.format(name=self.name, path=witness) + HIDE_RECORD * (self.kind == "late")
        script += f"sleep {self.sleep:.2f}\n" * bool(self.sleep) + "witness end\n"
        script += "kill -s KILL $$" if self.kind == "killed" else f"exit {self.status}"
        template = {"script": script, "jobName": self.name, "rerunnable": self.kind == "rerunnable"}
        template["submitAsHold"] = self.kind == "held" and self.hold_at_once
        if self.size == 1:
            return "jobs", template
        limit = {"maxParallel": self.max_parallel} if self.max_parallel else {}
        return "arrays", {"jobTemplate": template, "beginIndex": 1, "endIndex": self.size, **limit}


def plan_orders(seed, jobs):
    rng, orders = random.Random(seed), []
    while jobs:
        (kind,) = rng.choices(list(_KINDS), list(_KINDS.values()))
        size = min(rng.randint(2, 24) if rng.random() < 0.25 else 1, jobs)
        sleep = rng.uniform(1, 3) if kind in ("terminated", "rerunnable") else rng.choice([0, 0, rng.random()])
        status, delay, limit = rng.choice([0, 0, 3, 125, 137]), rng.uniform(0, 2), rng.choice([None, None, 6])
        name, drms = f"order{len(orders)}", rng.choice(["local", "slurm"])
        orders.append(Order(name, drms, kind, size, status, sleep, delay, limit, rng.random() < 0.5))
        jobs -= size
    return orders


class Clients:
    def __init__(self, world):
        self._world = world
        token = world.gateways[0].token(ttl=86_400)
        self._clients = [Client(gateway.url, token, main_user(), "") for gateway in world.gateways]
        for client in self._clients:
            client.timeout = 3  # A listener moves on when its replica is silent.
        self.complaints = []
        self.closed = False

    def close(self):
        self.closed = True

    def ask(self, method, path, statuses=(200,), **options):
        until = time.monotonic() + _GIVE_UP_AFTER
        while time.monotonic() < until and not self.closed:
            with suppress(httpx.TransportError):
                response = random.choice(self._clients).request(method, path, **{"timeout": 15} | options)
                if response.status_code in statuses:
                    return response
                if response.status_code not in (429, 503):
                    self.complaints.append(f"{method} {path} gave {response.status_code}: {response.text}")
                    assert response.status_code >= 500, self.complaints[-1]
            time.sleep(0.3)
        raise TimeoutError(f"{method} {path} got no answer")

    def jobs(self, path, **params):
        found = []
        while True:
            page = self.ask("GET", path, params={"limit": 1000} | params).json()
            found += page["items"]
            if "next" not in page:
                return found
            params["cursor"] = page["next"]

    def all_jobs(self, **params):
        names = self._world.gateways[0].settings["drms"]
        return [job for name in names for job in self.jobs(f"/v1/drms/{name}/sessions/default/jobs", **params)]

    def place(self, order):
        time.sleep(order.delay)
        kind, request = order.request(self._world.witness)
        url, key = f"/v1/drms/{order.drms}/sessions/default/{kind}", {"Idempotency-Key": order.name}

        def submit():
            order.answers.add(path := path_of(self.ask("POST", url, (201, 202), json=request, headers=key).json()))
            return path

        path = submit()
        if order.kind == "terminated":
            time.sleep(order.delay)
            self.ask("POST", f"{path}/terminate", (200, 202, 409))
        elif order.kind == "held":
            self._hold_for_a_while(order, path)
        if order.delay < 0.5:
            submit()

    def _hold_for_a_while(self, order, path):
        self.ask("POST", f"{path}/hold", (200, 202, 409))
        members = self.jobs(f"{path}/jobs") if order.size > 1 else [self.ask("GET", path).json()]
        since = uptime()
        time.sleep(order.delay)
        order.holds = {job["jobId"]: (since, uptime()) for job in members if job["jobState"] == "QUEUED_HELD"}
        self.ask("POST", f"{path}/release", (200, 202, 409))

    def release_all(self):
        """A hold that was still on its way, or that a crash of Slurm brought back, outlasts its release."""
        for job in self.all_jobs(jobState=["QUEUED_HELD", "REQUEUED_HELD"]):
            self.ask("POST", f"{path_of(job)}/release", (200, 202, 409))

    def listen(self, heard):
        """Follow the stream from its start, and go on wherever a replica answers."""
        while not self.closed:
            after = heard[-1]["id"] if heard else 0
            with suppress(httpx.HTTPError, AssertionError), listening(random.choice(self._clients), after) as events:
                for event in events:
                    heard.append(event)
            time.sleep(0.2)

    def history(self, job):
        return [change["jobState"] for change in self.ask("GET", f"{path_of(job)}/history").json()["items"]]
