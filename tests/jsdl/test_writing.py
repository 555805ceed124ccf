"""Templates as JSDL, and back."""

import json
from datetime import UTC, datetime
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from app.translate.jsdl import describe_resources, from_json, to_json, to_xml
from schemas.jsdl import JobDefinition, JsdlOptions
from schemas.machines import CpuArchitecture, MachineInfo, OperatingSystem
from schemas.template import CreationFlag, JobTemplate, Limit
from tests.jsdl.documents import CATALOGUE, CORPUS, SAMPLES, needs_corpus, translate

PIECES = [*"ab/.:%#?@[<&\"' \t\r\n\x01\x85\xa0é\uffff😀$", "$DRMAA2_INDEX$", "$DRMAA2_DOLLAR$", "gpu", "%41"]
texts = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
paths = texts.filter(bool)
names = paths.filter(lambda text: min(text) >= " ")
locations = st.builds(str.__add__, st.sampled_from(["", "/", "https://host/", "http://u:p@host/", "ftp://h/"]), paths)
counts = st.integers(1, 4) | st.just(2**31 - 1)


def some_of(required=None, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def few(items):
    return st.lists(items, max_size=3)


def table(keys, items):
    return st.dictionaries(keys, items, max_size=3)


COMPONENT = {
    "args": few(texts),
    "jobCategory": names,
    "queueName": names,
    "minSlots": counts,
    "maxSlots": counts,
    "nodes": counts,
    "exclusive": st.booleans(),
    "candidateMachines": st.lists(names, min_size=1, max_size=2),
    "minPhysMemory": st.integers(1, 2**50),
    "machineOS": st.sampled_from(OperatingSystem),
    "machineArch": st.sampled_from(CpuArchitecture),
    "requirements": texts,
}
applications = some_of({"name": names}, version=names)
transfers = st.builds(
    dict.__or__,
    some_of(source=locations) | some_of(content=texts),
    some_of(
        {"fileName": paths},
        target=locations,
        creationFlag=st.sampled_from(CreationFlag),
        deleteOnTermination=st.booleans(),
        headers=table(names, texts),
    ),
)
job_templates = st.builds(
    dict.__or__,
    some_of({"remoteCommand": paths}) | some_of({"script": texts}) | some_of({"application": applications}),
    some_of(
        **COMPONENT,
        application=applications,
        jobName=texts,
        accountingId=names,
        submitAsHold=st.booleans(),
        jobEnvironment=table(st.sampled_from(["A", "_b", "C1"]), texts),
        workingDirectory=paths | st.just("$DRMAA2_WORKING_DIR$"),
        inputPath=paths,
        outputPath=paths,
        errorPath=paths,
        joinFiles=st.booleans(),
        startTime=st.just(datetime(2030, 1, 2, tzinfo=UTC)),
        stageInFiles=table(locations, paths),
        stageOutFiles=table(paths, locations),
        staging=few(transfers),
        resourceLimits=table(st.sampled_from(Limit), st.integers(0, 2**50)),
        labels=table(st.just("key"), texts),
        components=st.lists(some_of(**COMPONENT), min_size=2, max_size=2),
    ),
).map(JobTemplate.model_validate)
seeded = settings(max_examples=200, derandomize=True, deadline=None)


@seeded
@given(job_templates)
def test_a_template_comes_back_from_xml_and_from_json(template):
    document = json.loads(to_json(template).to_json())
    JobDefinition.model_validate(document)
    for batch in (translate(to_xml(template)), from_json(document, JsdlOptions(), CATALOGUE)):
        assert batch.problems == []
        assert batch.shared.model_dump(exclude_none=True) == template.model_dump(exclude_none=True)


def test_an_applications_name_does_not_come_back_as_a_category():
    template = JobTemplate(remote_command="run", application={"name": "gpu"})
    assert translate(to_xml(template)).shared == template


@cache
def schema():
    return etree.XMLSchema(file=str(CORPUS / "xsd" / "all.xsd"))


@needs_corpus
@seeded
@given(job_templates)
def test_written_xml_is_schema_valid(template):
    schema().assertValid(etree.fromstring(to_xml(template)))


@needs_corpus
def test_the_samples_are_schema_valid():
    for sample in SAMPLES.iterdir():
        schema().assertValid(etree.parse(sample))


def test_what_jsdl_can_say_needs_no_extension():
    written = to_xml(translate((SAMPLES / "staged.jsdl").read_bytes()).shared)
    assert b"batchgate" not in written
    assert b"<posix:WallTimeLimit>600<" in written


def test_machines_are_described_by_kind():
    def machine(name, slots):
        platform = {"machine_os": "LINUX", "machine_arch": "ARM64", "phys_memory": 1024}
        return MachineInfo(name=name, available=True, attributes={"slots": slots}, **platform)

    small, large = describe_resources([machine("a", 2), machine("b", 64), machine("c", 2)])
    assert json.loads(small.to_json()) == {
        "CandidateHosts": {"HostName": ["a", "c"]},
        "OperatingSystem": {"OperatingSystemType": {"OperatingSystemName": "LINUX"}},
        "CPUArchitecture": {"CPUArchitectureName": "arm"},
        "IndividualCPUCount": {"Exact": [{"value": 2}]},
        "IndividualPhysicalMemory": {"Exact": [{"value": 2**20}]},
        "TotalCPUCount": {"Exact": [{"value": 4}]},
        "TotalResourceCount": {"Exact": [{"value": 2}]},
    }
    assert large.candidate_hosts.host_name == ["b"]
