"""A real gateway process on loopback."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
import tomli_w

from app.auth.local import issue_token, signing_key
from schemas.identity import DEFAULT_SCOPES
from tests.support.client import Client, eventually
from tests.support.labs import OWN_ACCOUNT, ROOT, free_port, has_lab_users, need_lab, new_database, open_folder

BATCHGATE = [sys.executable, "-m", "app.cli"]
SECRET_VARIABLE = "ONLY_FOR_THE_GATEWAY"


def main_user():
    return "alice" if has_lab_users() else OWN_ACCOUNT


def drms_table(adapter, lab=None, **settings):
    """The `[drms.NAME]` table for `local` or one of the labs."""
    if adapter == "local":
        return {"adapter": "local", "slots": 8, **settings}
    return {"adapter": adapter, "env": (lab or need_lab(adapter)).env | settings.pop("env", {}), **settings}


class Gateway:
    def __init__(self, folder, settings, arguments=()):
        self.folder = folder
        """Every account can write here."""
        self.home = folder / "home"
        self.home.mkdir(mode=0o700, exist_ok=True)
        self.settings = settings
        self.arguments = list(arguments)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"gateway-{self.port}.log"
        self.env = os.environ | {"BATCHGATE_HOME": str(self.home), "PYTHONPATH": str(ROOT), SECRET_VARIABLE: "1"}
        self.process = None
        self._clients = []

    def start(self):
        (self.home / "batchgate.toml").write_text(tomli_w.dumps(self.settings))
        with self.log.open("a") as log:
            command = [*BATCHGATE, "serve", "--port", str(self.port), *self.arguments]
            self.process = subprocess.Popen(command, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        with httpx.Client(verify=False, trust_env=False) as probe:

            def is_up():
                assert self.process.poll() is None, self.log.read_text()
                with suppress(httpx.TransportError):
                    return probe.get(f"{self.url}/healthz").is_success

            eventually(is_up, timeout=90)
        return self

    def stop(self, how=signal.SIGTERM):
        """Returns the seconds that it took."""
        began = time.monotonic()
        if self.process and self.process.poll() is None:
            self.process.send_signal(how)
            self.process.send_signal(signal.SIGCONT)
            self.process.wait(60)
        return time.monotonic() - began

    def close(self):
        for client in self._clients:
            client.close()
        self.stop()

    def replica(self):
        """Another process on the same state, not yet started."""
        return Gateway(self.folder, self.settings, self.arguments)

    def token(self, user=None, scopes=DEFAULT_SCOPES, ttl=3600):
        return issue_token(signing_key(self.home), user or main_user(), scopes, ttl)

    def client(self, drms=None, user=None, scopes=DEFAULT_SCOPES, session=None, token=None):
        """In a session of its own, unless one is named."""
        drms = drms or next(iter(self.settings["drms"]))
        client = Client(self.url, token or self.token(user, scopes), user or main_user(), drms, session)
        self._clients.append(client)
        return client


@contextmanager
def running_gateway(drms=None, database=None, arguments=(), **settings):
    """`drms` maps names to tables. `database` is `sqlite` or `postgresql`; the default is TEST_DATABASE."""
    with ExitStack() as stack:
        folder = stack.enter_context(open_folder())
        tables = drms or {"local": drms_table("local")}
        settings["drms"] = {name: {"work_root": f"{folder}/{{user}}-{name}"} | table for name, table in tables.items()}
        if (database or os.environ.get("TEST_DATABASE")) == "postgresql" and "database_url" not in settings:
            settings["database_url"] = stack.enter_context(new_database())
        gateway = Gateway(folder, settings, arguments)
        stack.callback(gateway.close)
        yield gateway.start()
        gateway.close()
        assert "Traceback" not in gateway.log.read_text(), gateway.log.read_text()[-6000:]
