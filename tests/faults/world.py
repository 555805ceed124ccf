"""The harness's installation, and each fault that it can suffer."""

import signal
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tests.faults.rig import CannotMount, filled, paused, private_cluster, show_record, small_disk
from tests.support.gateway import Gateway, drms_table
from tests.support.labs import new_database, open_folder, private_lab

_RECORD_GRACE = 30
_RECORDS_LATE_BY = 4
_DISK_MEGABYTES = 400


def uptime():
    """The clock that jobs can read without starting a process. It is cut to hundredths, so ours must be too."""
    return float(Path("/proc/uptime").read_text().split()[0])


class World:
    """Each fault takes a seeded generator, undoes itself, and returns False if it found nothing to hit."""

    def __init__(self, stack, database):
        self.folder = stack.enter_context(open_folder())
        self.witness = self.folder / "witness"
        self.witness.touch()
        self.witness.chmod(0o666)
        self.cluster = stack.enter_context(private_cluster())
        self.crashes = []
        """From when to when slurmctld was dead after kill -9."""
        self._late_since = {}

        tables = {"local": drms_table("local"), "slurm": self.cluster.table(command_timeout=10)}
        common = {"work_root": f"{self.folder}/{{user}}", "record_grace": _RECORD_GRACE}
        settings = {"drms": {name: table | common for name, table in tables.items()}}
        self.disk, self.server = None, None
        disk = self.folder / ("home" if database == "sqlite" else "disk")
        with suppress(CannotMount):
            self.disk = stack.enter_context(small_disk(disk, _DISK_MEGABYTES))
        if database == "postgresql":
            self.server = stack.enter_context(private_lab("postgresql", LAB_DIR=str(disk)))
            settings["database_url"] = stack.enter_context(new_database(self.server))
        self.gateways = [Gateway(self.folder, settings) for _ in range(2 if self.server else 1)]
        for gateway in self.gateways:
            stack.callback(gateway.close)
            gateway.start()

    def own_faults(self):
        faults = [self.gateway_killed, self.gateway_paused, self.gateway_restarted]
        faults += [self.database_restarted, self.database_crashed] if self.server else []
        return [*faults, self.disk_full] if self.disk else faults

    def scheduler_faults(self):
        controller = [self.slurmctld_stopped, self.slurmctld_frozen, self.slurmctld_killed]
        submits = [self.sbatch_unanswered, self.sbatch_hung, self.sbatch_dropped, self.sbatch_late]
        return [*controller, *submits, self.jobs_requeued, self.jobs_purged]

    def gateway_killed(self, rng):
        self._restart(rng, signal.SIGKILL)

    def gateway_restarted(self, rng):
        self._restart(rng, signal.SIGTERM)

    def _restart(self, rng, how):
        gateway = rng.choice(self.gateways)
        gateway.stop(how)
        time.sleep(rng.uniform(0, 3))
        gateway.start()

    def gateway_paused(self, rng):
        with paused(rng.choice(self.gateways).process):
            time.sleep(rng.uniform(1, 7))

    def database_restarted(self, rng):
        self._without_database(rng, "down")

    def database_crashed(self, rng):
        self._without_database(rng, "crash")

    def _without_database(self, rng, how):
        self.server.script(how)
        time.sleep(rng.uniform(0, 3))
        self.server.script("up")

    def disk_full(self, rng):
        with filled(self.disk):
            time.sleep(rng.uniform(2, 5))
        if self.server:  # PostgreSQL shuts down if it cannot write its log.
            self.server.script("up")

    def slurmctld_stopped(self, rng):
        with self.cluster.stopped():
            time.sleep(rng.uniform(0, 4))

    def slurmctld_frozen(self, rng):
        with self.cluster.frozen():
            time.sleep(rng.uniform(1, 7))

    def slurmctld_killed(self, rng):
        began = uptime()
        with self.cluster.stopped(signal.SIGKILL):
            time.sleep(rng.uniform(0, 2))
        self.crashes.append((began, uptime()))

    def sbatch_unanswered(self, rng):
        return self._misbehave("unanswered")

    def sbatch_hung(self, rng):
        return self._misbehave("hung")

    def sbatch_dropped(self, rng):
        return self._misbehave("dropped")

    def sbatch_late(self, rng):
        happened = self._misbehave("late")
        time.sleep(rng.uniform(1, 7))
        self.cluster.sbatch.deliver()
        return happened

    def _misbehave(self, how):
        order, until = self.cluster.sbatch.order(how), time.monotonic() + 15
        while order.exists() and time.monotonic() < until:
            time.sleep(0.1)
        with suppress(FileNotFoundError):
            order.rmdir()
            return False
        return True

    def jobs_requeued(self, rng):
        for _ in range(20):
            running = self.cluster.queue("JobID", "Requeue", states="R")
            if chosen := ",".join(number for number, rerunnable in running if rerunnable == "1"):
                self.cluster.run("scontrol", "requeue", chosen, check=False)
                return True
            time.sleep(0.5)
        return False

    def jobs_purged(self, rng):
        """The gateways sleep until Slurm has forgotten jobs that they last knew as live."""
        with self.gateways_paused():
            live = set(self.cluster.queue("JobID", states="PD,R"))
            for _ in range(40):
                if live - set(self.cluster.queue("JobID")):
                    return True
                time.sleep(0.5)
        return False

    @contextmanager
    def gateways_paused(self):
        with ExitStack() as stack:
            for gateway in self.gateways:
                stack.enter_context(paused(gateway.process))
            yield

    def show_late_records(self):
        for late in self.folder.glob("*/records/*.late"):
            ended = "@exit" in late.read_text()
            if ended and uptime() - self._late_since.setdefault(late, uptime()) > _RECORDS_LATE_BY:
                show_record(late)

    def tend_cluster(self):
        with suppress(AssertionError):  # slurmctld is away.
            self.cluster.tend()


@contextmanager
def running_world(database):
    with ExitStack() as stack:
        yield World(stack, database)
