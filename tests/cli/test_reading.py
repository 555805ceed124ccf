"""Files, sizes and times as people save and type them."""

import json
import time
from datetime import UTC, datetime, timedelta

import pytest

from app.cli.documents import READERS, Jsdl, read_document
from app.cli.failures import Failure
from app.cli.quantities import parse_instant, parse_kib, parse_range, parse_span, spell_kib, spell_span
from schemas.arrays import ArrayRequest
from schemas.template import Limit

TEMPLATE = {
    "remoteCommand": "grüß",
    "args": ["010", "1.10", "no", "null", "12:30", "2030-01-01"],
    "minSlots": 2,
    "minPhysMemory": 4 * 2**20,
    "exclusive": True,
    "labels": {"nodes": "4", "on": "true"},
    "resourceLimits": {"WALLCLOCK_TIME": 5400},
    "startTime": "2030-01-31T17:00:00+00:00",
}
YAML = """# A comment
remoteCommand: grüß
args: [010, 1.10, no, null, "12:30", 2030-01-01]
minSlots: 2
minPhysMemory: 4 GB
exclusive: Yes
queueName:
labels: {nodes: 4, <<: {on: true, nodes: 5}}
resourceLimits:
  WALLCLOCK_TIME: 1:30:00
startTime: 2030-01-31 18:00:00+01:00
"""


@pytest.fixture
def read(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_document(str(tmp_path / name))

    return saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", ["job.YML", "job.yaml.txt", "job.json", "job"])
def test_a_template_however_it_is_saved(read, name, encoding):
    text = YAML if "y" in name.lower() else json.dumps(TEMPLATE, indent="\t", ensure_ascii=False)
    assert read(name, text.replace("\n", "\r\n").encode(encoding)) == TEMPLATE


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.py", "#!/usr/bin/env python3\nx: int\n", {"script": "#!/usr/bin/env python3\nx: int\n"}),
        ("a", "echo a: b", {"script": "echo a: b"}),
        ("a.sh", "#!/bin/sh\rtrue\r", {"script": "#!/bin/sh\ntrue\n"}),
        pytest.param("a", "# a: b\r\n" * 99 + "true", {"script": "# a: b\r\n" * 99 + "true"}, id="comments"),
        ("a.sh", '{ "a"; }', {"script": '{ "a"; }'}),
        ("a.json", '{"args": [1.10, 2]}', {"args": ["1.10", "2"]}),
        ("a.yaml", "- {nodes: 1}\n- {nodes: 2}\n---\n", {"jobTemplates": [{"nodes": 1}, {"nodes": 2}]}),
        ("a.json", '\ufeff{"JobDescription": {}}', Jsdl(b'{"JobDescription": {}}', "application/jsdl+json")),
        ("a", "\ufeff\n<a/>", Jsdl("\ufeff\n<a/>".encode(), "application/xml")),
    ],
)
def test_the_kind_of_a_file(read, name, content, expected):
    assert read(name, content) == expected


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.yaml", YAML.encode("cp1252"), "Line 2 is not in the UTF-8"),
        ("a.yaml", "a: 1\na: 2", "'a' at line 2 is given twice"),
        ("a.json", '{"a": 1, "a": 2}', "given twice"),
        ("a.json", '{"a": 1,\n}', "line 2"),
        ("a.yaml", "a:\n\tb: 1", "line 2"),
        ("a.yaml", "a:\xa01\nb: 2", "no-break space"),
        ("a.json", "// note\n{}", "line 1, column 1: '// note'"),
        ("a.yaml", "a: 1\n---\na: 2", "2 YAML documents"),
        ("a.yaml", "resourceLimits: {WALLCLOCK_TIME: 1:30}", "1h30m or 1m30s"),
        ("a.yaml", "minSlots: 1.000", "minSlots: '1.000' is not a whole number"),
        ("a.yaml", "startTime: 01/02/2030", "startTime: '01/02/2030' is not a time"),
        ("a.yaml", "a: &a [*a]", "refers to itself"),
        ("a.yaml", "a: \x00b", "not YAML"),
        ("a.yaml", "hostname", "holds attributes"),
        ("a.py", "print(1)", "#!"),
        ("a.sh", "\ufeff \r\n", "empty"),
        pytest.param("a.yaml", LAUGHS, "aliases", id="aliases"),
        pytest.param("a.json", "[" * 100_000, "nested", id="nesting"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(read, name, content, cause):
    with pytest.raises(Failure) as failure:
        read(name, content)
    assert name in failure.value.lines[0] and cause in failure.value.lines[0]


def test_every_attribute_that_is_not_text_has_a_reader():
    schema = ArrayRequest.model_json_schema()
    not_text = {
        name
        for model in (schema, *schema["$defs"].values())
        for name, attribute in model.get("properties", {}).items()
        for choice in attribute.get("anyOf", [attribute])
        if choice.get("type") in ("integer", "number", "boolean") or choice.get("format") == "date-time"
    }
    assert READERS.keys() == not_text | set(Limit)


@pytest.mark.parametrize(
    ("parse", "text", "expected"),
    [
        (parse_kib, "4G", 4 * 2**20),
        (parse_kib, " 1.5 GiB", 3 * 2**19),
        (parse_kib, "500mb", 512_000),
        (parse_span, "90m", 5400),
        (parse_span, "1:30:00", 5400),
        (parse_span, "1H 30 min", 5400),
        (parse_span, "1.1h", 3960),
        (parse_span, "100:00:01", 360_001),
        (parse_span, "2-12", 216_000),
        (parse_span, "2-12:30", 217_800),
        (parse_range, "1-9:2%3", {"beginIndex": 1, "endIndex": 9, "step": 2, "maxParallel": 3}),
        (spell_kib, 3 * 2**19, "1.5G"),
        (spell_span, 90_061, "1-01:01:01"),
    ],
)
def test_quantities(parse, text, expected):
    assert parse(text) == expected


@pytest.mark.parametrize(
    ("parse", "texts"),
    [
        (parse_kib, ["4000", "1,5G", "-1G", "G", ""]),
        (parse_span, ["60", "1:30", "1:5", "1:60:00", "1h30", "3 months", "-1h", ""]),
        (parse_instant, ["1/2/2030", "25:00", "+5", "+999999999999d", "0001-01-01T00:00+01:00", ""]),
        (parse_range, ["5", "1,2", "a-b", "0-9", "9-1"]),
    ],
)
def test_what_is_unclear_is_refused_with_a_remedy(parse, texts):
    for text in texts:
        with pytest.raises(ValueError, match="Give"):
            parse(text)


def test_times_are_local_and_ahead(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "XXX-2")
        time.tzset()
        before = datetime.now(UTC)
        dated, later, clock = (datetime.fromisoformat(parse_instant(t)) for t in ("2030-01-31 18:00", "+2h", "6:15"))
        after = datetime.now(UTC)
    time.tzset()
    assert dated == datetime(2030, 1, 31, 16, tzinfo=UTC)
    assert before <= later - timedelta(hours=2) <= after
    assert (clock.hour, clock.minute) == (4, 15) and before <= clock <= after + timedelta(days=1)
