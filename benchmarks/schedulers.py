"""How fast jobs get into each scheduler, and how long one look at all of them takes. It needs root and the labs.

python -m benchmarks.schedulers [slurm] [gridengine] [htcondor]
"""

import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple

import uvloop

from app.config.settings import load_settings
from app.engine.reconciler import Reconciler
from app.engine.site import Site
from app.engine.term import Term
from app.store import gateway as store
from app.store import work
from app.store.connect import open_engine
from app.store.database import Database
from app.store.hub import Hub
from benchmarks.report import ROUNDS, Report
from tests.support.client import Client, eventually
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import Lab, private_lab

BATCH = 1000
LIVE = 10_000
CYCLES = 5
report = Report()


class Native(NamedTuple):
    submit: str
    """Shell text that submits the held job `echo $n`."""
    listing: str
    """Prints a line for each job."""
    clear: str


SCHEDULERS = {
    "slurm": Native('sbatch --hold -o /dev/null --wrap "echo $n"', "squeue -hr -o %i", "scancel --me"),
    "gridengine": Native(
        "qsub -terse -h -b y -o /dev/null -e /dev/null /bin/echo $n", "qstat -g d | tail -n +3", "qdel -u alice"
    ),
    "htcondor": Native(
        "condor_submit -terse executable=/bin/echo transfer_executable=false arguments=$n hold=true "
        "-queue 1 </dev/null",
        "condor_q -af ProcId",
        "condor_rm alice",
    ),
}


def shell(lab: Lab, text: str) -> str:
    return str(lab.run("sh", "-ec", text, user="alice"))


def count(lab: Lab) -> int:
    return len(shell(lab, SCHEDULERS[lab.name].listing).splitlines())


def by_loop(lab: Lab) -> float:
    native = SCHEDULERS[lab.name]
    began = time.perf_counter()
    shell(lab, f"for n in $(seq {BATCH}); do {native.submit}; done")
    took = time.perf_counter() - began
    assert count(lab) == BATCH
    shell(lab, native.clear)
    eventually(lambda: count(lab) == 0)
    return took


def by_gateway(lab: Lab, client: Client, before: int) -> float:
    """Until the answer, if the scheduler's own listing then has every job, and else until it has."""
    templates = [{"remoteCommand": "echo", "args": [str(before + n)], "submitAsHold": True} for n in range(BATCH)]
    began = time.perf_counter()
    client.submit_array(jobTemplates=templates)
    while True:
        took = time.perf_counter() - began
        if count(lab) == before + BATCH:
            return took
        assert took < 120, "the jobs did not arrive"


async def cycles(home: Path, name: str) -> list[float]:
    """The engine's own cycle, on the state of a stopped gateway: read the jobs, list the queue, compare, write."""
    settings = load_settings(home)
    db = Database(open_engine(home, settings.database_url), Hub())
    status = await db.read(store.get_drms, name)
    site = Site(status, settings.drms[name], db)
    reconciler = Reconciler(Term(site, await db.write(store.take_lead, status)))
    times = []
    for _ in range(CYCLES):
        began = time.perf_counter()
        await reconciler._list_all()
        times.append(time.perf_counter() - began)
    jobs = await db.read(work.handed_over, name)
    assert not site.outage and sum(job.native_state is not None and not job.missing for job in jobs) == LIVE
    db.close()
    return times


def measure(name: str) -> None:
    with private_lab(name) as lab, running_gateway({name: drms_table(name, lab)}) as gateway:
        loop = by_loop(lab)
        client = gateway.client()
        assert client.session
        batches = [by_gateway(lab, client, before) for before in range(0, LIVE, BATCH)]
        gateway.stop()
        first, *later = uvloop.run(cycles(gateway.home, name))
    report.add(f"{name}: {BATCH:,} distinct jobs", "s", "batchgate", batches[0])
    report.add(f"{name}: {BATCH:,} distinct jobs", "s", "a loop", loop)
    report.add(f"{name}: a cycle over {LIVE:,} jobs", "s", "later ones", statistics.median(later))
    report.add(f"{name}: a cycle over {LIVE:,} jobs", "s", "the first after a start", first)


if __name__ == "__main__":
    for scheduler in sys.argv[1:] or SCHEDULERS:
        for _ in range(ROUNDS):
            measure(scheduler)
    report.print()
