"""How long a takeover and a shutdown take. Needs `sudo lab/postgresql up`."""

import signal
import socket
import time
from contextlib import ExitStack

from benchmarks.report import ROUNDS, Report
from tests.support.client import eventually, path_of
from tests.support.gateway import running_gateway

_PARKED = 900


def takeover(how):
    """From the signal to the leader until a job, submitted to the other replica just after it, has started."""
    with running_gateway(database="postgresql") as leader, ExitStack() as stack:
        leader.client().run("true")
        follower = leader.replica()
        stack.callback(follower.close)
        api = follower.start().client()
        api.run("true")
        began = time.monotonic()
        leader.process.send_signal(how)
        stack.callback(leader.process.send_signal, signal.SIGCONT)
        url = f"{api.session}/jobs"
        job = api.post(url, json={"script": "true"}, headers={"Prefer": "respond-async"}).json()
        eventually(lambda: "leads" in follower.log.read_text() and api.read(job))
        api.wait(job, "started")
        return time.monotonic() - began


def shutdown():
    with running_gateway() as gateway, ExitStack() as stack:
        api = gateway.client()
        job = api.submit("true", submitAsHold=True)
        for path in [f"{path_of(job)}/wait?timeout=300", "/v1/events"] * (_PARKED // 2):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", gateway.port)))
            connection.sendall(f"GET {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {api.token}\r\n\r\n".encode())
        api.run("true")
        return gateway.stop()


if __name__ == "__main__":
    report = Report()
    for _ in range(ROUNDS):
        for how in (signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP):
            report.add(f"Takeover after {how.name}", "s", "batchgate", takeover(how))
        report.add(f"Shutdown with {_PARKED} parked clients", "s", "batchgate", shutdown())
    report.print()
