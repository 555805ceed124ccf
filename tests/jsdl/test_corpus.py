import json

import pytest

from app.translate.jsdl import from_xml, to_xml
from schemas.errors import Unparsable
from schemas.jsdl import JsdlOptions
from tests.jsdl.documents import CATALOGUE, CORPUS, needs_corpus, template, translate

pytestmark = needs_corpus
EXPECTED = json.loads((CORPUS / "expected.json").read_text()) if (CORPUS / "expected.json").exists() else {}
WELL_FORMED = [name for name, facts in EXPECTED.items() if facts["well_formed"]]
# expected.json applies no file system, and these are the values that one changes.
MOUNTED = {
    "xenbee--example3.jsdl": {
        "executable": "/usr/bin/python",
        "stdout": "/tmp/foo",
        "environment": {"HOME": "/", "TEST": "/usr/foo"},
    },
    "xenbee--hello-world.jsdl": {"executable": "/bin/echo", "stdout": "/spool/hello.out"},
    "xenbee--povray.jsdl": {
        "arguments": ["/spool/scene.pov", "+Q11", "+W1600", "+H1280", "+A0.01", "+Oscene.png"],
        "stdout": "/spool/program.out",
        "stderr": "/spool/program.err",
        "working_directory": "/spool",
    },
}


@pytest.mark.parametrize("name", WELL_FORMED)
def test_a_file_agrees_with_its_expected_values(name):
    expected = EXPECTED[name] | MOUNTED.get(name, {})
    data = (CORPUS / name).read_bytes()
    assert translate(data).count == (expected["sweep_jobs"] or 1)

    # The expected values are those before any sweep.
    unswept = data.replace(b":Sweep>", b":Unswept>")
    [(_, made, _)] = translate(unswept).members()
    found = {
        "executable": made.remote_command,
        "arguments": made.args,
        "environment": made.job_environment,
        "stdin": made.input_path,
        "stdout": made.output_path,
        "stderr": made.error_path,
        "working_directory": made.working_directory,
        "job_name": made.job_name,
        "application_name": made.application and made.application.name,
        "data_staging_count": len(made.staging or []),
    }
    assert found == {key: None if expected[key] == "" else expected[key] for key in found}
    if expected["total_cpu_count"]:
        assert made.min_slots == expected["total_cpu_count"]


@pytest.mark.parametrize("name", WELL_FORMED)
def test_a_file_can_be_waived_and_read_back(name):
    data = (CORPUS / name).read_bytes()
    problems = translate(data).problems
    assert all(found.line and found.path for found in problems)
    waived = translate(data, ignore=[found.name for found in problems if found.name])
    assert waived.problems == [found for found in problems if not found.name]

    made = next(waived.members()).template
    assert from_xml(to_xml(made), JsdlOptions(), CATALOGUE).shared == made
    assert "changeme" not in made.to_json() + "".join(found.message for found in problems)


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - WELL_FORMED))
def test_a_malformed_file_is_refused_with_line_and_cause(name):
    with pytest.raises(Unparsable, match=r"line \d+: .*(tag mismatch|prefix .* is not defined)") as raised:
        translate((CORPUS / name).read_bytes())
    assert raised.value.problems[0].line


def test_inline_data_becomes_content():
    made = template((CORPUS / "unicore--date_with_inlinedata.jsdl").read_bytes())
    assert made["staging"] == [{"fileName": "infile.txt", "content": "test data"}]
