"""Slurm with slurmdbd: accounts, and the verdicts for jobs that the controller has forgotten."""

from pathlib import Path

from adapters.slurm.nodes import release_of
from tests.support.client import eventually, outcome, problem
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import private_lab

UNTIL_TOLD = "touch ready; until [ -e go ]; do sleep 0.1; done; exit $1"


def file_of(job, name):
    return Path(job["workingDirectory"]) / name


def check_accounts(api, lab):
    for account in ("biology", "nonesuch"):
        response = api.post(f"{api.session}/jobs", json={"script": "true", "accountingId": account})
        assert "Invalid account" in problem(response, 403, "DeniedByDrms")
    assert api.jobs() == []
    job = api.run("true", accountingId="physics")
    eventually(lambda: lab.run("sacct", "-nPX", "-oAccount", f"--jobs={job['nativeId']}") == "physics\n")


def check_submit_limit(gateway, lab):
    """Slurm counts each task, so the whole array would be refused for ever."""
    lab.run("sacctmgr", "-i", "modify", "user", "bob", "set", "MaxSubmitJobs=3")
    eventually(lambda: "MaxSubmitJobs=3" in lab.run("scontrol", "show", "assoc_mgr", "users=bob"))
    bob = gateway.client(user="bob")
    array = bob.submit_array(jobTemplate={"script": "true"}, beginIndex=1, endIndex=4)
    assert bob.wait(array)["counts"] == {"DONE": 4}


def test_accounting_refuses_bad_accounts_and_tells_how_purged_jobs_ended():
    """One cluster for all, since it is slow to start."""
    with (
        private_lab("slurm", SLURM_LAB_ACCOUNTING="1", SLURM_LAB_SETTINGS="MinJobAge=2") as lab,
        running_gateway({"cluster": drms_table("slurm", lab, record_grace=5)}) as gateway,
    ):
        api = gateway.client()
        check_accounts(api, lab)
        check_submit_limit(gateway, lab)

        def waiting(status=0, host="n1", **template):
            return api.submit(UNTIL_TOLD, args=[str(status)], candidateMachines=[host], **template)

        jobs = {
            "success": waiting(),
            "exit 3": waiting(3),
            "exit 200": waiting(200),
            "killed": waiting(),
            "cancelled": waiting(),
            "node failure": waiting(host="n2"),
            "rerun": waiting(4, host="n2", rerunnable=True),
        }
        template = {"script": UNTIL_TOLD, "args": ["$DRMAA2_INDEX$"], "candidateMachines": ["n3"]}
        jobs["task 1"], jobs["task 2"] = api.members(api.submit_array(jobTemplate=template, beginIndex=1, endIndex=2))
        parts = [{"candidateMachines": [host]} for host in ("n1", "n3")]
        jobs["components"] = api.submit(UNTIL_TOLD, args=["5"], components=parts)
        for job in jobs.values():
            eventually(file_of(job, "ready").exists)
            api.reaches(job, "RUNNING")
        running = list(jobs.values())
        held = {"script": "true", "submitAsHold": True}
        jobs["held"] = api.submit(**held)
        jobs["held task"], _ = api.members(api.submit_array(jobTemplate=held, beginIndex=1, endIndex=2))
        ids = {name: api.read(job)["nativeId"] for name, job in jobs.items()}

        gateway.stop()
        lab.run("scancel", ids["cancelled"], ids["held"], ids["held task"].partition("_")[0])
        lab.run("scancel", "--batch", "--signal=KILL", ids["killed"])
        file_of(jobs["rerun"], "ready").unlink()
        lab.run("scontrol", "update", "node=n2", "state=down", "reason=test")

        def is_rerun():
            lab.run("scontrol", "update", f"job={ids['rerun']}", "ExcNodeList=n2", "StartTime=now", check=False)
            return file_of(jobs["rerun"], "ready").exists()

        eventually(is_rerun)
        for job in running:
            file_of(job, "go").touch()
        eventually(lambda: not lab.run("squeue", "--noheader", "--states=all"))
        for job in running:  # Without its ending, the record leaves the verdict to accounting.
            record = gateway.folder / "alice-cluster/records" / job["jobId"]
            record.write_text(record.read_text().partition("@run")[0])
        gateway.start()

        ended = {name: api.wait(job) for name, job in jobs.items()}
        # An older sacct shows a status of 128 or more less 128, so it can only narrow a status down to two.
        exact = release_of(lab.run("sacct", "-V")) >= (25, 11)
        statuses = {"exit 3": 3, "exit 200": 200, "rerun": 4, "task 1": 1, "task 2": 2, "components": 5}
        assert {name: outcome(job) for name, job in ended.items()} == {
            "success": ("DONE", None, 0, None),
            "killed": ("FAILED", "signal", None, "SIGKILL"),
            "node failure": ("FAILED", "node_failure", None, None),
            **dict.fromkeys(("cancelled", "held", "held task"), ("FAILED", "terminated", None, None)),
            **{name: ("FAILED", "exit_status", status if exact else None, None) for name, status in statuses.items()},
        }
        for name, status in statuses.items():
            assert (f"status {status}." if exact else f"status {status % 128} or {status % 128 + 128}") in ended[name][
                "annotation"
            ]
