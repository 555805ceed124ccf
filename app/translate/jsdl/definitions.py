"""Finds the job definitions in a document, whatever is wrapped around them."""

from collections.abc import Container
from typing import NamedTuple

from app.translate.jsdl.limits import MAX_DEFINITIONS
from app.translate.jsdl.reader import Reader
from app.translate.jsdl.report import Report
from app.translate.jsdl.tree import Node
from schemas.errors import TooLarge


class Definition(NamedTuple):
    description: Node
    sweeps: list[Node]


def find_definitions(root: Node, report: Report) -> list[Definition]:
    descriptions = _descriptions(root)
    if len(descriptions) > MAX_DEFINITIONS:
        raise TooLarge(f"A document may hold {MAX_DEFINITIONS:,} job definitions. Split it, or use a Sweep.")
    if not descriptions:
        report.problem(root, f"{root.name[:80]} holds no JobDescription, so this is not a JSDL document.")
        return []
    definitions = []
    for description in descriptions:
        beside = description.parent.by_key.get("sweep", []) if description.parent else []
        is_alone = description.parent is None or len(description.parent.by_key[description.key]) == 1
        inside = description.by_key.get("sweep", [])
        definitions.append(Definition(description, [*inside, *(beside if is_alone else [])]))
    known = {node for description, sweeps in definitions for node in (description, *sweeps)}
    wrappers = dict.fromkeys(node for description in descriptions for node in description.lineage()[:-1])
    for wrapper in wrappers:
        _report_rest(wrapper, wrappers, known, report)
    return definitions


def _descriptions(node: Node) -> list[Node]:
    if node.key == "jobdescription" and not node.by_key.keys() & {"jobdefinition", "jobdescription"}:
        return [node]
    return [found for child in node.children for found in _descriptions(child)]


def _report_rest(wrapper: Node, wrappers: Container[Node], known: set[Node], report: Report) -> None:
    rest = [node for node in wrapper.elements if node not in wrappers and node not in known]
    # JSON has no lines, and no vendor's wrappers either: a key beside the job is a mistake.
    if wrapper.key == "jobdefinition" or (wrapper.line is None and wrapper.key != "components"):
        reader = Reader(report)
        for node in set(wrapper.children) - set(rest):
            reader.drop(node)
        reader.report_leftovers(wrapper)
        return
    for node in rest:
        multiplier = next((part for part in node.walk() if _multiplies(part)), None)
        if node.key in ("jobdefinition", "document"):
            report.problem(node, "It holds no JobDescription. Add one, or take it out.")
        elif multiplier:
            cause = f"{multiplier.name} asks for several jobs, which only a Sweep in a JobDefinition can do."
            report.waivable(multiplier, cause, effect="run the job as it is written")
        elif node.key != "header" and (node.children or node.text.strip()):
            report.warn(node, f"{node.name[:80]} belongs to the wrapper around the job, and is not read.")


def _multiplies(node: Node) -> bool:
    """A misplaced Sweep, or JSAGA's Parametric with a count other than 1."""
    counts = [count.text.strip() for count in node.by_key.get("@count", [])]
    return node.key == "sweep" or (node.key == "parametric" and counts != ["1"])
