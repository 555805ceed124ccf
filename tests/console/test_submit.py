import json

import pytest
from playwright.sync_api import expect

from tests.jsdl.documents import arguments, assign, job, sweep, values
from tests.support.client import stdout_of

JSDL = """<?xml version="1.0" encoding="{}"?>
<JobDefinition xmlns="http://schemas.ggf.org/jsdl/2005/11/jsdl"><JobDescription><Application>
  <POSIXApplication xmlns="http://schemas.ggf.org/jsdl/2005/11/jsdl-posix">
    <Executable>echo</Executable><Argument>hélice</Argument>
  </POSIXApplication>
</Application></JobDescription></JobDefinition>""".replace("\n", "\r\n")
TEMPLATE = json.dumps({"remoteCommand": "echo", "args": ["hélice"]}, ensure_ascii=False)
PROGRAM = {"POSIXApplication": {"Executable": {"value": "echo"}, "Argument": [{"value": "hélice"}]}}
SAVED = {
    "template with a BOM": TEMPLATE.encode("utf-8-sig"),
    "JSDL in Latin-1": JSDL.format("ISO-8859-1").encode("latin-1"),
    "JSDL in UTF-16": JSDL.format("UTF-16").encode("utf-16"),
    "JSDL as JSON": json.dumps({"JobDescription": {"Application": PROGRAM}}).encode(),
}


@pytest.fixture
def editor(console):
    console.open_in_session("submit")
    console.choose("Template or JSDL")
    return console.page.get_by_label("Job document")


def submitted_output(console):
    expect(console.page.get_by_text("Ready: 1 job")).to_be_visible()
    assert console.api.jobs() == []
    console.button("Submit").click()
    console.expect_state("Done")
    [only] = console.api.jobs()
    return stdout_of(only)


@pytest.mark.parametrize("kind", SAVED)
def test_a_file_runs_however_it_was_saved(console, editor, kind):
    console.pick_file("Open a file", "job.txt", SAVED[kind])
    assert submitted_output(console) == "hélice\n"


def test_pasted_jsdl_is_not_read_by_its_old_declaration(console, editor):
    editor.fill(JSDL.format("ISO-8859-1"))
    assert submitted_output(console) == "hélice\n"


def test_a_sweep_becomes_an_array(console, editor):
    editor.fill(job(arguments("X"), sweeps=sweep(assign("//Argument[1]", values("a", "b", "c")))))
    expect(console.page.get_by_text("Ready: 3 jobs")).to_be_visible()
    console.button("Submit").click()
    expect(console.page.locator(".task-grid a")).to_have_count(3)


def test_faults_are_named_and_nothing_is_lost(console, editor):
    page, text = console.page, '{"remoteComand": "echo"}'
    editor.fill(text)
    expect(page.get_by_role("alert")).to_contain_text("Did you mean remoteCommand?")
    console.button("Submit").click()
    expect(page.locator(".refusal")).to_contain_text("Not submitted")
    expect(editor).to_have_value(text)
    assert console.api.jobs() == []

    console.pick_file("Open a file", "job.sh", b"#!/bin/sh\ntrue\n")
    expect(page.get_by_role("alert")).to_contain_text("A script goes in the form")

    console.choose("Form")
    page.get_by_label("Time limit").fill("90")
    expect(page.get_by_role("alert")).to_contain_text("Time limit: Give a time with its unit")
    expect(page.get_by_label("Time limit")).to_have_attribute("aria-invalid", "true")


def test_a_submit_whose_answers_are_lost_runs_once(console):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = console.page
    console.open_in_session("submit")
    page.get_by_label("Script").fill("true")
    page.route(f"**{console.api.session}/jobs", lose_the_answer)
    console.button("Submit").click()
    expect(page.locator(".refusal")).to_contain_text("Submitting again is safe")
    page.unroute_all()
    console.button("Submit").click()
    console.expect_state("Done")
    assert len(console.api.jobs()) == 1


TYPED = {
    "readDuration": {"90m": 5400, "1h 30min": 5400, "1.5H": 5400, "1:30:00": 5400, "2-00:00:01": 172801}
    | dict.fromkeys(["90", "1:30", "5 months", "1,5h", "-1h"]),
    "readMemory": {"4G": 4 * 2**20, "512 mb": 2**19, "1.5GiB": 3 * 2**19} | dict.fromkeys(["4", "4 cats"]),
    "readCount": {"12": 12} | dict.fromkeys(["0", "1.5", "1e3"]),
    "readRange": {"1-9:2": {"beginIndex": 1, "endIndex": 9, "step": 2}} | dict.fromkeys(["0-9", "9-1", "1,3"]),
}


def test_amounts_are_read_as_typed_or_refused(page, gateway):
    page.goto(gateway.url)
    read = """async ([reader, text]) => {
        const readers = await import("./console/lib/format.js");
        try { return readers[reader](text); } catch { return null; }
    }"""
    for reader, cases in TYPED.items():
        assert {text: page.evaluate(read, [reader, text]) for text in cases} == cases
