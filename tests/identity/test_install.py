"""Follows docs/install.md: an unprivileged gateway runs two users' jobs through sudo."""

import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import httpx
import pytest

from adapters.runner import DEFAULT_PATH
from app.admin.doctor import sudoers_rule
from tests.support.client import Client, body, eventually, outcome, path_of, problem, stdout_of
from tests.support.labs import ROOT, free_port, need_lab, need_lab_users, open_folder, unavailable

PAGE = (ROOT / "docs/install.md").read_text()
STEPS = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
UNIT = (ROOT / "docker/batchgate.service").read_text()
LOCAL = '\n[drms.here]\nadapter = "local"\nslots = 4\nwork_root = "{folder}/{{user}}-here"\n'


class Installation:
    """What the page makes, under names and paths that nothing else has."""

    def __init__(self, folder, slurm):
        self.folder, self.name, self.port = folder, f"bg{secrets.token_hex(4)}", free_port()
        self.url, self.admin = f"http://127.0.0.1:{self.port}", folder / "admin"
        self.process = None
        # Not the labs' alice and bob: other tests would see their groups change.
        self.alice, self.bob, self.outsider = (f"{self.name}-{user}" for user in ("alice", "bob", "eve"))
        self.renamed = {
            "alice": self.alice,
            "bob": self.bob,
            "/opt/batchgate": f"{folder}/opt",
            "/var/lib/batchgate": f"{folder}/state",
            "/usr/local/sbin/batchgate-admin": str(self.admin),
            "/etc/sudoers.d/batchgate": f"/etc/sudoers.d/{self.name}",
            "/etc/slurm/slurm.conf": slurm.env["SLURM_CONF"],
            "{home}/batchgate": f"{folder}/{{user}}",
            "8000": str(self.port),
        }

    def add_users(self):
        for user in (self.alice, self.bob, self.outsider):
            uid = 100_000 + secrets.randbelow(10**9)  # Slurm remembers a uid for longer than it lives.
            options = ["--no-log-init", "--no-user-group", f"--uid={uid}", f"--home-dir={self.folder}"]
            subprocess.run(["/usr/sbin/useradd", *options, user], check=True, capture_output=True)

    def remove_accounts(self):
        Path(f"/etc/sudoers.d/{self.name}").unlink(missing_ok=True)
        for user in (self.name, self.alice, self.bob, self.outsider):
            subprocess.run(["/usr/sbin/userdel", "--force", user], capture_output=True)
        subprocess.run(["/usr/sbin/groupdel", f"{self.name}-users"], capture_output=True)

    def adapted(self, text):
        text = re.sub(r"(?<![/\w])batchgate(?=\s|-users)", self.name, text)
        return re.sub("|".join(map(re.escape, self.renamed)), lambda old: self.renamed[old[0]], text)

    def follow(self, step):
        env = os.environ | {"PATH": f"/usr/sbin:{DEFAULT_PATH}"}
        script = ["bash", "-euc", self.adapted(step)]
        done = subprocess.run(script, cwd=ROOT, env=env, capture_output=True, text=True, umask=0o022)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def borrow_python(self):
        """In place of the first step, which needs a package index."""
        for package in ("adapters", "alembic", "app", "schemas"):
            shutil.copytree(ROOT / package, self.folder / "opt" / package)
        program = self.folder / "opt/bin/batchgate"
        program.parent.mkdir()
        program.write_text(f'#!/bin/sh\nPYTHONPATH={self.folder}/opt exec {sys.executable} -P -m app.cli "$@"\n')
        subprocess.run(["chmod", "-R", "a+rx", self.folder / "opt"], check=True)
        if subprocess.run(["sudo", "-u", self.alice, program, "--help"], capture_output=True, cwd="/").returncode:
            unavailable("other accounts cannot run the tests' Python: set CI=1 to install from the package index")

    def start(self):
        """As systemd would start the unit."""
        lines = [line.split("=", 1) for line in self.adapted(UNIT).splitlines() if "=" in line]
        env = dict(pair.split("=") for key, value in lines if key == "Environment" for pair in value.split())
        argv = shlex.split(re.sub(r"\$\{(\w+)\}", lambda name: env[name[1]], dict(lines)["ExecStart"]))
        user = dict(lines)["User"]
        switch = ["setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups"]
        with (self.folder / "log").open("a") as log:
            env["PATH"] = DEFAULT_PATH
            self.process = subprocess.Popen([*switch, *argv], env=env, cwd="/", stdout=log, stderr=log)

        def is_up():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            with suppress(httpx.TransportError):
                return httpx.get(f"{self.url}/readyz", trust_env=False).is_success

        eventually(is_up)

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(60)

    def command(self, *arguments):
        return subprocess.run([self.admin, *arguments], capture_output=True, text=True, cwd="/")

    def client(self, user, drms="cluster"):
        return Client(self.url, self.command("token", user).stdout.strip(), user, drms)


@pytest.fixture(scope="module")
def installed():
    need_lab_users()
    if not shutil.which("sudo"):
        unavailable("needs sudo")
    install, accounts, configure, check, _, _ = STEPS
    with ExitStack() as stack:
        site = Installation(stack.enter_context(open_folder()), need_lab("slurm"))
        stack.callback(site.remove_accounts)
        stack.callback(site.stop)
        site.add_users()
        site.follow(install) if os.environ.get("CI") else site.borrow_python()
        site.follow(accounts + configure)
        with (site.folder / "state/batchgate.toml").open("a") as settings:
            settings.write(LOCAL.format(folder=site.folder))
        site.report = site.follow(check)
        site.start()
        yield site
        site.stop()
        assert "Traceback" not in (site.folder / "log").read_text()


def test_the_page_the_image_and_the_doctor_have_one_sudoers_rule():
    rule = (ROOT / "docker/batchgate.sudoers").read_text()
    assert rule in PAGE and sudoers_rule("batchgate") in rule.splitlines()


@pytest.mark.timeout(400)
def test_an_unprivileged_gateway_acts_for_its_group_and_nobody_else(installed, subtests):
    """One test, so that several workers do not each install."""
    with subtests.test("the page's jobs"):
        assert "through sudo" in installed.report and installed.report.count(f"ran as {installed.alice}") == 2
        printed = installed.follow(STEPS[-1])
        assert printed.split() == [installed.alice, installed.bob]
    for drms in ("cluster", "here"):
        with subtests.test(drms), closing(installed.client(installed.alice, drms)) as alice:
            check_files(alice)
            check_control(installed, alice)
    with subtests.test("others"):
        check_others_are_refused(installed)


def check_files(alice):
    content = os.urandom(300_000)
    alice.put(f"{alice.session}/files/in/data", content=content).raise_for_status()
    job = alice.run('cp "$IN" copy; id -un; echo "${SUDO_USER-}"', jobEnvironment={"IN": "$SESSION_DIR$/in/data"})
    assert stdout_of(job) == f"{alice.user}\n\n"
    assert alice.get(f"{path_of(job)}/files/copy").content == content
    body(alice.delete(path_of(job)), 204)
    assert not os.path.exists(job["workingDirectory"])


def check_control(installed, alice):
    job = alice.submit("echo started; sleep 300")
    eventually(lambda: alice.get(f"{path_of(job)}/stdout").text)
    alice.reaches(job, "RUNNING")
    installed.stop()
    installed.start()
    for action, state in (("suspend", "SUSPENDED"), ("resume", "RUNNING")):
        alice.act(job, action)
        alice.reaches(job, state)
    alice.act(job, "terminate")
    assert outcome(alice.wait(job))[:2] == ("FAILED", "terminated")


def check_others_are_refused(installed):
    outsider = installed.outsider
    for user, why in ((outsider, "cannot act as"), ("root", "system account")):
        with closing(installed.client(user)) as client:
            assert why in problem(client.post(f"{client.drms}/sessions/default/jobs", json={"script": "true"}), 403)
    report = installed.command("doctor", "--user", outsider)
    assert report.returncode == 1 and sudoers_rule(installed.name) in report.stdout
    for user, status in ((installed.alice, 0), (outsider, 1), ("root", 1)):
        listing = ["sudo", "--list", "--other-user", installed.name, "--user", user, "/usr/bin/env"]
        assert subprocess.run(listing, capture_output=True).returncode == status
