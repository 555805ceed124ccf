"""Steady load on one gateway, to show that its memory, descriptors and child processes stay flat."""

import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import click
import httpx
import psutil

from tests.faults.rig import private_cluster
from tests.support.client import body, path_of
from tests.support.gateway import drms_table, running_gateway
from tests.support.servers import listening

_CLIENTS_PER_DRMS = 3
_JOBS_PER_ROUND = 6
# By how much the last fifth of the run may lie above the second. The first is for warming up.
_ALLOWED_GROWTH = {"memory (MiB)": 10, "descriptors": 4, "child processes": 2, "threads": 4}


def _round(api):
    """What a portal does: single jobs and an array, with control, reads, and clients that go away."""
    lease = body(api.post(f"{api.session}/leases", json={}), 201)
    job, held = api.submit("echo hello"), api.submit("true", submitAsHold=True)
    array = api.submit_array(jobTemplate={"script": "exit 3"}, beginIndex=1, endIndex=_JOBS_PER_ROUND - 2)
    with suppress(httpx.ReadTimeout):
        api.get(f"{path_of(held)}/wait", timeout=0.2)
    with listening(api, 0) as events:
        next(events)
    api.act(held, "terminate")
    assert api.wait(job)["jobState"] == "DONE"
    assert api.wait(array)["counts"] == {"FAILED": _JOBS_PER_ROUND - 2}
    api.wait(held)
    api.jobs()
    body(api.get(f"{api.drms}/machines"))
    for resource in (job, held, array):
        body(api.delete(path_of(resource)), 204)
    body(api.delete(f"{api.session}/leases/{lease['leaseId']}"), 204)


def _work(api, interval, over):
    rounds, due = 0, time.monotonic()
    try:
        while not over.wait(max(due - time.monotonic(), 0)):
            due = time.monotonic() + interval
            _round(api)
            rounds += 1
    finally:
        over.set()
    return rounds * _JOBS_PER_ROUND


def _sample(process):
    found = (process.memory_info().rss / 2**20, process.num_fds(), len(process.children()), process.num_threads())
    return dict(zip(_ALLOWED_GROWTH, found, strict=True))


@click.command(help=__doc__)
@click.option("--minutes", default=30.0, show_default=True)
@click.option("--rate", default=3.0, show_default=True, help="Jobs a second, at most.")
@click.option("--database", type=click.Choice(["sqlite", "postgresql"]), default="sqlite", show_default=True)
def main(minutes, rate, database):
    with private_cluster() as cluster:
        tables = {"local": drms_table("local"), "slurm": drms_table("slurm", cluster.lab)}
        with running_gateway(tables, database) as gateway, ThreadPoolExecutor(2 * _CLIENTS_PER_DRMS) as pool:
            clients = [gateway.client(name) for name in tables for _ in range(_CLIENTS_PER_DRMS)]
            over, samples, until = threading.Event(), [], time.monotonic() + 60 * minutes
            work = [pool.submit(_work, api, len(clients) * _JOBS_PER_ROUND / rate, over) for api in clients]
            try:
                while time.monotonic() < until and not over.wait(1):
                    samples.append(_sample(psutil.Process(gateway.process.pid)))
            finally:
                over.set()
            click.echo(f"{sum(one.result() for one in work)} jobs in {minutes:g} minutes on {database}")

    fifths = [samples[len(samples) * at // 5 : len(samples) * (at + 1) // 5] for at in range(5)]
    grown = []
    for name, allowed in _ALLOWED_GROWTH.items():
        medians = [statistics.median(sample[name] for sample in fifth) for fifth in fifths]
        click.echo(f"{name}, median of each fifth: {', '.join(f'{median:.1f}' for median in medians)}")
        grown += [name] * (medians[-1] - medians[1] > allowed)
    if grown:
        raise click.ClickException(f"Not flat: {', '.join(grown)}.")


if __name__ == "__main__":
    main()
