"""What each element means."""

import base64

import pytest

from tests.jsdl.documents import arguments, element, exact, job, problem, staging, template, translate


def test_limits_are_converted_to_the_templates_units():
    limits = {
        "WallTimeLimit": 90,
        "FileSizeLimit": 1025,
        "CoreDumpLimit": 0,
        "DataSegmentLimit": 2048,
        "OpenDescriptorsLimit": 64,
        "StackSizeLimit": 8388608,
        "CPUTimeLimit": 30,
        "VirtualMemoryLimit": "1E9",
    }
    made = template(job("".join(element(*pair) for pair in limits.items()), exact("TotalCPUTime", 20)))
    assert made["resourceLimits"] == {
        "WALLCLOCK_TIME": 90,
        "FILE_SIZE": 2,
        "CORE_FILE_SIZE": 0,
        "DATA_SIZE": 2,
        "OPEN_FILES": 64,
        "STACK_SIZE": 8192,
        "CPU_TIME": 20,
        "VIRTUAL_MEMORY": 976563,
    }


@pytest.mark.parametrize("text", ["-1", "1.5", "1h", "NaN", "INF", "1e400", "1,000"])
def test_a_bad_limit_cannot_be_waived(text):
    assert problem(job(element("WallTimeLimit", text)), ignore=["WallTimeLimit"]).path.endswith("WallTimeLimit")


@pytest.mark.parametrize("name", ["MemoryLimit", "LockedMemoryLimit", "PipeSizeLimit", "ThreadCountLimit"])
def test_a_limit_that_cannot_be_kept_is_a_problem(name):
    assert problem(job(element(name, 5))).name == name


def test_arguments_keep_their_text():
    written = arguments("a  b", "", "$HOME;'x'", "one\ntwo") + '<Argument xml:space="preserve"> a\n</Argument>'
    assert template(job(written))["args"] == ["a  b", "", "$HOME;'x'", "one two", " a\n"]
    assert template(job(arguments("one\ntwo"), kind="HPCProfileApplication"))["args"] == ["one\ntwo"]


def test_text_that_spells_a_placeholder_stays_text():
    assert template(job(arguments("$SESSION_DIR$DRMAA2_INDEX$")))["args"] == [
        "$DRMAA2_DOLLAR$SESSION_DIR$DRMAA2_DOLLAR$DRMAA2_INDEX$"
    ]


def test_variables_must_be_clear():
    assert problem(job(element("Environment", "1", name="a-b"))).name == "Environment"
    twice = element("Environment", "1", name="A") + element("Environment", "2", name="A")
    assert "another value" in problem(job(twice)).message


def test_a_job_needs_a_program_or_files_to_stage():
    assert "nothing to run" in problem(job(executable=None)).message
    assert template(job(executable=None, rest=staging("f", source="g")))["script"] == "true"


def test_an_application_name_can_name_a_category():
    named = job().replace("<Application>", "<Application><ApplicationName>GPU</ApplicationName>")
    assert template(named) == {"remoteCommand": "run", "application": {"name": "GPU"}, "jobCategory": "gpu"}


def test_a_second_project_needs_a_choice():
    document = job(rest=element("JobIdentification", element("JobProject", "a"), element("JobProject", "b")))
    assert problem(document).name == "JobProject"
    assert template(document, accountingId="b")["accountingId"] == "b"


def between(low, high, **open_end):
    return element("Range", element("LowerBound", low, **open_end), element("UpperBound", high, **open_end))


@pytest.mark.parametrize(
    ("count", "least", "most"),
    [
        ("<Exact>8.0</Exact>", 8, 8),
        ('<Exact epsilon="1.5">8</Exact>', 7, 9),
        ("<Exact>8</Exact><Exact>3</Exact><Exact>2</Exact>", 2, 3),
        ("<Exact>0</Exact>", None, None),
        ("<LowerBoundedRange>2.5</LowerBoundedRange>", 3, None),
        ('<LowerBoundedRange exclusiveBound="1">4</LowerBoundedRange>', 5, None),
        ('<UpperBoundedRange exclusiveBound="true">4</UpperBoundedRange>', 1, 3),
        ("<UpperBoundedRange>INF</UpperBoundedRange>", 1, None),
        ("<UpperBoundedRange>8</UpperBoundedRange><LowerBoundedRange>2</LowerBoundedRange>", 2, 8),
        ("<UpperBoundedRange>2</UpperBoundedRange><LowerBoundedRange>8</LowerBoundedRange>", 1, 2),
        (between(2, 8, exclusiveBound="true"), 3, 7),
    ],
)
def test_range_values(count, least, most):
    made = template(job(resources=element("TotalCPUCount", count)))
    assert (made.get("minSlots"), made.get("maxSlots")) == (least, most)


@pytest.mark.parametrize(
    "count",
    ["<Exact>2.5</Exact>", "<Exact>-1</Exact>", "<Exact>INF</Exact>", "<Exact>NaN</Exact>", between(8, 2)],
)
def test_a_count_that_admits_nothing_is_a_problem(count):
    assert problem(job(resources=element("TotalCPUCount", count))).line == 4


def test_a_count_past_all_bounds_is_a_problem():
    assert "minSlots" in problem(job(resources=exact("TotalCPUCount", "1e30"))).message


@pytest.mark.parametrize(
    ("counts", "nodes", "slots"),
    [
        ({"IndividualCPU": 4, "TotalResource": 3}, 3, 12),
        ({"IndividualCPU": 4, "TotalCPU": 8}, 2, 8),
        ({"IndividualCPU": 4}, 1, 4),
        ({"TotalResource": 2}, 2, None),
    ],
)
def test_counts_of_cpus_and_hosts_combine(counts, nodes, slots):
    made = template(job(resources="".join(exact(f"{name}Count", count) for name, count in counts.items())))
    assert (made["nodes"], made.get("minSlots")) == (nodes, slots)


def test_counts_that_contradict_each_other_are_a_problem():
    counts = exact("IndividualCPUCount", 4) + exact("TotalResourceCount", 3) + exact("TotalCPUCount", 8)
    assert "No number of hosts fits" in problem(job(resources=counts)).message


def test_the_hpc_basic_profile_is_acted_on():
    resources = """
        <CandidateHosts><HostName>n1</HostName><HostName>n2</HostName></CandidateHosts>
        <ExclusiveExecution>1</ExclusiveExecution>
        <OperatingSystem>
          <OperatingSystemType><OperatingSystemName>Linux</OperatingSystemName></OperatingSystemType>
          <OperatingSystemVersion>6</OperatingSystemVersion>
        </OperatingSystem>
        <CPUArchitecture><CPUArchitectureName>x86_64</CPUArchitectureName></CPUArchitecture>"""
    assert template(job(resources=resources, kind="HPCProfileApplication")) == {
        "remoteCommand": "run",
        "candidateMachines": ["n1", "n2"],
        "exclusive": True,
        "machineOS": "LINUX",
        "machineArch": "X64",
        "requirements": 'machineOSVersion.major == "6"',
    }


def test_totals_are_shared_among_the_hosts():
    amounts = {
        "TotalResourceCount": 2,
        "TotalPhysicalMemory": 2**30,
        "IndividualCPUTime": 30,
        "v:WallclockTime": 9,
    }
    made = template(job(resources="".join(exact(*pair) for pair in amounts.items())))
    assert (made["minPhysMemory"], made["resourceLimits"]) == (2**19, {"CPU_TIME": 60, "WALLCLOCK_TIME": 9})


@pytest.mark.parametrize("name", ["IndividualCPUSpeed", "IndividualNetworkBandwidth", "TotalDiskSpace"])
def test_a_resource_that_cannot_be_promised_is_a_problem(name):
    assert problem(job(resources=exact(name, 1000))).name == name


def spmd(resources="", variation="OpenMPI", **counts):
    program = "".join(element(*pair) for pair in counts.items())
    uri = f"http://www.ogf.org/jsdl/2007/02/jsdl-spmd/{variation}"
    return job(program + element("SPMDVariation", uri), resources, kind="SPMDApplication")


@pytest.mark.parametrize(
    ("document", "slots", "nodes", "width"),
    [
        (spmd(NumberOfProcesses=8), 8, None, None),
        (spmd(NumberOfProcesses=8, ProcessesPerHost=4), 8, 2, None),
        (spmd(NumberOfProcesses=4, ProcessesPerHost=2, ThreadsPerProcess=3), 12, 2, 3),
        (spmd(exact("TotalResourceCount", 3), ProcessesPerHost=2), 6, 3, None),
        (spmd(exact("TotalCPUCount", 8), NumberOfProcesses=2), 8, None, 4),
        (spmd(exact("TotalCPUCount", 8), NumberOfProcesses=""), 8, None, None),
    ],
    ids=range(6),
)
def test_processes_become_slots(document, slots, nodes, width):
    made = template(document)
    assert (made["minSlots"], made.get("nodes"), made.get("slotsPerProcess")) == (slots, nodes, width)


def test_threads_are_told_to_the_program():
    assert template(spmd(ThreadsPerProcess=3))["jobEnvironment"] == {"OMP_NUM_THREADS": "3"}


def test_more_processes_than_cpus_is_a_problem():
    assert problem(spmd(exact("TotalCPUCount", 2), NumberOfProcesses=8)).name == "TotalCPUCount"


def test_variations_map_to_categories():
    for variation, category in (("openmpi", "mpi"), ("MPI", "mpi"), ("PVM", "pvm")):
        assert template(spmd(variation=variation))["jobCategory"] == category
    assert "On offer: OpenMPI" in problem(spmd(variation="POE")).message
    assert template(spmd(variation="POE"), jobCategory="gpu")["jobCategory"] == "gpu"


@pytest.mark.parametrize(
    ("name", "text", "path"),
    [
        ("DATA", "/a", "/mnt/data/a"),
        ("DATA", "", "/mnt/data"),
        ("HOME", "a", "$DRMAA2_HOME_DIR$/a"),
        ("ROOT", "a", "/a"),
        ("projects", "a", "/projects/a"),
        ("SCRATCH", "a", "a"),
        ("SCRATCH", "", "$DRMAA2_WORKING_DIR$"),
    ],
)
def test_file_systems(name, text, path):
    declared = element("FileSystem", element("MountPoint", "/mnt/data/"), name="DATA")
    assert template(job(element("Argument", text, filesystemName=name), declared))["args"] == [path]


def test_scratch_is_the_same_place_from_any_working_directory():
    program = element("WorkingDirectory", "w", filesystemName="TMP") + element("Output", "o", filesystemName="TMP")
    made = template(job(program))
    assert (made["workingDirectory"], made["outputPath"]) == ("w", "../o")


def test_an_unknown_file_system_is_a_problem():
    assert problem(job(element("Output", "o", filesystemName="TAPE"))).name == "FilesystemName"
    assert problem(job(resources=element("FileSystem", name="TAPE"))).name == "FileSystem"


@pytest.mark.parametrize(
    ("uri", "source"),
    [
        ("HTTPS://host/a?b=%20", "https://host/a?b=%20"),
        ("file:///a%20b", "/a b"),
        ("file://localhost/a", "/a"),
        ("file://./a", "a"),
        ("in/100%25", "in/100%25"),
    ],
)
def test_locations(uri, source):
    assert template(job(rest=staging("f", source=uri)))["staging"] == [{"fileName": "f", "source": source}]


def test_a_source_without_uri_is_an_upload():
    assert template(job(rest=staging("f", "<Source/>")))["staging"] == [{"fileName": "f", "source": "f"}]


def basic(login):
    return {"Authorization": "Basic " + base64.b64encode(login).decode()}


def test_credentials_become_headers():
    token = "<Credential><UsernameToken><Username>u</Username><Password>p</Password></UsernameToken></Credential>"
    [entry] = template(job(rest=staging("f", token, source="https://a/f")))["staging"]
    assert entry["headers"] == basic(b"u:p")


def test_a_password_in_one_uri_never_reaches_the_other_host():
    made = template(job(rest=staging("f", source="https://u:p%40@a/f", target="https://b/f")))
    assert made["staging"] == [
        {"fileName": "f", "source": "https://a/f", "headers": basic(b"u:p@")},
        {"fileName": "f", "target": "https://b/f"},
    ]


def test_a_result_whose_delivery_is_waived_is_not_deleted():
    document = job(rest=staging("f", element("DeleteOnTermination", "true"), target="ftp://u:secret@host/f"))
    assert translate(document).shared.staging[0].target == "ftp://host/f"
    assert template(document, ignore=["ftp"])["staging"] == [{"fileName": "f"}]


def test_the_extension_adds_but_never_overrules():
    assert template(job(rest=element("JobTemplate", '{"priority": 3}')))["priority"] == 3
    assert "both here" in problem(job(rest=element("JobTemplate", '{"remoteCommand": "x"}'))).message
    assert "priority" in problem(job(rest=element("JobTemplate", '{"priority": "high"}'))).message
