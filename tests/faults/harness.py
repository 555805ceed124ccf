"""Runs jobs on Slurm and `local` under seeded faults, and checks that none is lost, doubled or misreported.

The seed fixes the jobs and the faults, but not how they interleave.
"""

import random
import shutil
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from tests.faults.checker import Evidence, check
from tests.faults.workload import Clients, plan_orders
from tests.faults.world import running_world
from tests.support.client import ENDED, eventually

_LIVE = ["QUEUED", "QUEUED_HELD", "RUNNING", "SUSPENDED", "REQUEUED", "REQUEUED_HELD"]
_CLIENTS = 24
_BACKLOG = 200
_REGISTER_AFTER = 45
_STUCK_AFTER = 90


class Run:
    def __init__(self, world, seed, orders, faults, only=()):
        self._world, self._seed = world, seed
        self._clients = Clients(world)
        self._orders = orders
        self._shares = [self._orders[at::faults] for at in range(faults)]
        kinds = (world.own_faults(), world.scheduler_faults())
        self._kinds = [chosen for own in kinds if (chosen := [f for f in own if not only or f.__name__ in only])]
        self._placed = []
        self._over = threading.Event()
        self.injected = Counter()

    def findings(self):
        streams = [[], []]
        with ExitStack() as stack:
            helpers = stack.enter_context(ThreadPoolExecutor(8))
            users = stack.enter_context(ThreadPoolExecutor(_CLIENTS))
            stack.callback(self._clients.close)
            stack.callback(self._over.set)
            background = [helpers.submit(self._clients.listen, stream) for stream in streams]
            chores = (self._world.show_late_records, self._world.tend_cluster)
            background += [helpers.submit(self._repeat, chore) for chore in chores]
            # Two injectors, so that faults of the gateway and of the scheduler overlap.
            for injector in [helpers.submit(self._inject, at, users) for at in range(len(self._kinds))]:
                injector.result()
            for placed in self._placed:
                placed.result()
            evidence = self._evidence(streams)
        for task in background:
            task.result()
        findings = check(evidence)
        for complaint in self._clients.complaints:
            findings.violations["bad answer"].append(complaint)
        for gateway in self._world.gateways:
            if "Traceback" in (log := gateway.log.read_text()):
                findings.violations["traceback"].append(log[log.index("Traceback") :][:4000])
        return findings, evidence

    def _repeat(self, chore):
        while not self._over.wait(1):
            chore()

    def _inject(self, number, users):
        rng, deck = random.Random(f"{self._seed} {number}"), []
        for share in self._shares[number :: len(self._kinds)]:
            self._let_backlog_shrink()
            self._placed += [users.submit(self._clients.place, order) for order in share]
            time.sleep(rng.uniform(0.2, 2))
            fault = (deck := deck or rng.sample(self._kinds[number], len(self._kinds[number]))).pop()
            if fault(rng) is not False:
                self.injected[fault.__name__] += 1

    def _let_backlog_shrink(self):
        """Faults that only pile up waiting jobs would test little."""
        with suppress(AssertionError):
            eventually(lambda: sum(not placed.done() for placed in self._placed) < _CLIENTS, timeout=30)
            eventually(lambda: time.sleep(0.5) or len(self._clients.all_jobs(jobState=_LIVE)) < _BACKLOG, timeout=30)

    def _evidence(self, streams):
        clients, cluster = self._clients, self._world.cluster
        fewest, since, registered = float("inf"), time.monotonic(), False
        while (live := len(clients.all_jobs(jobState=_LIVE))) and time.monotonic() - since < _STUCK_AFTER:
            if live < fewest:
                fewest, since = live, time.monotonic()
            elif self._world.crashes and time.monotonic() - since > _REGISTER_AFTER and not registered:
                # Slurm notices a launch that it has lost when the node next registers, which takes many minutes.
                cluster.run("scontrol", "reconfigure", check=False)
                registered = True
            clients.release_all()
            time.sleep(1)
        # Any copy that is still on its way gets its chance to run, with no gateway to cancel it.
        with self._world.gateways_paused(), suppress(AssertionError):
            cluster.sbatch.deliver()
            eventually(cluster.is_idle, timeout=60)
        jobs = clients.all_jobs()
        ended = sum(job["jobState"] in ENDED for job in jobs)
        with suppress(AssertionError):
            eventually(lambda: all(_endings(stream) >= ended for stream in streams), timeout=30)
        histories = {job["jobId"]: clients.history(job) for job in jobs}
        witness = self._world.witness.read_text()
        heard, crashes = list(map(list, streams)), self._world.crashes
        return Evidence(self._orders, jobs, witness, histories, heard, crashes, cluster.victims())


def _endings(stream):
    return sum(event["jobState"] in ENDED for event in list(stream))


def _report(run, findings, evidence):
    click.echo(f"{len(evidence.jobs)} jobs: {dict(Counter((job['drms'], job['jobState']) for job in evidence.jobs))}")
    click.echo(f"{run.injected.total()} faults: {dict(run.injected)}")
    late = sum(order.size for order in evidence.orders if order.kind == "late")
    requeued = sum("REQUEUED" in history for history in evidence.histories.values())
    click.echo(f"{late} jobs with late records, {requeued} requeued, {len(evidence.streams[0])} events")
    for (state, annotation), count in findings.casualties.items():
        click.echo(f"{count} killed by Slurm after its crash, and {state}: {annotation}")
    for kind, cases in findings.violations.items():
        click.echo(f"VIOLATED, {kind}: {len(cases)}\n  " + "\n  ".join(cases[:10]))


@click.command(help=__doc__)
@click.option("--jobs", default=5000, show_default=True, help="For each database.")
@click.option("--faults", default=120, show_default=True, help="For each database. Some find nothing to hit.")
@click.option("--seed", default=1, show_default=True)
@click.option("--database", "databases", multiple=True, type=click.Choice(["sqlite", "postgresql"]))
@click.option("--only", multiple=True, help="A fault's name, as the report gives it.")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder for the logs and records of a failed run.")
def main(jobs, faults, seed, databases, only, keep):
    violated = False
    for database in databases or ("sqlite", "postgresql"):
        began = time.monotonic()
        with running_world(database) as world:
            run = Run(world, seed, plan_orders(seed, jobs), faults, only)
            findings, evidence = run.findings()
            click.echo(f"{database}, seed {seed}, {time.monotonic() - began:.0f} s")
            _report(run, findings, evidence)
            violated |= bool(findings.violations)
            if findings.violations and keep:
                bulky = shutil.ignore_patterns("jobs", "arrays", "disk", "*.script")
                shutil.copytree(world.folder, keep / database, ignore=bulky, dirs_exist_ok=True)
                shutil.copytree(world.cluster.lab.folder / "log", keep / database / "slurm", dirs_exist_ok=True)
    if violated:
        raise click.ClickException("A promise was broken.")


if __name__ == "__main__":
    main()
