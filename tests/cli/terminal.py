"""The command line, as a process."""

import json
import os
import pty
import subprocess
from contextlib import suppress

from tests.support.client import PATIENCE
from tests.support.gateway import BATCHGATE
from tests.support.labs import ROOT


def bare_environment(folder):
    """With no gateway and no token to be found."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("BATCHGATE_", "BEARER_", "NO_"))}
    own = {"BATCHGATE_HOME": str(folder / "state"), "XDG_RUNTIME_DIR": str(folder), "PYTHONPATH": str(ROOT)}
    return kept | own | {"TERM": "xterm", "COLUMNS": "120"}


class Terminal:
    def __init__(self, folder, **env):
        self.folder = folder
        self.env = bare_environment(folder) | env
        self._started = []

    def start(self, *args, env=None, **streams):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        # Tests that run in the background inherit an ignored SIGINT, which no terminal has.
        command = ["env", "--default-signal=INT", *BATCHGATE, *args]
        process = subprocess.Popen(command, env=self.env | (env or {}), cwd=self.folder, **streams)
        self._started.append(process)
        return process

    def __call__(self, *args, status=0, env=None, input=b""):
        return finish(self.start(*args, env=env), status, input)

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def submit(self, *args):
        return self("submit", *args).stdout.strip()

    def on_screen(self, *args):
        """What a terminal is sent."""
        screen, device = pty.openpty()
        process, shown = self.start(*args, stdout=device, stderr=device), b""
        os.close(device)
        with suppress(OSError):
            while chunk := os.read(screen, 65536):
                shown += chunk
        os.close(screen)
        process.communicate(timeout=PATIENCE)
        return shown.decode()

    def close(self):
        for process in self._started:
            with process:
                process.kill()


def finish(process, status=0, input=b""):
    out, err = (data.decode(errors="surrogateescape") for data in process.communicate(input, timeout=PATIENCE))
    assert (process.returncode, "Traceback" in err) == (status, False), out + err
    return subprocess.CompletedProcess(process.args, status, out, err)
