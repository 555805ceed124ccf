"""What a template says is what the program gets."""

import grp
import os
import pwd
from pathlib import Path

from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from tests.support.client import body, problem, stdout_of
from tests.support.gateway import SECRET_VARIABLE

TRAPS = ["", " ", ":", "a,b", "$HOME", "$(id)", "`id`", "%j", "'", '"', "\\", "\r\n", "$$(x)", "$ENV(HOME)", "-n", "*"]
DIRECTIVES = ["\n#SBATCH --hold\n", "\n#PBS -h\n", "\n#BSUB -H\n", "\n#$ -h\n", "\nhold = true\n", '"$_bg_n"']
pieces = st.sampled_from(TRAPS + DIRECTIVES) | st.text(st.characters(codec="utf-8", exclude_characters="\0"))
texts = st.lists(pieces, max_size=4).map("".join)


def environment_of(job):
    return dict(pair.split("=", 1) for pair in stdout_of(job).split("\0") if pair)


def test_arguments_and_variables_arrive_intact(api):
    sent = []

    @settings(max_examples=8, phases=[Phase.explicit, Phase.generate])
    @given(st.lists(texts, min_size=20, max_size=40))
    @example(TRAPS + DIRECTIVES + [chr(code) for code in range(1, 0x200)])
    def submit(values):
        variables = {f"V{at}": value for at, value in enumerate(values)}
        script = 'printf "%s\\0" "$@" ' + " ".join(f'"${name}"' for name in variables)
        sent.append(
            (values, api.submit(remoteCommand="sh", args=["-c", script, "sh", *values], jobEnvironment=variables))
        )

    submit()
    for values, job in sent:
        assert stdout_of(api.wait(job)).split("\0")[:-1] == values + values


def test_a_job_has_its_owners_identity_and_none_of_the_gateways_environment(api):
    identity = api.submit("id -u; id -g; id -G; stat -c %a .")
    variables = environment_of(api.run(remoteCommand="env", args=["-0"]))
    owner = pwd.getpwnam(api.user)
    uid, gid, groups, mode = stdout_of(api.wait(identity)).splitlines()
    assert (int(uid), int(gid), mode) == (owner.pw_uid, owner.pw_gid, "700")
    # Schedulers add a group of their own, with no name, by which they track processes.
    named = {int(group) for group in groups.split()} & {group.gr_gid for group in grp.getgrall()}
    assert named == set(os.getgrouplist(api.user, owner.pw_gid))
    assert (variables["HOME"], variables["USER"]) == (owner.pw_dir, api.user)
    assert not {SECRET_VARIABLE, "BATCHGATE_HOME", "PYTHONPATH", "DRMAA_INDEX_VAR"} & variables.keys()
    assert not [name for name in variables if name.startswith("_bg_")]


def test_placeholders_and_the_drmaa_variables(api):
    words = ["$DRMAA2_HOME_DIR$", "$DRMAA2_WORKING_DIR$/x", "$DRMAA2_INDEX$", "$SESSION_DIR$", "$OTHER$"]
    job = api.run(
        'printf "%s\\n" "$@" "$WHERE"; printenv "$DRMAA_JOB_ID"',
        args=[*words, "$DRMAA2_DOLLAR$DRMAA2_INDEX$"],
        jobEnvironment={"WHERE": "$DRMAA2_WORKING_DIR$"},
    )
    folder, session = job["workingDirectory"], body(api.get(api.session))["directory"]
    expected = [pwd.getpwnam(api.user).pw_dir, f"{folder}/x", "1", session, "$OTHER$", "$DRMAA2_INDEX$", folder]
    assert stdout_of(job).splitlines() == [*expected, job["jobId"]]


def test_streams_are_appended_to_and_start_in_the_working_directory(api, scratch):
    (scratch / "in").write_text("input\n")
    name = "out 50%j, $X: \\é"
    template = {"workingDirectory": str(scratch), "inputPath": "in", "outputPath": name, "joinFiles": True}
    for _ in range(2):
        job = api.run("cat; pwd >&2", errorPath="ignored", **template)
    assert job["workingDirectory"] == str(scratch)
    assert (scratch / name).read_text() == f"input\n{scratch}\n" * 2
    assert not (scratch / "ignored").exists()


def test_a_script_may_name_its_interpreter_and_come_from_windows(api):
    job = api.run('\ufeff#!/bin/bash -e\r\nwords=(a "$1")\r\necho "${words[1]}"\r\nfalse\r\necho no\r\n', args=["b"])
    assert (job["exitStatus"], stdout_of(job)) == (1, "b\n")


def test_the_catalogue_gives_programs_and_their_surroundings(api):
    default = api.submit(application={"name": "echo"}, args=["x"])
    older = api.submit(application={"name": "Echo", "version": "1"})
    wrapped = api.submit('echo "$FROM $P $L"', jobCategory="wrapped", jobEnvironment={"FROM": "job"})
    assert [stdout_of(api.wait(job)) for job in (default, older, wrapped)] == ["two x\n", "one\n", "category 1 1\n"]


def test_slots_and_hosts_are_granted_as_asked(api):
    machine = body(api.get(f"{api.drms}/machines"))["items"][-1]
    demands = {"machineOS": "LINUX", "machineArch": machine["machineArch"], "minPhysMemory": 102_400}
    job = api.run("true", minSlots=2, maxSlots=2, candidateMachines=[machine["name"]], priority=-1, **demands)
    assert (job["jobState"], job["slots"]) == ("DONE", 2)
    assert job["allocatedMachines"] == [{"machineName": machine["name"], "slots": 2}]


def test_what_can_never_run_is_refused_and_leaves_nothing(api):
    cases = [
        ({"queueName": "nowhere"}, "queueName"),
        ({"candidateMachines": ["nohost"]}, "nohost"),
        ({"machineOS": "AIX"}, "machineOS"),
        ({"machineArch": "SPARC"}, "machineArch"),
        ({"minPhysMemory": 2**40}, "minPhysMemory"),
        ({"minSlots": 5000}, "minSlots"),
        ({"nodes": 50}, "nodes"),
        ({"jobCategory": "absent"}, "wrapped"),
        ({"nativeOptions": {"uid": "0"}}, "nativeOptions"),
    ]
    for demand, words in cases:
        assert words in problem(api.post(f"{api.session}/jobs", json={"remoteCommand": "true"} | demand), 422)
    assert api.jobs() == []
    assert not Path(body(api.get(api.session))["directory"]).exists()


def test_each_attribute_that_the_drms_calls_unsupported_is_refused_by_name(api):
    samples = {
        "email": ["a@example.org"],
        "nativeOptions": {"x": "1"},
        "components": [{"minSlots": 1}, {"minSlots": 1}],
        **dict.fromkeys(("emailOnStarted", "emailOnTerminated", "exclusive", "rerunnable"), True),
        **dict.fromkeys(("nodes", "slotsPerProcess", "maxSlots", "priority"), 2),
    }
    offer = body(api.get(api.drms))
    assert len(offer["supportedAttributes"]) + len(offer["unsupportedAttributes"]) > 35
    for name in offer["unsupportedAttributes"]:
        response = api.post(f"{api.session}/jobs", json={"remoteCommand": "true", name: samples.get(name, "x")})
        assert name in problem(response, 422, "UnsupportedAttribute")
