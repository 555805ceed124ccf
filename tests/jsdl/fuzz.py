"""Feeds the translator damaged documents, and reports any that crash it or take over a second.

    python -m tests.jsdl.fuzz --seconds 600 --seed 1

Documents are only translated: no job is run and no URL is fetched.
"""

import argparse
import copy
import faulthandler
import json
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from itertools import islice

from lxml import etree

from app.translate.jsdl import from_json, from_xml, to_json, to_xml
from schemas.errors import InvalidArgument
from schemas.jsdl import JobDefinition, JsdlOptions
from schemas.template import JobTemplate
from tests.jsdl.documents import CATALOGUE, CORPUS, SAMPLES

DEFINITIONS = JobDefinition.model_json_schema()["$defs"].values()
KEYS = sorted({key for model in DEFINITIONS if "Jsdl" in model.get("title", "") for key in model["properties"]})
ELEMENTS = [key for key in KEYS if key[0].isupper()] + ["JobDescription", "JobDefinition", "Components"]
ATTRIBUTES = [key for key in KEYS if key[0].islower()]
TEXTS = [
    *(
        "",
        " ",
        "0",
        "1",
        "2",
        "-1",
        "0.5",
        "1e999",
        "-1e-999",
        "INF",
        "-INF",
        "NaN",
        "9" * 90,
        "2147483648",
        "٣",
    ),
    *(
        "true",
        "HOME",
        "SCRATCH",
        "..",
        "/",
        ".",
        "a\tb\n",
        "\xa0",
        "é" * 300,
        "x" * 5000,
        "x" * 17000,
        "$DRMAA2_INDEX$",
    ),
    *("http://", "https://u:p@h/", "http://[", "file://./%00", "file:%ff", "file://h/x", "inline:", "append"),
    *("stageInFiles", "stageOutFiles", '{"staging": []}', '{"args": ["a"], "jobEnvironment": {"A": "b"}}'),
]
XPATH_WORDS = """/ // * @* . .. [ ] ( ) , | = < + - 1 0 1e999 'a' text() node() last() div mod idiv and eq
    except count( not( string( substring( number( name( contains( ancestor:: preceding:: namespace:: self::
    Argument p:Argument *:URI Resources JobDescription DataStaging @name //* //@* [1] [2] {x} (: :) ?"""
XPATH = [*XPATH_WORDS.split(), " instance of ", " cast as ", " is ", "xs:integer", " if "]


def some_text(rng):
    return rng.choice(TEXTS)


def some_match(rng, root):
    if rng.random() < 0.4:
        return "".join(rng.choices(XPATH, k=rng.randint(1, 9)))
    path = f"//{etree.QName(rng.choice(list(root.iter('*')))).localname}{rng.choice(['', '', '', '/@*'])}"
    return path if rng.random() < 0.7 else f"substring({path}, {rng.randint(0, 5)}, {rng.randint(0, 5)})"


def add_sweep(rng, root):
    parent = rng.choice([root, *root.iter("{*}Sweep")])
    assignment = etree.SubElement(etree.SubElement(parent, "Sweep"), "Assignment")
    etree.SubElement(etree.SubElement(assignment, "DocumentNode"), "Match").text = some_match(rng, root)
    if rng.random() < 0.3:
        ends = {name: rng.choice(TEXTS[2:14]) for name in ("start", "end", "step")}
        etree.SubElement(assignment, rng.choice(["LoopInteger", "LoopDouble"]), ends)
        return
    values = etree.SubElement(assignment, "Values")
    for _ in range(3):
        value = etree.SubElement(values, "Value")
        if rng.random() < 0.2:
            value.append(copy.deepcopy(rng.choice(list(root.iter("*")))))
        else:
            value.text = some_text(rng)


def damage_tree(rng, root, donors):
    target = rng.choice(list(root.iter("*")))
    match rng.randrange(8):
        case 0 | 1:
            target.text = some_text(rng)
        case 2:
            target.set(rng.choice([*ATTRIBUTES, *target.keys() * 9]), some_text(rng))
        case 3:
            target.tag = rng.choice(ELEMENTS)
        case 4 if target is not root:
            target.getparent().remove(target)
        case 5:
            graft = rng.choice(list(rng.choice(donors).iter("*")))
            homes = [] if graft.getparent() is None else list(root.iter(graft.getparent().tag))
            rng.choice(homes or [target]).append(copy.deepcopy(graft))
        case 6:
            etree.SubElement(target, rng.choice(ELEMENTS)).text = some_text(rng)
        case _:
            add_sweep(rng, root)


def damage_bytes(rng, data):
    at = rng.randrange(len(data))
    insert = rng.choice([b"", rng.randbytes(2), b"<!DOCTYPE a>", b"&#0;", b"<![CDATA[", data[at : at + 40]])
    return data[:at] + insert + data[at + rng.randrange(4) :]


def as_json(rng, element):
    if rng.random() < 0.01:
        return rng.choice([None, True, 1.5, float("inf"), 10**400, [], [[]], {}, {"value": {}}, "\x01"])
    if not len(element) and not element.attrib:
        return element.text or ""
    made = {etree.QName(name).localname: value for name, value in element.items()}
    if not len(element):
        return {"value": element.text} | made
    children = {}
    for child in element.iterchildren("*"):
        children.setdefault(etree.QName(child).localname, []).append(as_json(rng, child))
    return made | children


def check(document, options):
    """Everything that the gateway does with a document. Gives the kind of outcome."""
    try:
        batch = (from_xml if isinstance(document, bytes) else from_json)(document, options, CATALOGUE)
        members = list(islice(batch.members(), 12))
    except InvalidArgument as error:
        error.detail.encode()
        return "refused"
    assert len(members) == min(batch.count, 12)
    for finding in (*batch.problems, *batch.warnings):
        finding.to_json()
    for member in members:
        assert JobTemplate.model_validate_json(member.template.to_json()) == member.template
    if batch.problems:
        names = sorted({finding.name for finding in batch.problems if finding.name})
        return (
            check(document, options.model_copy(update={"ignore": names}))
            if names and not options.ignore
            else "problems"
        )
    made = members[-1].template
    assert from_xml(to_xml(made), JsdlOptions(), CATALOGUE).shared == made
    assert from_json(json.loads(to_json(made).to_json()), JsdlOptions(), CATALOGUE).shared == made
    return "accepted"


def seeds():
    for path in sorted([*SAMPLES.iterdir(), *CORPUS.glob("*.jsdl")]):
        try:
            yield from [etree.parse(path).getroot()] * (10 if path.parent == SAMPLES else 1)
        except etree.XMLSyntaxError:
            continue


def damaged(rng, donors):
    root = copy.deepcopy(rng.choice(donors))
    if rng.random() < 0.1:
        root, first = etree.Element("Components"), root
        root.extend([first, copy.deepcopy(rng.choice(donors))])
    for _ in range(rng.randint(1, 5)):
        damage_tree(rng, root, donors)
    form = rng.random()
    if form < 0.25:
        return as_json(rng, root)
    return damage_bytes(rng, etree.tostring(root)) if form < 0.35 else etree.tostring(root)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    rng, donors = random.Random(given.seed), list(seeds())
    outcomes, faults, slowest = Counter(), set(), 0.0
    end = time.monotonic() + given.seconds
    while time.monotonic() < end:
        document = damaged(rng, donors)
        faulthandler.dump_traceback_later(120, exit=True)
        started = time.process_time()
        try:
            outcomes[check(document, JsdlOptions(together=rng.choice([None, None, True, False])))] += 1
            slowest = max(slowest, spent := time.process_time() - started)
            assert spent < 1, "too slow"
        except Exception as error:
            outcomes["FAULT"] += 1
            place = (type(error), traceback.extract_tb(error.__traceback__)[-1][:2])
            if place not in faults:
                faults.add(place)
                with tempfile.NamedTemporaryFile(prefix="jsdl-fuzz-", delete=False) as kept:
                    kept.write(document if isinstance(document, bytes) else json.dumps(document).encode())
                print(f"{kept.name}\n{traceback.format_exc(-3)[-1500:]}", flush=True)
    print(f"{outcomes.total():,} documents: {dict(outcomes)}; the slowest took {slowest:.2f} s")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
