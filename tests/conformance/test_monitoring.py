import pytest

from tests.support.client import body, eventually, problem, stdout_of
from tests.support.labs import need_lab, need_lab_users


def machines(api, **params):
    return body(api.get(f"{api.drms}/machines", params=params))


def names(api, **params):
    return [machine["name"] for machine in machines(api, **params)["items"]]


def test_machines_come_whole_by_name_or_by_the_page(api):
    answer = machines(api)
    assert answer["asOf"] and "next" not in answer
    for machine in answer["items"]:
        assert min(machine["sockets"], machine["coresPerSocket"], machine["threadsPerCore"]) >= 1
        assert machine["machineOS"] == "LINUX" and machine["physMemory"] > 0 and machine["attributes"]["slots"] > 0
    known = [machine["name"] for machine in answer["items"]]
    assert names(api, name=[known[-1], "nowhere"]) == known[-1:]
    assert [machine["name"] for machine in api.everything(f"{api.drms}/machines", limit=1)] == known


def test_requirements_filter_machines_and_place_jobs(api):
    name = names(api)[-1]
    expression = f'name == "{name}" && physMemory >= 1e3 && attributes.slots > 0'
    assert names(api, requirements=expression) == [name]
    assert names(api, requirements="attributes.unheardOf > 0") == []
    job = api.run("true", requirements=expression)
    assert [machine["machineName"] for machine in job["allocatedMachines"]] == [name]
    refused = api.post(f"{api.session}/jobs", json={"script": "true", "requirements": "physMemory < 0"})
    assert "No machine can meet the requirements" in problem(refused, 422, "InvalidArgument")


def test_queues_count_their_waiting_jobs(api):
    if "queueName" in body(api.get(api.drms))["unsupportedAttributes"]:
        assert body(api.get(f"{api.drms}/queues"))["items"] == []
        return
    api.submit("true", submitAsHold=True)
    eventually(lambda: any(q["attributes"]["waitingJobs"] for q in body(api.get(f"{api.drms}/queues"))["items"]))


def test_jobs_of_all_sessions_are_listed_to_their_owner_alone(gateway, api):
    need_lab_users()
    other, bob = gateway.client(api.drms_name), gateway.client(api.drms_name, user="bob")
    jobs = [client.submit("true", submitAsHold=True, jobName=api.session_name) for client in (api, other)]
    listed = api.everything(f"{api.drms}/jobs", jobName=api.session_name, limit=1)
    assert [job["jobId"] for job in listed] == [job["jobId"] for job in jobs]
    assert {job["jobOwner"] for job in bob.everything(f"{api.drms}/jobs")} <= {"bob"}


def test_jobs_that_were_submitted_elsewhere_are_listed_among_ours(gateway, slurm):
    lab, name = need_lab("slurm"), slurm.session_name
    options = ("--parsable", "--hold", "--array=1-3", f"--job-name={name}", "--output=/dev/null", "--wrap=true")
    number = lab.run("sbatch", *options, user="alice").strip()
    try:
        ours = slurm.submit("true", submitAsHold=True, jobName=name)

        def listed(client=slurm, **filters):
            return [job["jobId"] for job in client.everything(f"{slurm.drms}/jobs", jobName=name, limit=2, **filters)]

        eventually(lambda: len(listed()) == 4)
        assert sorted(listed()) == [f"{number}_1", f"{number}_2", f"{number}_3", ours["jobId"]]
        assert listed(order="newest", jobState="QUEUED_HELD", queueName="batch")[-1] == f"{number}_1"
        assert listed(jobState="RUNNING") == listed(label="a") == listed(gateway.client("slurm", user="bob")) == []
    finally:
        lab.run("scancel", number)


def test_a_queue_of_another_group_is_not_listed(gateway, slurm):
    def queues(client):
        return {queue["name"]: queue["attributes"] for queue in body(client.get(f"{slurm.drms}/queues"))["items"]}

    assert set(queues(slurm)) == {"batch", "vip"} and queues(slurm)["batch"]["maxWallclockTime"] == 86_400
    assert set(queues(gateway.client("slurm", user="bob"))) == {"batch"}


@pytest.mark.parametrize(
    ("expression", "host"),
    [("attributes.gpus > 0", "n3"), ('"small" in attributes.features', "n1"), ("physMemory >= 5000000", "n2")],
)
def test_a_job_lands_only_where_it_may(slurm, expression, host):
    assert stdout_of(slurm.run('echo "$SLURMD_NODENAME"', requirements=expression)) == f"{host}\n"
