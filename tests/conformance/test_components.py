"""Heterogeneous jobs. Slurm starts them only from its backfill, so they get a cluster to themselves."""

import time

import pytest

from tests.jsdl.documents import arguments, element
from tests.jsdl.documents import job as definition
from tests.support.client import body, eventually, outcome, problem, stdout_of
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import private_lab

CATEGORIES = {
    "first": {"environment": {"FIRST": "1"}},
    "gpu": {"native_options": {"gres": "gpu:1"}, "prologue": "export GPU=$CUDA_VISIBLE_DEVICES"},
    "mpi": {"launcher": ["srun"]},
}
SMALL, BIG = ({"requirements": f'"{feature}" in attributes.features'} for feature in ("small", "big"))


def shell(text, *args):
    return {"remoteCommand": "sh", "args": ["-c", text, *args]}


@pytest.fixture(scope="module")
def cluster():
    with private_lab("slurm") as lab:
        tables = {"slurm": drms_table("slurm", lab, categories=CATEGORIES, poll_interval=1)}
        with running_gateway(tables) as gateway:
            gateway.lab = lab
            yield gateway


@pytest.fixture
def slurm(cluster):
    with cluster.client() as client:
        yield client


def test_each_component_runs_once_on_its_own_machines_and_all_at_once(slurm):
    meet = 'touch "at-$SLURMD_NODENAME"; until [ -e at-n1 ] && [ -e at-n3 ]; do sleep 0.1; done; '
    report = shell(meet + 'echo "$SLURMD_NODENAME $JOB first=$FIRST gpu=$GPU [$0|$1]"', ":", "a 'b'\r\n$c")
    parts = [SMALL | report | {"jobCategory": "first", "minSlots": 2}, report | {"jobCategory": "gpu", "minSlots": 3}]
    job = slurm.run(components=parts, jobEnvironment={"JOB": "x"})
    assert outcome(job) == ("DONE", None, 0, None)
    assert sorted(stdout_of(job).split("$c]\n")) == [
        "",
        "n1 x first=1 gpu= [:|a 'b'\r\n",
        "n3 x first= gpu=0 [:|a 'b'\r\n",
    ]
    assert job["allocatedMachines"] == [{"machineName": "n1", "slots": 2}, {"machineName": "n3", "slots": 3}]
    assert job["slots"] == 5


def test_a_launcher_starts_processes_on_its_own_component(slurm):
    where = {"remoteCommand": "printenv", "args": ["SLURMD_NODENAME"], "jobCategory": "mpi"}
    job = slurm.run(components=[SMALL | where | {"minSlots": 2}, BIG | where | {"minSlots": 3, "minPhysMemory": 10**6}])
    assert sorted(stdout_of(job).split()) == ["n1", "n1", "n2", "n2", "n2"]


def test_a_component_inherits_no_demands_from_the_one_before(slurm):
    job = slurm.run("true", components=[BIG | {"minPhysMemory": 7 * 10**6}, SMALL, {"jobCategory": "gpu"}])
    assert [machine["machineName"] for machine in job["allocatedMachines"]] == ["n2", "n1", "n3"]
    assert job["jobState"] == "DONE"


@pytest.mark.parametrize("repeated", [False, True])
def test_the_jobs_own_command_runs_once_on_the_first_component(slurm, repeated):
    command = shell('echo "$SLURMD_NODENAME"')
    assert stdout_of(slurm.run(components=[BIG | command if repeated else BIG, SMALL], **command)) == "n2\n"


def test_a_list_of_jsdl_documents_runs_each_program_once(slurm):
    hosts = (element("CandidateHosts", element("HostName", name)) for name in ("n3", "n1"))
    parts = [definition(arguments("SLURMD_NODENAME"), host, executable="printenv") for host in hosts]
    headers = {"Content-Type": "application/xml"}
    job = body(slurm.post(f"{slurm.session}/jobs", content=element("Components", *parts), headers=headers), 201, 202)
    assert sorted(stdout_of(slurm.wait(job)).split()) == ["n1", "n3"]


@pytest.mark.parametrize("failing", [0, 1])
def test_the_first_failure_ends_the_whole_job(slurm, failing):
    parts = [
        place | shell("sleep 1; exit 3" if at == failing else "sleep 600") for at, place in enumerate((SMALL, BIG))
    ]
    assert outcome(slurm.run(components=parts)) == ("FAILED", "exit_status", 3, None)


def test_control_acts_on_all_components(cluster, slurm, scratch):
    beat = shell(f'while echo >>"{scratch}/$SLURMD_NODENAME"; do sleep 0.05; done')

    def beating():
        before = [(scratch / host).stat().st_size for host in ("n1", "n2")]
        time.sleep(0.3)
        return [(scratch / host).stat().st_size > size for host, size in zip(("n1", "n2"), before, strict=True)]

    job = slurm.submit(components=[SMALL | beat, BIG | beat], submitAsHold=True)
    assert job["jobState"] == "QUEUED_HELD"
    slurm.act(job, "release")
    eventually(lambda: (scratch / "n1").exists() and (scratch / "n2").exists())
    slurm.reaches(job, "RUNNING")
    waiting = slurm.submit(components=[SMALL | {"exclusive": True}, BIG], script="true")
    for action, state in (("hold", "QUEUED_HELD"), ("release", "QUEUED"), ("terminate", "FAILED")):
        slurm.act(waiting, action)
        slurm.reaches(waiting, state)
    for action, state in (("suspend", "SUSPENDED"), ("resume", "RUNNING"), ("terminate", "FAILED")):
        slurm.act(job, action)
        slurm.reaches(job, state)
        eventually(lambda state=state: beating() == [state == "RUNNING"] * 2)
    assert slurm.read(job)["jobSubState"] == "terminated"
    eventually(lambda: cluster.lab.run("squeue", "--noheader") == "")


def test_two_commands_for_the_first_component_are_refused(slurm):
    template = {"remoteCommand": "true", "components": [{"remoteCommand": "false"}, {}]}
    assert "first component" in problem(slurm.post(f"{slurm.session}/jobs", json=template), 422)


def test_other_schedulers_refuse_components_by_name(api):
    if "components" in body(api.get(api.drms))["supportedAttributes"]:
        assert api.drms_name == "slurm"
    else:
        refused = api.post(f"{api.session}/jobs", json={"script": "true", "components": [{}, {}]})
        assert "components" in problem(refused, 422, "UnsupportedAttribute")
