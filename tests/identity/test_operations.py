"""The audit log, metrics, oversight, retention, backups and the doctor."""

import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import tomli_w
from prometheus_client.parser import text_string_to_metric_families

from app.auth.audit import AuditLog
from app.home import SetupError
from app.store.connect import open_engine
from app.store.schema import migrate
from tests.support.admin import ask, audit_entries, command
from tests.support.client import body, eventually, outcome, path_of, stdout_of
from tests.support.gateway import Gateway, drms_table, running_gateway
from tests.support.labs import OWN_ACCOUNT, need_lab_users, new_database

HELD = {"script": "true", "submitAsHold": True}


def test_the_audit_log_says_who_did_what_to_which_job_and_keeps_no_secret(site, issuer):
    ann = site.client(token=issuer.token("ann"))
    job, other = ann.submit(**HELD, jobEnvironment={"PASSWORD": "hunter2"}), ann.submit(**HELD)
    ann.read(job)
    ticket = body(ann.post("/v1/tickets", json={"path": f"{path_of(job)}/stdout"}), 201)["url"]
    ann.get(ticket, headers={"Authorization": ""}).raise_for_status()
    ask(ann, "not-a-token-but-a-password", path_of(job))
    ann.act(job, "terminate")
    ann.post(f"{ann.drms}/bes/activities/terminate", json={"activityIdentifiers": [other["jobId"]]})

    entries, who = audit_entries(site), (f"{issuer.url}#ann", "alice", "127.0.0.1")
    about = [entry for entry in entries if entry.get("jobId") == job["jobId"]]
    assert [(entry["action"], entry.get("user"), entry.get("account"), entry["address"]) for entry in about] == [
        ("submitJob", *who),
        ("getJobStdout", *who),
        ("getJob", None, None, "127.0.0.1"),
        ("terminateJob", *who),
    ]
    assert entries[-1]["jobIds"] == [other["jobId"]]
    logs = (site.home / "audit.log").read_text() + site.log.read_text()
    for secret in (ann.token.split(".")[2], "hunter2", ticket.partition("=")[2], "not-a-token"):
        assert secret not in logs


def test_refusals_cannot_fill_the_disk_and_the_log_can_be_rotated(tmp_path):
    log = AuditLog(path := tmp_path / "audit.log")
    for _ in range(20_000):
        log.record_refusal({"status": 401})
    assert 1000 <= len(path.read_text().splitlines()) < 10_000
    log.record_refusal({"status": 403, "user": "alice"})
    assert "alice" in path.read_text()
    path.rename(tmp_path / "old")
    log.record({"path": "a\nb"})
    assert len(path.read_text().splitlines()) == 1
    assert path.stat().st_mode & 0o777 == 0o600


def test_metrics(site, client):
    def read():
        text = ask(client, site.token(OWN_ACCOUNT, ["admin"]), "/metrics").text
        assert "alice" not in text
        return [sample for family in text_string_to_metric_families(text) for sample in family.samples]

    def total(samples, name, **labels):
        return sum(s.value for s in samples if s.name == f"batchgate_{name}" and labels.items() <= s.labels.items())

    before = read()
    job = client.submit(**HELD)
    for path in (path_of(job), path_of(job), "/v1/jobs/none"):
        client.get(path)
    with client.stream("GET", "/v1/events"):
        after = read()
    for growth, name, labels in (
        (2, "requests_total", {"operation": "getJob", "status": "200"}),
        (1, "requests_total", {"operation": "getJob", "status": "404"}),
        (3, "request_seconds_count", {"operation": "getJob"}),
    ):
        assert total(after, name, **labels) - total(before, name, **labels) == growth
    assert total(after, "live_jobs", drms="local", state="QUEUED_HELD") >= 1
    assert total(after, "open_streams") >= 1
    assert total(after, "drms_up") == 1


def test_an_administrator_lists_and_terminates_across_users(site, client):
    admin = site.client(user=OWN_ACCOUNT, scopes=["admin"])
    with closing(site.client(user="bob")) as bob:
        job, array = client.reaches(client.submit("sleep 300"), "RUNNING"), bob.submit_array(jobTemplates=[HELD] * 2)
        listed = {found["jobId"] for found in admin.everything(f"{admin.drms}/jobs")}
        assert listed >= {job["jobId"], *(member["jobId"] for member in admin.members(array))}
        for resource in (job, array):
            admin.act(resource, "terminate")
        assert outcome(client.wait(job))[:2] == ("FAILED", "terminated")
        assert bob.wait(array)["counts"] == {"FAILED": 2}
    entry = [entry for entry in audit_entries(site) if entry.get("jobId") == job["jobId"]][-1]
    assert (entry["action"], entry["user"], entry["asAdmin"]) == ("terminateJob", OWN_ACCOUNT, True)


def test_retention_forgets_old_jobs_but_keeps_their_files_and_what_is_needed():
    days = 2 / 86_400
    with running_gateway(retention={"job_days": days, "event_days": days, "idempotency_key_days": days}) as gateway:
        client = gateway.client()
        unfinished = client.submit_array(jobTemplates=[{"script": "true"}, HELD])
        eventually(lambda: client.read(unfinished)["counts"].get("DONE"))
        held = client.submit(**HELD)
        array = client.submit_array(jobTemplates=[{"script": "echo member"}])
        request = {"json": {"script": "echo single"}, "headers": {"Idempotency-Key": "once"}}
        job = body(client.post(f"{client.session}/jobs", **request), 201, 202)

        for resource in (job, array):
            eventually(lambda resource=resource: client.get(path_of(resource)).status_code == 404)
        assert stdout_of(job) == "single\n"
        assert Path(array["directory"], "1/stdout").read_text() == "member\n"
        assert client.read(held)["jobState"] == "QUEUED_HELD"
        assert client.read(unfinished)["counts"] == {"DONE": 1, "QUEUED_HELD": 1}
        assert body(client.post(f"{client.session}/jobs", **request), 201, 202)["jobId"] != job["jobId"]


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_backup_of_a_busy_gateway_restores(database, scratch):
    with running_gateway(database=database) as gateway, ThreadPoolExecutor() as pool:
        client = gateway.client()
        jobs = [client.run("exit 3"), client.submit(**HELD)]
        backing_up = pool.submit(command, gateway.env, "backup", scratch / "home")
        while not backing_up.done():
            client.wait(client.submit("true"))
        assert backing_up.result().returncode == 0, backing_up.result().stderr
        assert "overwrites nothing" in command(gateway.env, "backup", scratch / "home").stderr
        assert (scratch / "home").stat().st_mode & 0o777 == 0o700
        gateway.stop()

        def check(settings):
            restored = Gateway(scratch, settings)
            try:
                again = restored.start().client(token=client.token)
                assert [again.read(job)["jobState"] for job in jobs] == ["FAILED", "QUEUED_HELD"]
            finally:
                restored.close()

        if database == "sqlite":
            return check(gateway.settings)
        with new_database() as url:
            subprocess.run(["pg_restore", "--no-owner", "--dbname", url, scratch / "home/batchgate.dump"], check=True)
            return check(gateway.settings | {"database_url": url})


def test_a_newer_schema_is_refused(scratch):
    gateway = Gateway(scratch, {})
    migrate(open_engine(gateway.home, None))
    with closing(sqlite3.connect(gateway.home / "batchgate.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    done = command(gateway.env, "serve", "--port", gateway.port)
    assert done.returncode == 1 and "from a newer batchgate" in done.stderr and "Traceback" not in done.stderr


def test_sqlite_on_nfs_is_refused(tmp_path, monkeypatch):
    mounts = {"/": "ext4", f"{tmp_path}/nfs": "nfs4", f"{tmp_path}/nfs/disk": "xfs"}
    listed = [SimpleNamespace(mountpoint=folder, fstype=kind) for folder, kind in mounts.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: listed)
    (tmp_path / "link").symlink_to(tmp_path / "nfs")
    for home in ("nfs/state", "link"):
        with pytest.raises(SetupError, match="local disk"):
            open_engine(tmp_path / home, None)
    for home in ("nfs2", "nfs/disk/state"):
        open_engine(tmp_path / home, None)


def test_the_doctor_passes_a_sound_gateway_while_it_serves_and_reaps_its_jobs(issuer):
    need_lab_users()
    tables = {"here": drms_table("local"), "slurm": drms_table("slurm")}
    with running_gateway(tables, issuers=[issuer.table(accounts={"ann": "alice"})]) as gateway:
        done = command(gateway.env, "doctor", "--user", "bob")
        assert done.returncode == 0, done.stdout + done.stderr
        assert done.stdout.count("ran as bob") == 2 and issuer.key.kid in done.stdout
        assert not list(gateway.folder.glob("bob-*/jobs/*"))


def test_the_doctor_names_each_fault_with_its_remedy(scratch, issuer):
    need_lab_users()
    gateway, work = Gateway(scratch, {}), {"work_root": f"{scratch}/{{user}}"}
    settings = {
        "issuers": [issuer.table(issuer=issuer.url + "/", accounts={"a": "daemon"})],
        "drms": {
            "closed": drms_table("local", work_root=f"{gateway.home}/work"),
            "deaf": drms_table("local", hint_dir=f"{scratch}/none", **work),
            "lost": {"adapter": "slurm", "env": {"PATH": str(scratch)}},
            "broken": drms_table("local", prologue="exit 9", **work),
        },
    }
    (gateway.home / "batchgate.toml").write_text(tomli_w.dumps(settings))
    done = command(gateway.env, "doctor", "--user", "alice")
    faults = dict(line[6:].split(": ", 1) for line in done.stdout.splitlines() if line.startswith("FAIL"))
    remedies = {
        f"issuer {issuer.url}/": "spelt otherwise",
        "mapped account daemon": "system account",
        "drms closed, work_root": "Set work_root",
        "drms deaf, hint_dir": "install -d -m 1733",
        "drms lost, scheduler": "env in [drms.lost]",
        "drms broken, job": "FAILED",
    }
    assert faults.keys() == remedies.keys(), done.stdout
    assert all(remedy in faults[subject] for subject, remedy in remedies.items()), done.stdout
    assert done.returncode == 1 and "Traceback" not in done.stderr

    (gateway.home / "batchgate.toml").write_text("colour = 1")
    assert "colour: unknown key" in command(gateway.env, "doctor").stdout


def test_root_may_issue_tokens_for_another_accounts_gateway_but_not_serve_it(scratch):
    need_lab_users()
    gateway = Gateway(scratch, {})
    shutil.chown(gateway.home, "alice")
    for arguments in (["token", "bob"], ["rotate-key"]):
        assert command(gateway.env, *arguments).returncode == 0
        assert {path.owner() for path in gateway.home.iterdir()} == {"alice"}
    for arguments in (["serve", "--port", gateway.port], ["doctor"]):
        assert "Run this as that account" in command(gateway.env, *arguments).stderr
