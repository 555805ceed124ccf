"""How long each client command takes, from its start to its exit, beside a session of 100,000 jobs.

python -m benchmarks.cli [JOBS]

The commands run with no settings, which is the slower way, since each signs its own token.
"""

import sys
import time

from app.cli.main import SECTIONS
from benchmarks.report import ROUNDS, Report
from tests.cli.terminal import Terminal
from tests.support.gateway import running_gateway
from tests.support.labs import OWN_ACCOUNT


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
    report, untimed = Report(), {command.name for commands in SECTIONS.values() for command in commands}
    untimed -= {command.name for command in SECTIONS["Administration"]}
    with running_gateway() as gateway:
        api = gateway.client(user=OWN_ACCOUNT, session="default")
        api.submit_array(jobTemplate={"script": "true", "submitAsHold": True}, beginIndex=1, endIndex=count)
        terminal = Terminal(gateway.folder, BATCHGATE_HOME=str(gateway.home), PYTHONDONTWRITEBYTECODE="")
        (gateway.folder / "data").write_text("data")
        (gateway.folder / "job.yaml").write_text("remoteCommand: hostname\n")

        def timed(command, *ids):
            began = time.perf_counter()
            output = terminal(*command.split(), *ids).stdout
            report.add(command, "ms", f"{count:,} jobs", (time.perf_counter() - began) * 1000)
            untimed.discard(command.split()[0])
            return output.strip()

        one_round(timed, api)  # This writes the bytecode, as an installation does.
        report = Report()
        for _ in range(ROUNDS):
            one_round(timed, api)
    assert not untimed, untimed
    report.print()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
