"""How long each client command takes, from its start to its exit, beside a session of 100,000 jobs.

python -m benchmarks.cli [JOBS]

The commands run with no settings, which is the slower way, since each signs its own token.
"""

import os
import resource
import statistics
import sys
import time
from collections import defaultdict

from app.cli.main import SECTIONS
from tests.cli.terminal import Terminal
from tests.support.gateway import running_gateway
from tests.support.labs import OWN_ACCOUNT

ROUNDS = int(os.environ.get("ROUNDS", 5))


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def one_round(timed, api):
    timed("--help")
    timed("completion bash")
    for listing in ("whoami", "drms", "machines", "queues", "sessions", "arrays", "reservations"):
        timed(listing)
    for listing in ("jobs", "jobs --session default", "jobs --state failed", "jobs --name none", "jobs --json"):
        timed(listing)
    timed("sessions create bench")
    timed("sessions destroy bench")
    timed("reservations cancel", timed("reservations create --duration 1h"))
    timed("upload data")
    timed("files")
    timed("download data --force")
    timed("rm data")
    timed("run -- true")
    timed("submit --dry-run job.yaml")
    job = timed("submit --begin +1h job.yaml")
    timed("hold", job)
    timed("release", job)
    api.act({"jobId": job}, "terminate")
    job = timed("submit -- sleep 600")
    timed("wait --started", job)
    for command in ("show", "logs", "suspend", "resume", "terminate"):
        timed(command, job)
    api.wait({"jobId": job})
    again = {"jobId": timed("retry", job)}
    api.act(again, "terminate")
    api.wait(again)
    timed("reap", job)


def main(count):
    times, cpu = defaultdict(list), defaultdict(list)
    with running_gateway() as gateway:
        api = gateway.client(user=OWN_ACCOUNT, session="default")
        api.submit_array(jobTemplate={"script": "true", "submitAsHold": True}, beginIndex=1, endIndex=count)
        terminal = Terminal(gateway.folder, BATCHGATE_HOME=str(gateway.home), PYTHONDONTWRITEBYTECODE="")
        (gateway.folder / "data").write_text("data")
        (gateway.folder / "job.yaml").write_text("remoteCommand: hostname\n")

        def timed(command, *ids):
            began, used = time.perf_counter(), children_cpu()
            output = terminal(*command.split(), *ids).stdout
            times[command].append((time.perf_counter() - began) * 1000)
            cpu[command].append((children_cpu() - used) * 1000)
            return output.strip()

        one_round(timed, api)  # This writes the bytecode, as an installation does.
        times.clear()
        cpu.clear()
        for _ in range(ROUNDS):
            one_round(timed, api)
    clients = {
        command.name for title, commands in SECTIONS.items() if title != "Administration" for command in commands
    }
    assert not (untimed := clients - {command.split()[0] for command in times}), untimed
    print(f"Milliseconds with {count:,} jobs: the median of {ROUNDS} rounds, the least, the most, and CPU time")
    for command, values in times.items():
        figures = (statistics.median(values), min(values), max(values), statistics.median(cpu[command]))
        print(f"{command:<36}" + "".join(f"{figure:7.0f}" for figure in figures))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
