"""batchgate beside slurmrestd and sbatch, each round on fresh clusters of the lab. Run it as root."""

import json
import re
import socket
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import psutil

from benchmarks.load import Server, gateway_server
from benchmarks.report import ROUNDS, Report
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import open_folder, private_lab

REST = "/slurm/v0.0.38"
report = Report()


class Bench(NamedTuple):
    lab: Any
    gateway: Any
    api: Any
    ours: Server
    peer: Server

    def controller_calls(self, kind: str = r"REQUEST_(?!STATS|PING)\w+") -> int:
        counts = re.findall(rf"^\s*{kind} +\( *\d+\) count:(\d+)", self.lab.run("sdiag"), re.MULTILINE)
        return sum(map(int, counts))

    def queued(self) -> int:
        return len(self.lab.run("squeue", "-hr", "-o", "%i").split())

    def peer_submit(self, script: str, hold: bool = True, output: str = "/dev/null") -> bytes:
        job = {"current_working_directory": "/tmp", "environment": {"PATH": "/usr/bin"}, "standard_output": output}
        return self.peer.request(f"{REST}/job/submit", {"script": f"#!/bin/sh\n{script}", "job": job | {"hold": hold}})


@contextmanager
def fresh_bench() -> Iterator[Bench]:
    with private_lab("slurm") as lab, open_folder() as hints:
        token = lab.run("scontrol", "token", "username=alice").strip().partition("=")[2]
        port = int(re.findall(r"SlurmctldPort=(\d+)", (lab.folder / "slurm.conf").read_text())[0]) + 3
        peer = Server(port, {"X-SLURM-USER-NAME": "alice", "X-SLURM-USER-TOKEN": token})
        with running_gateway({"cluster": drms_table("slurm", lab, hint_dir=str(hints))}) as gateway:
            api = gateway.client()
            api.wait(api.submit_array(jobTemplates=[{"script": "true"}] * 2))
            peer.send([peer.request(f"{REST}/ping")] * 16, 16)
            yield Bench(lab, gateway, api, gateway_server(gateway), peer)
            del api.session  # The cluster goes with its jobs, so they need not be terminated.


def held_job(number: int) -> dict[str, Any]:
    return {"remoteCommand": "echo", "args": [f"job {number}"], "submitAsHold": True}


def fill_ours(bench: Bench, count: int) -> None:
    before = bench.queued()
    request = bench.ours.request(f"{bench.api.session}/arrays", {"jobTemplates": list(map(held_job, range(count)))})
    report.add(f"{count:,} distinct held jobs, until Slurm has them", "s", "batchgate", bench.ours.send([request])[0])
    assert bench.queued() == before + count


def fill_peer(bench: Bench, count: int) -> list[int]:
    took, bodies = bench.peer.send([bench.peer_submit(f"echo job {number}") for number in range(count)], 16)
    report.add(f"{count:,} distinct held jobs, until Slurm has them", "s", "slurmrestd", took)
    return [json.loads(body)["job_id"] for body in bodies]


def submits() -> None:
    count = 1000
    with fresh_bench() as bench:
        fill_ours(bench, count)
        fill_peer(bench, count)

        work = "Separate submits, each confirmed, 16 connections"
        requests = [bench.ours.request(f"{bench.api.session}/jobs", held_job(number)) for number in range(count)]
        report.add(work, "jobs/s", "batchgate", count / bench.ours.send(requests, 16)[0])
        script = bench.gateway.folder / "job.sh"
        script.write_text('#!/bin/sh\necho job "$1"\n')
        numbers, began = "\n".join(map(str, range(count))), time.perf_counter()
        bench.lab.run("xargs", "-P16", "-n1", "sbatch", "-H", "-o/dev/null", str(script), user="alice", input=numbers)
        report.add(work, "jobs/s", "sbatch", count / (time.perf_counter() - began))

        bench.api.post(f"{bench.api.drms}/sessions", json={"sessionName": "packed", "packJobs": True})
        path = f"{bench.api.drms}/sessions/packed/jobs"
        for who, server, requests in (
            ("batchgate", bench.ours, [bench.ours.request(path, held_job(number)) for number in range(count)]),
            ("slurmrestd", bench.peer, [bench.peer_submit(f"echo job {number}") for number in range(count)]),
        ):
            calls = bench.controller_calls()
            report.add("The same with packJobs", "jobs/s", who, count / server.send(requests, 16)[0])
            report.add("  controller calls for them", "calls", who, bench.controller_calls() - calls)


def read_statuses(bench: Bench, who: str, server: Server, paths: list[str]) -> None:
    calls = bench.controller_calls()
    rate, p99, reads = server.read_at_random(paths)
    report.add("Status of random jobs among 10,000, 32 connections", "reads/s", who, rate)
    report.add("  99th percentile", "ms", who, p99)
    report.add("  controller calls for each 1,000", "calls", who, 1000 * (bench.controller_calls() - calls) / reads)


def reads() -> None:
    with fresh_bench() as bench:
        fill_ours(bench, 10_000)
        paths = [f"/v1/jobs/{job['jobId']}" for job in bench.api.jobs(jobState="QUEUED_HELD")]
        time.sleep(3)
        read_statuses(bench, "batchgate", bench.ours, paths)
        took, query = 0.0, "limit=1000&jobState=QUEUED_HELD"
        for _ in range(10):
            seconds, (page,) = bench.ours.send([bench.ours.request(f"{bench.api.session}/jobs?{query}")])
            took, query = took + seconds, f"limit=1000&jobState=QUEUED_HELD&cursor={json.loads(page).get('next')}"
        report.add("List all 10,000", "s", "batchgate", took)
    with fresh_bench() as bench:
        bench.gateway.stop()
        read_statuses(bench, "slurmrestd", bench.peer, [f"{REST}/job/{job}" for job in fill_peer(bench, 10_000)])
        report.add("List all 10,000", "s", "slurmrestd", bench.peer.send([bench.peer.request(f"{REST}/jobs")])[0])


def idle() -> None:
    seconds = 30
    with fresh_bench() as bench, ExitStack() as stack:
        waiting = [
            held_job(number) | {"submitAsHold": False, "startTime": "2099-01-01T00:00:00Z"} for number in range(10_000)
        ]
        jobs = bench.api.members(bench.api.submit_array(jobTemplates=waiting))
        process = psutil.Process(bench.gateway.process.pid)

        def park(some: list[Any]) -> None:
            for job in some:
                client = stack.enter_context(socket.create_connection(("127.0.0.1", bench.gateway.port)))
                client.sendall(bench.ours.request(f"/v1/jobs/{job['jobId']}/wait?timeout=300"))

        time.sleep(35)  # Until polling has slowed down.
        report.add("Memory with 10,000 live jobs", "MB", "batchgate", process.memory_info().rss / 1e6)
        park(jobs[:1000])
        time.sleep(2)
        listings, cpu = bench.controller_calls(r"REQUEST_JOB_\w*INFO\w*"), sum(process.cpu_times()[:4])
        time.sleep(seconds)
        work = "1,000 clients waiting on 10,000 queued jobs"
        report.add(
            work, "% of a core, commands included", "batchgate", 100 * (sum(process.cpu_times()[:4]) - cpu) / seconds
        )
        listings = bench.controller_calls(r"REQUEST_JOB_\w*INFO\w*") - listings
        report.add(work, "listings in 10 s", "batchgate", 10 * listings / seconds)
        park(jobs[1000:5000])
        time.sleep(3)
        report.add("  and with 5,000 parked clients", "MB", "batchgate", process.memory_info().rss / 1e6)


def endings() -> None:
    work = "From a job's last instruction until its client knows"
    with fresh_bench() as bench, httpx.Client(headers=bench.peer.headers, trust_env=False) as peer:
        ours, theirs = [], []
        for number in range(11):
            script = f"sleep {0.3 + number / 11:.2f}; date +%s.%N"
            job = bench.api.run(script)
            ours.append(time.time() - float((Path(job["workingDirectory"]) / "stdout").read_text()))

            output = bench.gateway.folder / f"peer-{number}"
            job_id = json.loads(bench.peer.send([bench.peer_submit(script, False, str(output))])[1][0])["job_id"]
            time.sleep(number * 4 % 11 / 11)  # Jobs start on the scheduler's tick, which the polls must not follow.
            while "COMPLETED" not in peer.get(f"http://127.0.0.1:{bench.peer.port}{REST}/job/{job_id}").text:
                time.sleep(1)
            theirs.append(time.time() - float(output.read_text()))
        report.add(work, "ms", "batchgate", 1000 * statistics.median(ours))
        report.add(work, "ms", "slurmrestd each second", 1000 * statistics.median(theirs))


if __name__ == "__main__":
    for part in (reads, submits, endings, idle):
        for _ in range(ROUNDS if part.__name__ in sys.argv or len(sys.argv) == 1 else 0):
            part()
    report.print()
