"""Lenient in form, strict in meaning."""

import codecs
import re

import pytest

from app.translate.jsdl import from_json, from_xml
from schemas.errors import InvalidArgument, TooLarge, Unparsable
from schemas.jsdl import JobDefinition, JsdlOptions
from tests.jsdl.documents import (
    CATALOGUE,
    SAMPLES,
    arguments,
    element,
    job,
    problem,
    staging,
    template,
    templates,
    translate,
)

SAMPLE = (SAMPLES / "staged.jsdl").read_text(encoding="utf-8")
BODY = SAMPLE.split("\n", 1)[1]
MEANING = {
    "jobName": "Größe der Wirbel",
    "accountingId": "fluids",
    "remoteCommand": "/usr/bin/sort",
    "args": ["-n", "données.txt"],
    "outputPath": "sorted.txt",
    "jobEnvironment": {"LC_ALL": "C"},
    "resourceLimits": {"WALLCLOCK_TIME": 600},
    "exclusive": False,
    "minPhysMemory": 1_562_500,
    "minSlots": 2,
    "maxSlots": 2,
    "staging": [
        {
            "fileName": "données.txt",
            "source": "https://data.example.org/vortices.txt",
            "creationFlag": "overwrite",
        },
        {"fileName": "sorted.txt", "target": "results/sorted.txt", "creationFlag": "dontOverwrite"},
    ],
}
SOAP = '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Header><To>x</To></s:Header><s:Body>'
FORMS = {
    "clean": SAMPLE,
    "bom": codecs.BOM_UTF8 + SAMPLE.encode(),
    "crlf": SAMPLE.replace("\n", "\r\n"),
    "latin-1": SAMPLE.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    "utf-16": SAMPLE.replace("UTF-8", "UTF-16").encode("utf-16"),
    "utf-16 saved over a utf-8 declaration": SAMPLE.encode("utf-16"),
    "utf-8 saved under a utf-16 declaration": SAMPLE.replace("UTF-8", "utf-16"),
    "blank lines first": "\n\n  " + SAMPLE,
    "padding": re.sub(r">([^<\s][^<]*)</", ">\n\t\xa0\\1 \n</", SAMPLE),
    "comments": SAMPLE.replace("/usr/bin", "/usr<!-- or /opt -->/bin"),
    "cdata": SAMPLE.replace(">-n<", "><![CDATA[-n]]><"),
    "lower case": re.sub(r"(</?\w+:)(\w+)", lambda tag: tag[1] + tag[2].lower(), SAMPLE),
    "capital values": SAMPLE.replace("dontOverwrite", "DONTOVERWRITE").replace("false", "False"),
    "doubles": SAMPLE.replace(">2<", ">2.000<").replace(">600<", ">6.0e2<"),
    "draft namespaces": SAMPLE.replace("2005/11", "2005/06").replace("ggf.org", "ogf.org"),
    "unknown namespace": SAMPLE.replace('"http://schemas.ggf.org/jsdl/2005/11/jsdl"', '"urn:mine"'),
    "no namespace": re.sub(r'\s+xmlns:\w+="[^"]*"|(?<=[</])(jsdl|posix):', "", SAMPLE),
    "unrelated default": SAMPLE.replace("posix:", "").replace("xmlns:posix=", 'xmlns="urn:x" xmlns:p='),
    "order": re.sub(r"(?s)(<jsdl:JobIdentification>.*)(<jsdl:Resources>.*Resources>)", r"\2\1", SAMPLE),
    "soap": SOAP + element("CreateActivity", element("ActivityDocument", BODY)) + "</s:Body></s:Envelope>",
    "vendor": f"<Job><Owner>me</Owner>{BODY}</Job>",
    "no JobDefinition": SAMPLE.replace("jsdl:JobDefinition", "properties"),
    "stray ids": SAMPLE.replace("<jsdl:Resources>", '<jsdl:Resources id="r">'),
    "bare values": re.sub(r"</?jsdl:(Exact|URI)>", "", SAMPLE),
}


@pytest.mark.parametrize("form", FORMS)
def test_form_makes_no_difference(form):
    assert template(FORMS[form]) == MEANING


def test_a_charset_beats_the_declaration_and_a_bom_beats_both():
    for data in (SAMPLE.encode("latin-1"), codecs.BOM_UTF8 + SAMPLE.encode()):
        assert templates(from_xml(data, JsdlOptions(), CATALOGUE, "iso-8859-1")) == [MEANING]
    with pytest.raises(Unparsable, match="charset 'klingon'"):
        from_xml(SAMPLE.encode(), JsdlOptions(), CATALOGUE, "klingon")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "line 1: .*empty"),
        (b"\n\n<?xml version='1.0'?>\n<a>\n<b></a>", "line 5: .*mismatch"),
        (b"<a>&nbsp;</a>", "nbsp"),
        (SAMPLE.encode("latin-1"), "line 6: .*declare its encoding"),
        (b"\n<!DOCTYPE a><a/>", "line 2: DTDs"),
        (b'<!DOCTYPE a SYSTEM "absent.dtd"><a/>', "DTDs"),
        (b'<!DOCTYPE a [<!ENTITY e SYSTEM "absent.txt">]><a>&e;</a>', "DTDs"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>'.encode("utf-16"), "DTDs"),
        (
            b'<!DOCTYPE a [<!ENTITY e0 "ha">'
            + b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(9))
            + b']><a b="&e9;"/>',
            "DTDs",
        ),
    ],
    ids=range(9),
)
def test_what_is_not_plain_xml_is_unparsable(data, cause):
    with pytest.raises(Unparsable, match=cause):
        translate(data)


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: job(arguments("x" * 2**23)), TooLarge, "8 MiB"),
        (lambda: job("<a/>" * 120_000), TooLarge, "120,000"),
        (lambda: element("a", xmlns="n" * 1000), TooLarge, "1,000 characters"),
        (lambda: element("a", **{f"a{n}": n for n in range(65)}), TooLarge, "64 attributes"),
        (lambda: "<a>" * 65 + "</a>" * 65, InvalidArgument, "64 levels"),
        (lambda: "<a>" * 9000 + "</a>" * 9000, InvalidArgument, "64 levels"),
    ],
)
def test_limits(make, error, cause):
    with pytest.raises(error, match=cause):
        translate(make())


def test_all_problems_come_at_once_and_the_rest_is_translated():
    batch = translate(
        job(
            arguments("a") + "<UserName>root</UserName>",
            "<CandidateHost/><v:Gpus>2</v:Gpus>",
            staging("f", source="gsiftp://host/f"),
        )
    )
    inside = "/JobDefinition/JobDescription"
    assert [(found.line, found.path, found.name) for found in batch.problems] == [
        (3, f"{inside}/Application/POSIXApplication/UserName", "UserName"),
        (4, f"{inside}/Resources/CandidateHost", "CandidateHost"),
        (4, f"{inside}/Resources/Gpus", "Gpus"),
        (5, f"{inside}/DataStaging/Source/URI", "gsiftp"),
    ]
    assert "Did you mean CandidateHosts?" in batch.problems[1].message
    assert batch.shared.args == ["a"]


def test_a_waived_problem_becomes_a_warning():
    document = job("<UserName>root</UserName>", "<v:Gpus>2</v:Gpus><Other/>")
    batch = translate(document, ignore=["username, v:Gpus"])
    assert [found.name for found in batch.problems] == ["Other"]
    assert [found.name for found in batch.warnings] == ["UserName", "Gpus"]


@pytest.mark.parametrize(
    ("document", "name"),
    [
        (job("<v:Argument>not JSDL's</v:Argument>"), "Argument"),
        (job("<Executable>second</Executable>"), "Executable"),
        (job("forgotten"), "text"),
        (job("<Argument>a<b/></Argument>"), "b"),
        (job(resources='<TotalPhysicalMemory><Exact unit="GB">2</Exact></TotalPhysicalMemory>'), "unit"),
        (job(sweeps="<v:Proxy/>"), "Proxy"),
        (f'<Collection><About><Parametric count="3"/></About>{job()}</Collection>', "Parametric"),
    ],
    ids=range(7),
)
def test_nothing_is_dropped_in_silence(document, name):
    assert problem(document).name == name


def test_other_xml_is_no_job():
    batch = translate("<html><body/></html>")
    assert (batch.count, templates(batch)) == (0, [])
    assert "no JobDescription" in batch.problems[0].message


def test_options_supply_what_jsdl_cannot_say():
    options = {"queueName": "q", "accountingId": "a", "reservationId": "r", "jobCategory": "gpu"}
    made = template(SAMPLE, wallclockTime="900", submitAsHold="true", **options)
    assert made == MEANING | options | {"submitAsHold": True, "resourceLimits": {"WALLCLOCK_TIME": 900}}


def read_json(document, **options):
    return from_json(document, JsdlOptions(**options), CATALOGUE)


def test_json_may_be_typed_or_short():
    typed = JobDefinition.model_json_schema()["examples"][0]
    short = {"jobDescription": {"application": {"posixApplication": {"executable": "/bin/echo", "argument": "hello"}}}}
    for document in (
        typed,
        short,
        {"JobDefinition": typed},
        {"ActivityDocument": {"JobDefinition": typed}},
        [typed],
    ):
        batch = read_json(document)
        assert batch.problems == []
        assert templates(batch) == [{"remoteCommand": "/bin/echo", "args": ["hello"]}]


def test_json_has_sweeps():
    assignment = {
        "DocumentNode": [{"Match": "//posix:Argument"}],
        "FileSweep": [{"TemplateFile": [{"FileName": "f"}], "FileToken": [{"value": "T"}]}],
        "Values": {"Value": [" a ", "b"]},
    }
    program = {"Executable": {"value": "run"}, "Argument": [{"value": ""}]}
    document = {
        "JobDescription": {"Application": {"POSIXApplication": program}},
        "Sweep": [{"Assignment": [assignment]}],
    }
    JobDefinition.model_validate(document)
    assert [member.sweep_values for member in read_json(document).members()] == [
        {"Argument": " a ", "T": " a "},
        {"Argument": "b", "T": "b"},
    ]


def test_a_json_key_beside_the_job_is_a_problem():
    typed = JobDefinition.model_json_schema()["examples"][0]
    [found] = read_json({"JobDefinition": typed, "queueName": "q"}).problems
    assert found.name == "queueName"


def test_an_unknown_json_key_is_a_problem():
    [found] = read_json({"JobDescription": {"Application": {"ApplicationName": "Date"}, "Resource": {}}}).problems
    assert (found.path, found.name) == ("/JobDefinition/JobDescription/Resource", "Resource")


@pytest.mark.parametrize("document", [None, 3, [3], {"JobDescription": "\x00"}, {"\ud800": 1}], ids=range(5))
def test_json_that_is_no_document_is_refused(document):
    with pytest.raises(InvalidArgument):
        read_json(document)


def test_json_has_the_same_limits():
    deep = {}
    for _ in range(2000):
        deep = {"a": deep}
    with pytest.raises(InvalidArgument, match="64 levels"):
        read_json(deep)
    with pytest.raises(TooLarge):
        read_json({"JobDescription": [0] * 120_001})
