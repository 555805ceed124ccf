"""1,000,000 stored jobs beside 10,000: status, each filter's first page, submit and start-up."""

import asyncio
import statistics
import time
from datetime import UTC, datetime
from typing import Any

from app.ids import Kind, first_id_at
from app.store import changes, sessions
from app.store.connect import open_engine
from app.store.database import Database
from app.store.hub import Hub
from app.store.jobs import encode_pairs
from benchmarks.load import gateway_server
from benchmarks.report import ROUNDS, Report
from tests.support.gateway import running_gateway

NOW = time.time()
RECENT = datetime.fromtimestamp(NOW - 150, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
# The worst case for each filter: only the newest 150 jobs match.
FILTERS = [
    "",
    "order=newest",
    "jobState=FAILED",
    "jobState=FAILED&jobState=UNDETERMINED",
    "jobSubState=signal",
    "jobName=rare",
    "label=study=rare",
    "exitStatus=3",
    "terminatingSignal=SIGKILL",
    "cpuTime=100",
    "wallclockTime=100",
    *(f"{name}={RECENT}" for name in ("submissionTime", "dispatchTime", "finishTime")),
    "queueName=rare",
    "slots=2",
    "allocatedMachines=rare",
    "submissionMachine=rare",
]


def ended_job(age: int, session: Any) -> dict[str, Any]:
    rare, at = age < 150, NOW - age
    word = "rare" if rare else "usual"
    return {
        "id": first_id_at(at),
        "owner": session.owner,
        "drms": "local",
        "session_id": session.id,
        "lane": session.id,
        **dict.fromkeys(("job_name", "queue_name", "submission_machine"), word),
        **dict.fromkeys(("submission_time", "dispatch_time", "finish_time"), at),
        **dict.fromkeys(("cpu_time", "wallclock_time"), 200 if rare else 1),
        "state": "FAILED" if rare else "DONE",
        "sub_state": "signal" if rare else None,
        "slots": 1 + rare,
        "exit_status": 3 * rare,
        "terminating_signal": "SIGKILL" if rare else None,
        "labels": encode_pairs({"study": word}),
        "machines": encode_pairs({word: 1}),
        "history": changes.history_line(NOW, "DONE") * 3,
        "template": '{"remoteCommand":"true"}',
    }


async def store_jobs(gateway: Any, api: Any, count: int) -> None:
    """Straight into the store, since running a million jobs would take an hour."""
    db = Database(open_engine(gateway.home, gateway.settings.get("database_url")), Hub())
    session = await db.read(sessions.find_session, api.user, "local", api.session_name)
    for oldest in range(count, 0, -5000):
        await db.write(changes.insert_jobs, [ended_job(age, session) for age in range(oldest, oldest - 5000, -1)])
    if db.shared:  # As autovacuum would have done by then.
        await db.read(lambda tx: tx.command("VACUUM ANALYZE"))
    db.close()


def measure(report: Report, count: int) -> None:
    who = f"{count:,} jobs"
    with running_gateway() as gateway:
        api, server = gateway.client(), gateway_server(gateway)
        jobs = f"{api.session}/jobs"
        gateway.stop()
        asyncio.run(store_jobs(gateway, api, count))

        def typical_ms(requests: list[bytes]) -> float:
            return 1000 * statistics.median(server.send([request])[0] for request in requests)

        for _ in range(ROUNDS):
            gateway.stop()
            began = time.perf_counter()
            gateway.start()
            report.add("Start-up", "s", who, time.perf_counter() - began)
            ids = [Kind.JOB.spell(first_id_at(NOW - age)) for age in range(1, count, count // 10_000)]
            report.add("Status", "ms", who, 1000 / server.read_at_random([f"/v1/jobs/{job}" for job in ids], 2)[0])
            for query in FILTERS:
                report.add(
                    f"First page, {query or 'no filter'}",
                    "ms",
                    who,
                    typical_ms([server.request(f"{jobs}?{query}")] * 5),
                )
            report.add(
                "Submit", "ms", who, typical_ms([server.request(jobs, {"script": "true", "submitAsHold": True})] * 30)
            )


if __name__ == "__main__":
    figures = Report()
    for size in (10_000, 1_000_000):
        measure(figures, size)
    figures.print()
