"""Range values, as the whole numbers that they admit."""

import math
from decimal import Decimal
from typing import NamedTuple

from app.translate.jsdl.reader import Reader
from app.translate.jsdl.tree import Node

_INFINITE = Decimal("inf")


class Span(NamedTuple):
    """Whole numbers from `least` to `most`. Without `most` there is no end."""

    least: int
    most: int | None

    def admits(self, number: int) -> bool:
        return self.least <= number and (self.most is None or number <= self.most)


class _Interval(NamedTuple):
    low: Decimal
    high: Decimal
    low_open: bool = False
    high_open: bool = False


def read_counts(reader: Reader, node: Node | None) -> list[Span]:
    """The counts from 1 that are admitted, lowest first. Empty if the node asks for nothing."""
    if node is None or not (intervals := _intervals(reader, node)):
        return []
    spans = _merged(list(filter(None, map(_whole_numbers, intervals))))
    if not spans:
        reader.report.problem(node, f"{node.name} admits no whole number from 0. Give one that it does.")
    elif spans == [Span(0, 0)]:
        reader.report.warn(node, f"{node.name} is 0, which asks for nothing, so the default applies.")
    return [Span(max(span.least, 1), span.most) for span in spans if span.most != 0]


def read_amount(reader: Reader, node: Node | None) -> Span | None:
    """The least and the greatest amount that is admitted, with fractions rounded up."""
    if node is None or not (intervals := _intervals(reader, node)):
        return None
    spans = [_whole_numbers(interval) or _rounded_up(interval) for interval in intervals]
    if not (merged := _merged(list(filter(None, spans)))):
        reader.report.problem(node, f"{node.name} admits no amount from 0. Give one that it does.")
        return None
    return Span(merged[0].least, merged[-1].most)


def _intervals(reader: Reader, node: Node) -> list[_Interval]:
    found = []
    upper, lower = reader.one(node, "UpperBoundedRange"), reader.one(node, "LowerBoundedRange")
    both = _between(reader, lower, upper) if lower or upper else None
    if both and lower and upper and both.low > both.high:
        found += [
            _Interval(-_INFINITE, both.high, high_open=both.high_open),
            _Interval(both.low, _INFINITE, low_open=both.low_open),
        ]
    elif both:
        found.append(both)
        if lower and upper:
            reader.report.warn(
                node,
                "A LowerBoundedRange beside an UpperBoundedRange admits every number. "
                f"They are taken as the Range from {both.low} to {both.high}.",
            )
    for exact in reader.all(node, "Exact"):
        margin = reader.one(exact, "@epsilon")
        value, epsilon = reader.number(exact), reader.number(margin) if margin else Decimal(0)
        if epsilon is not None and epsilon.is_infinite():
            found.append(_Interval(-_INFINITE, _INFINITE))
        elif value is not None and epsilon is not None:
            found.append(_Interval(value - abs(epsilon), value + abs(epsilon)))
    for pair in reader.all(node, "Range"):
        if between := _between(reader, reader.one(pair, "LowerBound"), reader.one(pair, "UpperBound")):
            found.append(between)
    if reader.word(node) and (bare := reader.number(node)) is not None:
        found.append(_Interval(bare, bare))
    return found


def _between(reader: Reader, lower: Node | None, upper: Node | None) -> _Interval | None:
    low = reader.number(lower) if lower else -_INFINITE
    high = reader.number(upper) if upper else _INFINITE
    low_open, high_open = (bool(reader.flag(reader.one(end, "@exclusiveBound"))) for end in (lower, upper))
    return None if low is None or high is None else _Interval(low, high, low_open, high_open)


def _whole_numbers(interval: _Interval) -> Span | None:
    low, high, low_open, high_open = interval
    if high < 0 or low == _INFINITE:
        return None
    least = 0 if low < 0 else math.floor(low) + 1 if low_open else math.ceil(low)
    if high == _INFINITE:
        return Span(least, None)
    most = math.ceil(high) - 1 if high_open else math.floor(high)
    return Span(least, most) if least <= most else None


def _rounded_up(interval: _Interval) -> Span | None:
    low, high, low_open, high_open = interval
    is_empty = low > high or (low == high and (low_open or high_open))
    return None if is_empty or not 0 < high < _INFINITE else Span(math.ceil(high), math.ceil(high))


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.least):
        if not merged or ((end := merged[-1].most) is not None and span.least > end + 1):
            merged.append(span)
        elif end is not None and (span.most is None or span.most > end):
            merged[-1] = Span(merged[-1].least, span.most)
    return merged


def divide_up(amount: int, by: int) -> int:
    return -(-amount // by)
