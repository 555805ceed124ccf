"""Small JSDL documents for the tests, and where the public corpus is."""

import os
from pathlib import Path

import pytest

from app.config.catalogue import Catalogue
from app.translate.jsdl import from_xml
from schemas.jsdl import JsdlOptions

CORPUS = Path(os.environ.get("JSDL_CORPUS") or Path(__file__).parents[3] / "shared" / "jsdl-corpus")
SAMPLES = Path(__file__).parent / "samples"
needs_corpus = pytest.mark.skipif(
    not (CORPUS / "expected.json").exists(),
    reason="the JSDL corpus is not in ../shared/jsdl-corpus, and JSDL_CORPUS does not name it",
)

CORE = "http://schemas.ggf.org/jsdl/2005/11/jsdl"
POSIX = f"{CORE}-posix"
SWEEP = "http://schemas.ogf.org/jsdl/2009/03/sweep"
CATALOGUE = Catalogue.model_validate(
    {
        "categories": {"gpu": {}, "mpi": {"launcher": ["srun"], "spmd_variations": ["OpenMPI"]}, "pvm": {}},
        "applications": [{"name": "Date", "command": "date"}],
        "file_systems": {"PROJECTS": "/projects"},
    }
)


def job(program="", resources="", rest="", sweeps="", kind="POSIXApplication", executable="run"):
    command = f"<Executable>{executable}</Executable>" if executable else ""
    return f"""<JobDefinition xmlns="{CORE}" xmlns:v="urn:vendor">
<JobDescription>
<Application><{kind} xmlns="{POSIX}">{command}{program}</{kind}></Application>
<Resources>{resources}</Resources>
{rest}
</JobDescription>
{sweeps}
</JobDefinition>"""


def element(name, /, *content, **attributes):
    written = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{name}{written}>{''.join(map(str, content))}</{name}>"


def arguments(*texts):
    return "".join(element("Argument", text) for text in texts)


def exact(name, number):
    return element(name, element("Exact", number))


def staging(name, *extra, source=None, target=None):
    ends = [element(end, element("URI", uri)) for end, uri in (("Source", source), ("Target", target)) if uri]
    return element("DataStaging", element("FileName", name), *ends, *extra)


def sweep(*content):
    return element("Sweep", *content, xmlns=SWEEP)


def assign(match, function):
    matches = [match] if isinstance(match, str) else match
    nodes = [element("DocumentNode", element("Match", one)) for one in matches]
    return element("Assignment", *nodes, function)


def values(*texts):
    return element("Values", *(element("Value", text) for text in texts))


def loop(start, end, *exceptions, kind="LoopInteger", **step):
    return element(kind, *(element("Exception", one) for one in exceptions), start=start, end=end, **step)


def translate(document, **options):
    data = document.encode() if isinstance(document, str) else document
    return from_xml(data, JsdlOptions(**options), CATALOGUE)


def templates(batch):
    return [member.template.model_dump(mode="json", exclude_none=True) for member in batch.members()]


def template(document, **options):
    """The one template of a document that has no problems, as JSON."""
    batch = translate(document, **options)
    assert batch.problems == []
    [only] = templates(batch)
    return only


def problem(document, **options):
    [only] = translate(document, **options).problems
    return only
