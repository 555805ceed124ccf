"""Every route, on a small and a large session, and then a mix of reads, submits and one huge array.

TEST_DATABASE=postgresql runs it on PostgreSQL.
"""

import re
import statistics
import sys
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from app.auth.local import issue_sign_in_code, signing_key
from benchmarks.report import ROUNDS, Report
from schemas.identity import Scope
from tests.api.test_jsdl import XML, jsdl, posix, sweep
from tests.support.client import body, path_of
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import private_lab

HELD = {"script": "true", "submitAsHold": True}
report = Report()


def timed(name: str, who: str, call: Callable[[], Any]) -> Any:
    began = time.perf_counter()
    response = call()
    report.add(name, "ms", who, 1000 * (time.perf_counter() - began))
    response.raise_for_status()
    return response


def every_route(gateway: Any, members: int) -> None:
    api, who = gateway.client("local", scopes=list(Scope)), f"{members:,} members"
    drms, session, ended = api.drms, api.session, path_of(api.run("seq 10000"))
    request = {"jobTemplate": HELD | {"startTime": "2099-01-01T00:00:00Z"}, "beginIndex": 1, "endIndex": members}
    array = path_of(timed("POST S/arrays", who, lambda: api.post(f"{session}/arrays", json=request)).json())
    job = path_of(timed("POST S/jobs", who, lambda: api.post(f"{session}/jobs", json=request["jobTemplate"])).json())
    names = {drms: "D", session: "S", ended: "J", job: "J", array: "A"}
    ids = {"activityIdentifiers": [job.rpartition("/")[2]] * min(members, 1000)}

    def call(method: str, base: str, tail: str = "", **content: Any) -> Any:
        name = f"{method} {names.get(base, base)}{tail}"
        return timed(name, who, lambda: api.request(method, base + tail, **content))

    def create(tail: str, **document: Any) -> str:
        location: str = call("POST", session, tail, json=document).headers["location"]
        names[location] = f"S{tail}/ID"
        return location

    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    lease, reservation = create("/leases"), create("/reservations", startTime=tomorrow, duration=60)
    for holder in (session, ended, array):
        call("PUT", holder, "/files/a", content=b"x" * 100_000)
    time.sleep(3)
    for base, tails in {
        "": "/healthz /readyz /metrics /v1/me /v1/drms",
        drms: " /sessions /machines /queues /jobs /reservations /bes/attributes",
        session: " /jobs /jobs?limit=1000 /jobs?jobState=DONE /arrays /webhooks /reservations /files /files/a",
        ended: " /template /jsdl /history /wait /stdout /stderr /files /files/a /files?archive=zip",
        array: " /jobs /wait?timeout=0 /files /files/a",
        reservation: " /template",
    }.items():
        for tail in tails.split(" "):
            call("GET", base, tail)
    call("POST", drms, "/sessions")
    call("POST", drms, "/translate", json=request)
    call("POST", drms, "/bes/activities", content=jsdl(posix("true")), headers=XML)
    call("POST", drms, "/bes/activities/statuses", json=ids)
    call("POST", drms, "/bes/activities/documents", json=ids)
    call("PUT", drms, "/bes/accepting", json={"accepting": True})
    call("POST", "/v1/tickets", json={"path": "/v1/events"})
    call("POST", "/v1/sign-in", json={"code": issue_sign_in_code(signing_key(gateway.home), api.user, [], 60)})
    call("PUT", lease)
    webhook = create("/webhooks", url=f"{gateway.url}/healthz", jobStates=["UNDETERMINED"])
    call("GET", webhook)
    for resource in (lease, reservation, webhook):
        call("DELETE", resource)
    for holder in (session, ended, array):
        call("DELETE", holder, "/files/a")
    timed("GET /v1/events", who, lambda: api.send(api.build_request("GET", "/v1/events"), stream=True)).close()
    names[running := path_of(api.wait(api.submit("sleep 600"), "started"))] = "J"
    for action in ("suspend", "resume"):
        call("POST", running, f"/{action}")
        call("POST", array, f"/{action}")
    call("POST", drms, "/bes/activities/terminate", json={"activityIdentifiers": [running.rpartition("/")[2]]})
    call("POST", session, "/wait", json={"timeout": 0})
    for base in (job, array):
        for action in ("release", "hold", "terminate", "retry"):
            call("POST", base, f"/{action}")
    api.act({"jobArrayId": array.rpartition("/")[2]}, "terminate")
    api.get(f"{array}/wait")
    call("DELETE", ended)
    call("DELETE", array)
    call("DELETE", session, "?force=true")
    called = set(re.findall(r'operation="(\w+)"', api.get("/metrics").text))
    assert not (untimed := set(re.findall(r'"operationId":"(\w+)"', api.get("/openapi.json").text)) - called), untimed


def under_a_huge_array() -> None:
    with private_lab("slurm") as lab, running_gateway({"cluster": drms_table("slurm", lab)}) as gateway:
        alice, reader, bob = gateway.client(), gateway.client(user="bob"), gateway.client(user="bob")
        job, over = path_of(reader.submit(**HELD)), threading.Event()
        waits: dict[str, list[float]] = {"status": [], "submit": []}

        def keep_asking(kind: str, ask: Callable[[], Any], pause: float) -> None:
            while not over.wait(pause):
                began = time.perf_counter()
                ask()
                waits[kind].append(1000 * (time.perf_counter() - began))

        others = [
            threading.Thread(target=keep_asking, args=("status", lambda: body(reader.get(job)), 0.005)),
            threading.Thread(target=keep_asking, args=("submit", lambda: bob.submit(**HELD), 0.1)),
        ]
        for other in others:
            other.start()
        document = jsdl(posix("echo", "x"), sweep=sweep("//p:Argument", 100_000))
        path = f"{alice.session}/arrays?submitAsHold=true"
        timed(
            "A JSDL sweep of 100,000 jobs is accepted",
            "batchgate",
            lambda: alice.post(path, content=document, headers=XML),
        )
        time.sleep(8)  # While it is fed to Slurm, and the queue is first listed.
        over.set()
        for other, (kind, taken) in zip(others, waits.items(), strict=True):
            other.join()
            report.add(f"  another user's {kind} meanwhile, median", "ms", "batchgate", statistics.median(taken))
            report.add(f"  another user's {kind} meanwhile, worst", "ms", "batchgate", max(taken))
        status = Path(f"/proc/{gateway.process.pid}/status").read_text()
        report.add("  peak memory", "MB", "batchgate", int(status.partition("VmHWM:")[2].split()[0]) / 1000)
        del alice.session, reader.session, bob.session


if __name__ == "__main__":
    for _ in range(ROUNDS if "mixed" not in sys.argv else 0):
        with running_gateway(outbound={"allow": ["127.0.0.1/32"]}) as running:
            every_route(running, 10)
            every_route(running, 20_000)
    for _ in range(ROUNDS if "each" not in sys.argv else 0):
        under_a_huge_array()
    report.print()
