"""Several job definitions in one document."""

import pytest

from app.translate.jsdl import from_json
from schemas.errors import TooLarge
from schemas.jsdl import JsdlOptions
from tests.jsdl.documents import (
    CATALOGUE,
    arguments,
    assign,
    element,
    exact,
    job,
    loop,
    problem,
    staging,
    sweep,
    template,
    templates,
    translate,
)

INPUT = staging("f", source="g")
BIG = job(element("Environment", 1, name="A"), exact("TotalResourceCount", 2), INPUT, executable="big")
SMALL = job(arguments("x") + element("Environment", 2, name="B"), rest=INPUT, executable="small")


def test_components_start_together():
    expected = {
        "remoteCommand": "big",
        "jobEnvironment": {"A": "1", "B": "2"},
        "staging": [{"fileName": "f", "source": "g"}],
        "components": [{"remoteCommand": "big", "nodes": 2}, {"remoteCommand": "small", "args": ["x"]}],
    }
    assert template(element("Components", BIG, SMALL)) == expected
    assert template(element("Jobs", BIG, SMALL), together=True) == expected


def test_a_json_list_starts_together():
    def part(count):
        program = {"POSIXApplication": {"Executable": "run"}}
        return {"JobDescription": {"Application": program, "Resources": {"TotalCPUCount": {"Exact": count}}}}

    batch = from_json([part(1), {"JobDefinition": part(2)}], JsdlOptions(), CATALOGUE)
    assert (batch.problems, batch.is_array) == ([], False)
    assert [component.min_slots for component in batch.shared.components] == [1, 2]


def test_another_wrapper_needs_the_callers_word():
    swept = job(arguments("n"), sweeps=sweep(assign("//Argument", loop(1, 2))))
    collection = element("Collection", element("Job", BIG), element("Job", swept))
    assert "together=true" in problem(collection).message
    batch = translate(collection, together=False)
    assert (batch.problems, batch.is_array, batch.count) == ([], True, 3)
    assert [made.get("args") for made in templates(batch)] == [None, ["1"], ["2"]]


def test_parts_must_agree_on_what_they_share():
    parts = job(element("Output", "a")), job(element("Output", "b"))
    assert "outputPath" in problem(element("Components", *parts)).message


def test_a_part_has_no_sweep():
    swept = job(arguments("n"), sweeps=sweep(assign("//Argument", loop(1, 2))))
    assert problem(element("Components", BIG, swept)).name == "Sweep"


def test_parts_are_limited():
    with pytest.raises(TooLarge, match="32 parts"):
        translate(element("Components", *[SMALL] * 33))
