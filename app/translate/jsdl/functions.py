"""The functions of a sweep, which are counted without being expanded."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import chain, pairwise
from typing import NamedTuple

from app.translate.jsdl.reader import Reader
from app.translate.jsdl.tree import Node

Value = str | Node
"""A text, or a Value element that holds elements."""


class Function(NamedTuple):
    length: int
    values: Callable[[], Iterator[Value]]
    longest: int
    """The most characters in one value."""


def read_function(reader: Reader, assignment: Node) -> Function | None:
    # Loop is the drafts' name for LoopInteger.
    names = ("Values", "LoopInteger", "Loop", "LoopDouble")
    nodes = [node for name in names for node in reader.all(assignment, name)]
    if len(nodes) != 1:
        for node in nodes:
            reader.drop(node)
        reader.report.problem(assignment, "It needs exactly one of Values, LoopInteger and LoopDouble.")
        return None
    [node] = nodes
    function = _listed(reader, node) if node.key == "values" else _loop(reader, node)
    if function and not function.length:
        reader.report.problem(node, f"{node.name} gives no value, so there would be no job. Give it one.")
        return None
    return function


def _listed(reader: Reader, function: Node) -> Function:
    values: list[Value] = []
    longest = 0
    for node in reader.all(function, "Value"):
        reader.drop(node)
        if node.children and node.elements:
            values.append(node)
            longest = max(longest, sum(len(part.text) + 50 for part in node.walk()))
        else:
            values.append(text := reader.text(node))
            longest = max(longest, len(text))
    return Function(len(values), lambda: iter(values), longest)


def _loop(reader: Reader, loop: Node) -> Function | None:
    is_double = loop.key == "loopdouble"

    def number(node: Node | None, name: str) -> Decimal | None:
        if node is None:
            reader.report.problem(loop, f"{loop.name} needs the attribute {name}.")
        elif (value := reader.number(node)) is not None:
            if value.is_finite() and (is_double or value == int(value)):
                return value
            reader.report.problem(node, f"{name} must be a {'finite' if is_double else 'whole'} number.")
        return None

    start, end = number(reader.one(loop, "@start"), "start"), number(reader.one(loop, "@end"), "end")
    step_node = reader.one(loop, "@step")
    step = number(step_node, "step") if step_node or is_double else Decimal(1)
    exceptions = [number(reader.one(node, "@value") or node, "Exception") for node in reader.all(loop, "Exception")]
    if step == 0:
        reader.report.problem(loop, "A step of 0 never reaches the end. Give another.")
    if start is None or end is None or not step:
        return None

    # In whole units of the last decimal place, no rounding error can add or lose a value.
    places = max(0, *(-int(value.as_tuple().exponent) for value in (start, step))) if is_double else 0
    scale = 10**places
    first, stride = int(Fraction(start) * scale), int(Fraction(step) * scale)
    steps = max(math.floor((Fraction(end) * scale - first) / stride) + 1, 0)
    numbers = range(first, first + steps * stride, stride)
    scaled = (Fraction(value) * scale for value in exceptions if value is not None)
    skipped = {int(value) for value in scaled if value.denominator == 1 and int(value) in numbers}
    # The runs between the exceptions, so that an inner loop does not pass over them again at each outer step.
    stops = [first - stride, *sorted(skipped, reverse=stride < 0), numbers.stop]
    runs = [run for after, stop in pairwise(stops) if (run := range(after + stride, stop, stride))]

    def spell(units: int) -> str:
        whole, fraction = divmod(abs(units), scale)
        return f"{'-' * (units < 0)}{whole}.{str(fraction).zfill(places).rstrip('0') or 0}"

    def values() -> Iterator[Value]:
        return map(spell if is_double else str, chain.from_iterable(runs))

    longest = max(len(str(units)) for units in (numbers.start, numbers.stop)) + places + 2
    return Function(steps - len(skipped), values, longest)
