"""The real schedulers and the database server that the scripts in lab/ start."""

import os
import pwd
import random
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import psycopg
import pytest

from adapters.runner import DEFAULT_PATH

ROOT = Path(__file__).parent.parent.parent
OWN_ACCOUNT = pwd.getpwuid(os.geteuid()).pw_name

# For each scheduler, a command that succeeds only while it is up.
PROBES = {"slurm": ["scontrol", "ping"], "gridengine": ["qconf", "-sh"], "htcondor": ["condor_q", "-totals"]}
_PORT_CLAIMS = []


def unavailable(reason):
    """In CI everything must be there, so a skip would hide a fault."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def has_lab_users():
    return os.geteuid() == 0 and {"alice", "bob"} <= {entry.pw_name for entry in pwd.getpwall()}


def need_lab_users():
    if not has_lab_users():
        unavailable("needs root and the accounts alice and bob, which `sudo lab/slurm up` makes")


class Lab:
    def __init__(self, name, settings=None):
        self.name = name
        self._settings = settings or {}
        script = f'eval "$({ROOT / "lab" / name} env)" && env -0'
        base = {"PATH": DEFAULT_PATH} | {key: os.environ[key] for key in os.environ if "LAB_" in key} | self._settings
        output = subprocess.run(["bash", "-c", script], env=base, capture_output=True, text=True).stdout
        found = dict(pair.split("=", 1) for pair in output.split("\0") if pair)
        self.env = {key: value for key, value in found.items() if base.get(key) != value}
        for key in ("PWD", "SHLVL", "_"):
            self.env.pop(key, None)

    def script(self, verb):
        subprocess.run([ROOT / "lab" / self.name, verb], env=os.environ | self._settings, check=True)

    def run(self, *argv, user=None, check=True, input=None):
        """One of the scheduler's own commands, behind the gateway's back."""
        switch = ["setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups"] if user else []
        env = {"PATH": DEFAULT_PATH} | self.env
        done = subprocess.run([*switch, *argv], env=env, capture_output=True, text=True, cwd="/", input=input)
        assert not (check and done.returncode), done.stderr + done.stdout
        return done.stdout

    def is_up(self):
        with suppress(AssertionError, OSError):
            return bool(self.env) and self.run(*PROBES[self.name]) is not None
        return False


@cache
def running_labs():
    """Their tests act as alice and bob."""
    labs = [Lab(name) for name in PROBES if has_lab_users()]
    return {lab.name: lab for lab in labs if lab.is_up()}


def need_lab(name):
    if name not in running_labs():
        unavailable(f"{name} is not running, or this is not root: `sudo lab/{name} up` starts it")
    return running_labs()[name]


def free_port():
    """The first of seven free ports, below those that the kernel hands out by itself.

    A server may bind them late, or be stopped for a while, so they are claimed until this process exits.
    """
    while True:
        first = random.SystemRandom().randrange(20_000, 32_000, 7)
        with suppress(OSError), ExitStack() as stack:
            stack.enter_context(socket.socket(socket.AF_UNIX)).bind(f"\0batchgate-test-ports-{first}")
            for port in range(first, first + 7):
                socket.create_server(("127.0.0.1", port)).close()
            _PORT_CLAIMS.append(stack.pop_all())
            return first


@contextmanager
def open_folder():
    """A temporary folder in which every account can make its own."""
    folder = Path(tempfile.mkdtemp(prefix="batchgate-test-"))
    folder.chmod(0o1777)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def private_lab(name, **settings):
    """A cluster or server of the test's own, which it may stop, freeze or kill. Its folder is `.folder`."""
    if os.geteuid() != 0:
        unavailable(f"starting a private {name} needs root")
    if name in PROBES:
        need_lab(name)
    with open_folder() as folder:
        folder.chmod(0o755)
        port = {"gridengine": "SGE"}.get(name, name.upper()) + "_LAB_PORT"
        lab = Lab(name, {"LAB_DIR": str(folder), port: str(free_port()), **settings})
        lab.folder = folder / name
        try:
            lab.script("up")
            yield lab
        finally:
            lab.script("down")


@contextmanager
def new_database(lab=None):
    """The URL of an empty PostgreSQL database."""
    server = (lab or Lab("postgresql")).env["LAB_DATABASE_URL"]
    name = f"test_{secrets.token_hex(6)}"
    try:
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
    except psycopg.OperationalError:
        unavailable("PostgreSQL is not running: `sudo lab/postgresql up` starts it")
    try:
        yield f"{server.rpartition('/')[0]}/{name}"
    finally:
        with suppress(psycopg.OperationalError), psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
