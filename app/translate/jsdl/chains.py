"""A chain of nested sweeps, from an outermost to an innermost: what one job's values do to the document."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from app.translate.jsdl.functions import Value
from app.translate.jsdl.reader import Reader
from app.translate.jsdl.sweeps import NodeParameter, Parameter, Sweep, TokenParameter
from app.translate.jsdl.tree import Node

Values = tuple[Value, ...]
"""One for each assignment of a chain, from the outermost."""
_Edit = tuple[int, int | None, int]
"""Where a substring starts and ends, and which of the values replaces it."""


class Chain:
    def __init__(self, reader: Reader, sweeps: Sequence[Sweep]) -> None:
        self._sweeps = sweeps
        assignments = [assignment for sweep in sweeps for assignment in sweep.assignments]
        parameters = [
            (parameter, position)
            for position, assignment in enumerate(assignments)
            for parameter in assignment.parameters
        ]
        self._labels = [(parameter.label, position) for parameter, position in parameters]
        self.tokens = [(found, at) for found, at in parameters if isinstance(found, TokenParameter)]
        wholes: dict[Node, int] = {}
        edits: dict[Node, list[_Edit]] = {}
        for parameter, position in parameters:
            if isinstance(parameter, NodeParameter) and parameter.span:
                edits.setdefault(parameter.node, []).append((*parameter.span, position))
            elif isinstance(parameter, NodeParameter):
                wholes[parameter.node] = position
                edits[parameter.node] = []
        self._targets = [
            (node, reader.trimmer(node)(node.text), wholes.get(node), sorted(spans, key=_start))
            for node, spans in edits.items()
        ]
        _report_overlaps(reader, [parameter for parameter, _ in parameters])

    def changes(self, values: Values) -> dict[Node, Value]:
        changes = {}
        for node, original, whole, edits in self._targets:
            value = original if whole is None else values[whole]
            if edits:
                text, pieces, done = as_text(value), [], 0
                for start, end, position in edits:
                    pieces += [text[done:start], as_text(values[position])]
                    done = len(text) if end is None else max(done, end)
                value = "".join(pieces) + text[done:]
            changes[node] = value if isinstance(value, str) else _unwrapped(value, node)
        return changes

    def sweep_values(self, values: Values) -> dict[str, str]:
        return {label: as_text(values[position]) for label, position in self._labels}

    def samples(self, most: int) -> Iterator[Values]:
        """The first job, and then each sweep's next values while the others stay at their first."""
        firsts = [next(steps_of(sweep)) for sweep in self._sweeps]
        yield sum(firsts, ())
        for level, sweep in enumerate(self._sweeps):
            for step in islice(steps_of(sweep), 1, most):
                yield sum([*firsts[:level], step, *firsts[level + 1 :]], ())


def steps_of(sweep: Sweep) -> Iterator[Values]:
    if not sweep.assignments:
        return iter([()])
    return zip(*(assignment.function.values() for assignment in sweep.assignments), strict=False)


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    return " ".join(text for node in value.walk() if not node.is_attribute and (text := node.text.strip()))


def _start(edit: _Edit) -> tuple[int, float]:
    return edit[0], float("inf") if edit[1] is None else edit[1]


def _unwrapped(value: Node, target: Node) -> Node:
    """A Value may hold the target's new content, or a new element of the target's name."""
    elements = value.elements
    return elements[0] if len(elements) == 1 and elements[0].key == target.key else value


def _report_overlaps(reader: Reader, parameters: list[Parameter]) -> None:
    def report(parameter: Parameter, other: Parameter) -> None:
        cause = f"{parameter.label[:80]} overlaps {other.label[:80]}, which the same jobs already assign."
        reader.report.waivable(parameter.match, cause, "overlap", "apply one to the result of the other")

    tokens: dict[tuple[str, str], Parameter] = {}
    by_node: dict[Node, list[NodeParameter]] = {}
    for parameter in parameters:
        if isinstance(parameter, NodeParameter):
            by_node.setdefault(parameter.node, []).append(parameter)
        elif (first := tokens.setdefault((parameter.file.name, parameter.label), parameter)) is not parameter:
            report(parameter, first)
    for node, on_node in by_node.items():
        # An element's attributes stay when its content is replaced.
        for above in node.lineage()[: -2 if node.is_attribute else -1]:
            if above in by_node:
                report(on_node[0], by_node[above][0])
        ordered = sorted(on_node, key=lambda parameter: parameter.span[0] if parameter.span else -1)
        for left, right in pairwise(ordered):
            if not (left.span and right.span) or left.span[1] is None or left.span[1] > right.span[0]:
                report(right, left)
