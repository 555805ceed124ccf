"""Real things that can be made to fail: a Slurm controller, its sbatch, a disk, and a shared folder's cache."""

import errno
import re
import secrets
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import psutil

from adapters.runner import DEFAULT_PATH
from tests.support.client import eventually
from tests.support.gateway import drms_table
from tests.support.labs import open_folder, private_lab

# Slurm's commands give up soon, and it forgets ended jobs as early as it can.
_IMPATIENT = "MessageTimeout=4\nMinJobAge=2"

# Each folder in orders/ makes one call misbehave. A call that is "late" stays in the controller's socket, as it
# were, until its file in pending/ is removed.
_SBATCH = """#!/bin/sh
cd {folder}
script=$(sed -f edits)
submit() {{ printf '%s\\n' "$script" | {sbatch} "$@"; }}
[ ! -e refusing ] || {{ echo 'sbatch: error: Resource temporarily unavailable' >&2; exit 1; }}
for order in orders/*; do
    rmdir "$order" 2>/dev/null || continue
    case $order in
    */unanswered.*) submit "$@" >/dev/null ;;
    */hung.*) submit "$@" >/dev/null; exec sleep 600 ;;
    */late.*)
        touch pending/$$
        (while [ -e pending/$$ ]; do sleep 0.2; done; submit "$@"; touch delivered/$$) >/dev/null 2>&1 &
    esac
    echo 'sbatch: error: Batch job submission failed: Socket timed out on send/recv operation' >&2
    exit 1
done
submit "$@"
"""

# The gateway goes on seeing the record as it is now, while the launch script writes to the real one.
HIDE_RECORD = """record=${PWD%/*/*}; [ -z "$BATCHGATE_INDEX" ] || record=${record%/*}
record=$record/records/$BATCHGATE_JOB_ID
cp "$record" "$record.stale" && ln "$record" "$record.late" && mv "$record.stale" "$record"
"""


def show_record(late):
    """Undo HIDE_RECORD, given the path that ends in .late."""
    late.replace(late.with_suffix(""))


class Witness:
    """Scripts that tell, behind the gateway's back, each time that they start."""

    def __init__(self, folder):
        self._file, self._gate = folder / "witness", folder / "gate"
        for path in (self._file, self._gate):
            path.touch()
            path.chmod(0o666)
        self.script = f'echo "$BATCHGATE_JOB_ID" >>{self._file}\n'
        self.waiting = f"{self.script}while [ -e {self._gate} ]; do sleep 0.1; done\n"
        """This one goes on only after `let_go`."""

    def let_go(self):
        self._gate.unlink(missing_ok=True)

    def starts(self, job):
        return self._file.read_text().split().count(job["jobId"])

    def saw(self, job, starts=1):
        eventually(lambda: self.starts(job) == starts)


def record_of(job):
    return Path(job["workingDirectory"]).parent.parent / "records" / job["jobId"]


def next_listing(api, bystander):
    """Wait until the gateway has compared its jobs with a listing that began after now. The job must be live."""
    for _ in range(2):
        now = datetime.now(UTC)
        eventually(lambda now=now: datetime.fromisoformat(api.read(bystander)["confirmedAt"]) > now)


class Sbatch:
    """Stands in front of the real sbatch."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("orders", "pending", "delivered"):
            (folder / name).mkdir()
            (folder / name).chmod(0o777)
        self.edit_scripts("")
        (folder / "sbatch").write_text(_SBATCH.format(folder=folder, sbatch=shutil.which("sbatch")))
        (folder / "sbatch").chmod(0o755)

    def edit_scripts(self, sed_program):
        (self.folder / "edits").write_text(sed_program)

    def order(self, misbehaviour):
        """The next call is `dropped`, `unanswered`, `hung` or `late`. The folder is gone once it has been."""
        order = self.folder / "orders" / f"{misbehaviour}.{secrets.token_hex(4)}"
        order.mkdir()
        return order

    @contextmanager
    def refusing(self):
        (self.folder / "refusing").touch()
        yield
        (self.folder / "refusing").unlink()

    def pending(self):
        return list((self.folder / "pending").iterdir())

    def deliver(self):
        """Let the late calls arrive."""
        for call in self.pending():
            call.unlink()
            eventually((self.folder / "delivered" / call.name).exists)


class Cluster:
    def __init__(self, lab, sbatch):
        self.lab = lab
        self.sbatch = sbatch
        self.run = lab.run

    def table(self, **settings):
        path = f"{self.sbatch.folder}:{DEFAULT_PATH}"
        return drms_table("slurm", self.lab, env={"PATH": path}, **{"poll_interval": 1} | settings)

    def queue(self, *fields, states="all"):
        """A row for each job, in the words of `squeue --Format`."""
        columns = ",".join(f"{field}:|" for field in fields)
        listed = self.run("squeue", "-ahr", f"--states={states}", f"--Format={columns}")
        return [tuple(line.split("|")[:-1]) for line in listed.splitlines()]

    def is_idle(self):
        return not self.queue("JobID", states="PD,R,CG,CF")

    def tend(self):
        """What an administrator would do. Slurm keeps a requeued job waiting for two minutes."""
        for number, reason, start in self.queue("JobID", "Reason", "StartTime", states="PD"):
            # Within a second or two of the requeue, the node would drop the launch as that of a killed job.
            if reason == "BeginTime" and start < (datetime.now() + timedelta(seconds=116)).isoformat():
                self.run("scontrol", "update", f"JobId={number}", "StartTime=now", check=False)
            elif "launch failed" in reason:
                self.run("scontrol", "release", number, check=False)
        if drained := self.run("sinfo", "-h", "--states=drain,down", "--format=%N").split():
            self.run("scontrol", "update", f"NodeName={drained[0]}", "State=RESUME", check=False)

    def victims(self):
        """The jobs and arrays that Slurm's log says it gave up itself. The gateway never cancels as root."""
        log = (self.lab.folder / "log" / "slurmctld.log").read_text()
        nodes = "".join(path.read_text() for path in (self.lab.folder / "log").glob("n?.log"))
        unlaunched = set(re.findall(r"Could not launch job (\d+) and", nodes))
        unlaunched |= {task for task, number in re.findall(r"JobId=(\d+_\d+)\((\d+)\)", log) if number in unlaunched}
        return {
            *unlaunched,
            *re.findall(r"KILL_JOB JobId=(\d+) uid 0", log),
            *re.findall(r"Batch JobId=([\d_]+)\S* missing", log),
        }

    def _controller(self):
        return psutil.Process(int((self.lab.folder / "run" / "slurmctld").read_text().split()[0]))

    @contextmanager
    def frozen(self):
        with paused(self._controller()):
            yield

    @contextmanager
    def stopped(self, how=signal.SIGTERM):
        controller = self._controller()
        controller.send_signal(how)
        eventually(lambda: has_ended(controller))
        try:
            yield
        finally:
            self._start_controller()

    def _start_controller(self):
        """Not with the lab's script, which waits for healthy nodes: a crash can leave them otherwise."""
        with (self.lab.folder / "log" / "slurmctld.log").open("a") as log:
            command = [shutil.which("slurmctld", path="/usr/local/sbin:/usr/sbin"), "-D"]
            self._process = subprocess.Popen(command, env=self.lab.env, cwd="/", stdout=log, stderr=log)
        born = Path(f"/proc/{self._process.pid}/stat").read_text().split()[21]
        (self.lab.folder / "run" / "slurmctld").write_text(f"{self._process.pid} {born}\n")
        eventually(lambda: self.run("sinfo", "-h", check=False))

    @contextmanager
    def forgetting(self):
        """Crash at the end, or when called, having saved nothing. A bare kill -9 does that only by chance."""
        state, saved = self.lab.folder / "state", self.lab.folder / "saved"
        with self.stopped():
            subprocess.run(["cp", "-a", state, saved], check=True)
        with ExitStack() as stack:
            crash = cache(lambda: stack.enter_context(self.stopped(signal.SIGKILL)))
            yield crash
            crash()
            shutil.rmtree(state)
            saved.rename(state)


@contextmanager
def private_cluster():
    with private_lab("slurm", SLURM_LAB_SETTINGS=_IMPATIENT) as lab, open_folder() as folder:
        yield Cluster(lab, Sbatch(folder))


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def paused(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


class CannotMount(Exception):
    pass


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir(exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=755", "tmpfs", folder]
    if (done := subprocess.run(mount, capture_output=True, text=True)).returncode:
        raise CannotMount(done.stderr.strip())
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    assert disk.is_mount()
    ballast = Path(disk, "ballast")
    try:
        with ballast.open("wb", buffering=0) as file:
            try:
                while True:
                    file.write(bytes(2**20))
            except OSError as error:
                assert error.errno == errno.ENOSPC
        yield
    finally:
        ballast.unlink()
