"""Collects the figures of several rounds, and prints their medians and spread."""

import os
import statistics
from collections import defaultdict

ROUNDS = int(os.environ.get("ROUNDS", 3))


class Report:
    def __init__(self) -> None:
        self._figures: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def add(self, work: str, unit: str, who: str, value: float) -> None:
        self._figures[work, unit][who].append(value)

    def print(self) -> None:
        """The ratio says how many times better the first side is than each other."""
        for (work, unit), sides in self._figures.items():
            print(f"{work} ({unit})")
            first = statistics.median(next(iter(sides.values())))
            for at, (who, values) in enumerate(sides.items()):
                median = statistics.median(values)
                line = f"    {who:<24}{_short(median):>10}   ({_short(min(values))} to {_short(max(values))})"
                if at and first and median:
                    line += f"   ratio {first / median if unit.endswith('/s') else median / first:.2f}"
                print(line, flush=True)


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
