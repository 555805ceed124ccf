"""JSDL through HTTP: the dry run, submission, the way back, and the BES view."""

import json
from pathlib import Path

import pytest

from schemas.identity import Scope
from tests.support.client import body, path_of, problem, stdout_of
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import ROOT

XML = {"Content-Type": "application/xml"}
CORPUS = ROOT.parent / "shared" / "jsdl-corpus"
CATEGORIES = {
    "gpu": {"description": "One GPU", "native_options": {"gres": "gpu:1"}},
    "mpi": {"launcher": ["srun"], "spmd_variations": ["MPI"]},
}


def jsdl(application, rest="", sweep=""):
    return f"""<JobDefinition xmlns="http://schemas.ggf.org/jsdl/2005/11/jsdl">
      <JobDescription><Application>{application}</Application>{rest}</JobDescription>{sweep}</JobDefinition>"""


def posix(executable, *arguments):
    words = "".join(f"<Argument>{argument}</Argument>" for argument in arguments)
    return f"""<POSIXApplication xmlns="http://schemas.ggf.org/jsdl/2005/11/jsdl-posix">
      <Executable>{executable}</Executable>{words}</POSIXApplication>"""


def sweep(match, end):
    return f"""<Sweep xmlns="http://schemas.ogf.org/jsdl/2009/03/sweep"><Assignment><DocumentNode>
      <NamespaceBinding prefix="p" ns="http://schemas.ggf.org/jsdl/2005/11/jsdl-posix"/><Match>{match}</Match>
      </DocumentNode><LoopInteger xmlns="http://schemas.ogf.org/jsdl/2009/03/sweep/functions" start="1" end="{end}"/>
      </Assignment></Sweep>"""


def test_the_dry_run_shows_the_native_submission_and_runs_nothing(slurm):
    document = jsdl(posix("echo", "x"), sweep=sweep("//p:Argument", 300))
    params = {"queueName": "batch", "wallclockTime": 90, "maxParallel": 4}
    answer = body(slurm.post(f"{slurm.drms}/translate", content=document, headers=XML, params=params))
    assert (answer["count"], answer["problems"]) == (300, [])
    assert [template["args"] for template in answer["templates"][:2]] == [["1"], ["2"]]
    assert {"sbatch", "--partition=batch", "--time=2"} <= set(answer["native"]["command"])
    assert slurm.jobs() == []


def test_the_dry_run_lists_all_that_would_stop_any_kind_of_document(local):
    def problems(document):
        return json.dumps(body(local.post(f"{local.drms}/translate", json=document))["problems"])

    template = {
        "remoteCommand": "true",
        "email": ["a@example.org"],
        "queueName": "nowhere",
        "maxSlots": 1,
        "minSlots": 2,
    }
    for document in (template, {"jobTemplate": template, "beginIndex": 1, "endIndex": 5}):
        assert all(word in problems(document) for word in ("email", "nowhere", "maxSlots"))
    assert "remoteCommand" in problems({"remoteComand": "true"})
    assert "beginIndex must" in problems({"jobTemplate": {"script": "true"}, "beginIndex": 2, "endIndex": 1})
    assert "Split it" in problems({"jobTemplate": {"script": "true"}, "beginIndex": 1, "endIndex": 10**9})
    assert problems({"script": "true"}) == "[]"


def test_a_problem_stops_submission_unless_it_is_waived(local):
    document = jsdl(posix("echo", "hi"), "<Resources><TotalDiskSpace><Exact>1</Exact></TotalDiskSpace></Resources>")
    response = local.post(f"{local.session}/jobs", content=document, headers=XML)
    (found,) = body(response, 422)["problems"]
    assert (found["line"], found["path"].endswith("TotalDiskSpace")) == (3, True)
    response = local.post(f"{local.session}/jobs", content=document, headers=XML, params={"ignore": found["name"]})
    assert stdout_of(local.wait(body(response, 201, 202))) == "hi\n"
    assert "line 1" in problem(local.post(f"{local.session}/jobs", content="<a><b></a>", headers=XML), 400)
    swept = jsdl(posix("echo", "x"), sweep=sweep("//p:Argument", 2))
    assert "arrays" in problem(local.post(f"{local.session}/jobs", content=swept, headers=XML), 422)
    assert "JSDL" in problem(local.post(f"{local.session}/jobs?queueName=default", json={"script": "true"}), 422)


@pytest.mark.parametrize("kind", ["application/xml", "application/jsdl+json"])
def test_a_native_job_can_be_read_as_jsdl_and_run_again(local, kind):
    template = {"remoteCommand": "echo", "args": ["a <b>"], "labels": {"k": "v"}, "resourceLimits": {"CPU_TIME": 9}}
    document = local.get(f"{path_of(local.run(**template))}/template", headers={"Accept": kind})
    assert document.headers["content-type"] == kind
    again = body(
        local.post(f"{local.session}/jobs", content=document.content, headers={"Content-Type": kind}), 201, 202
    )
    assert body(local.get(f"{path_of(again)}/template")) == template
    assert b"JobDefinition" in local.get(f"{path_of(again)}/jsdl").content


@pytest.mark.skipif(not CORPUS.is_dir(), reason="the public JSDL corpus is not beside the project")
def test_every_file_of_the_corpus_gets_an_answer(local):
    for name, expected in json.loads((CORPUS / "expected.json").read_text()).items():
        response = local.post(f"{local.drms}/translate", content=(CORPUS / name).read_bytes(), headers=XML)
        if expected["well_formed"]:
            assert body(response)["count"] == (expected["sweep_jobs"] or 1), name
        else:
            assert "line" in problem(response, 400), name


def test_a_staged_sweep_a_gpu_category_and_an_spmd_job_run_on_slurm():
    with running_gateway({"cluster": drms_table("slurm", categories=CATEGORIES)}) as gateway:
        api = gateway.client()
        assert body(api.get(api.drms))["jobCategoryDescriptions"] == {"gpu": "One GPU"}
        body(api.put(f"{api.session}/files/in.txt", content="a\nb\nc\n"), 200, 201, 204)
        staging = """<DataStaging><FileName>in</FileName><Source><URI>in.txt</URI></Source></DataStaging>
          <DataStaging><FileName>stdout</FileName><Target><URI>out/N</URI></Target></DataStaging>"""
        both = "//p:Argument[2]</Match></DocumentNode><DocumentNode><Match>substring(//*:Target/*:URI, 5)"
        document = jsdl(posix("head", "-n", "0", "in"), staging, sweep(both, 2))
        array = body(api.post(f"{api.session}/arrays", content=document, headers=XML), 201, 202)

        def submit(application, **params):
            return body(
                api.post(f"{api.session}/jobs", content=jsdl(application), headers=XML, params=params), 201, 202
            )

        gpu = submit(posix("printenv", "SLURMD_NODENAME", "SLURM_JOB_GPUS"), jobCategory="gpu")
        spmd = submit("""<SPMDApplication xmlns="http://schemas.ogf.org/jsdl/2007/02/jsdl-spmd">
          <Executable>printenv</Executable><Argument>SLURMD_NODENAME</Argument>
          <NumberOfProcesses>4</NumberOfProcesses><ProcessesPerHost>2</ProcessesPerHost>
          <SPMDVariation>http://www.ogf.org/jsdl/2007/02/jsdl-spmd/MPI</SPMDVariation></SPMDApplication>""")

        assert api.wait(array)["counts"] == {"DONE": 2}
        assert [set(job["sweepValues"].values()) for job in api.members(array)] == [{"1"}, {"2"}]
        out = Path(body(api.get(api.session))["directory"]) / "out"
        assert [(out / name).read_text() for name in "12"] == ["a\n", "a\nb\n"]
        assert stdout_of(api.wait(gpu)).split()[0] == "n3"
        spmd = api.wait(spmd)
        hosts = [machine["machineName"] for machine in spmd["allocatedMachines"]]
        assert (len(hosts), sorted(stdout_of(spmd).split())) == (2, sorted(hosts * 2))


def test_the_bes_view():
    with running_gateway() as gateway:
        api, admin = gateway.client(), gateway.client(scopes=[Scope.ADMIN])
        bes = f"{api.drms}/bes"

        def create(*command, **params):
            return api.post(f"{bes}/activities", content=jsdl(posix(*command)), headers=XML, params=params)

        def ask(operation, *ids):
            return body(api.post(f"{bes}/activities/{operation}", json={"activityIdentifiers": ids}))["items"]

        created = [create("true"), create("false"), create("sleep", "100"), create("true", submitAsHold=True)]
        ids = finished, failed, running, held = [body(answer, 201, 202)["activityIdentifier"] for answer in created]
        api.wait({"jobId": finished}), api.wait({"jobId": failed}), api.wait({"jobId": running}, "started")
        *statuses, unknown = ask("statuses", *ids, "absent")
        assert [(item["activityStatus"]["state"], item["activityStatus"].get("subState")) for item in statuses] == [
            ("Finished", None),
            ("Failed", "exit_status"),
            ("Running", "Executing"),
            ("Pending", "Held"),
        ]
        assert unknown["fault"]["code"] == "UnknownActivityIdentifier"
        assert "sleep" in json.dumps(ask("documents", running)[0]["jobDefinition"])
        late, *stopped = ask("terminate", finished, running, held)
        assert (late["terminated"], late["fault"]["code"]) == (False, "CantApplyOperationToCurrentState")
        assert [(item["terminated"], item["activityStatus"]["state"]) for item in stopped] == [(True, "Cancelled")] * 2

        problem(api.put(f"{bes}/accepting", json={"accepting": False}), 403)
        body(admin.put(f"{bes}/accepting", json={"accepting": False}))
        gateway.stop(), gateway.start()
        attributes = body(api.get(f"{bes}/attributes", params={"containedResources": False}))
        assert (attributes["isAcceptingNewActivities"], attributes["totalNumberOfActivities"]) == (False, 4)
        assert (attributes["activityReferences"], len(attributes["resourceDescriptions"])) == (ids[::-1], 1)
        assert "containedResources" not in attributes
        for refused in (
            create("true"),
            api.post(f"{api.session}/jobs", json={"script": "true"}),
            api.post(f"{api.session}/arrays", json={"jobTemplates": [{"script": "true"}]}),
            api.post(f"/v1/jobs/{failed}/retry"),
        ):
            assert "intake" in problem(refused, 503)
        body(admin.put(f"{bes}/accepting", json={"accepting": True}))
        body(create("true"), 201, 202)
