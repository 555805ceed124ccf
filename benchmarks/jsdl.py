"""How fast JSDL is translated, expanded and refused.

python -m benchmarks.jsdl
"""

import resource
import statistics
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import islice

from benchmarks.report import ROUNDS, Report
from schemas.errors import InvalidArgument
from tests.jsdl.documents import (
    CORPUS,
    SAMPLES,
    arguments,
    assign,
    element,
    exact,
    job,
    loop,
    staging,
    sweep,
    translate,
    values,
)

ARGUMENT = "//Argument[1]"


def seconds(work: Callable[[], object], repeats: int = ROUNDS) -> float:
    """The median."""
    spans = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        spans.append(time.perf_counter() - started)
    return statistics.median(spans)


def first_member(document: str | bytes) -> None:
    try:
        list(islice(translate(document).members(), 1))
    except InvalidArgument:
        return


def all_members(document: str) -> None:
    deque(translate(document).members(), maxlen=0)


def refusal(document: str) -> None:
    try:
        translate(document)
    except InvalidArgument:
        return
    raise AssertionError("the document was not refused")


def main() -> None:
    report = Report()
    for sample in sorted(SAMPLES.iterdir()):
        span = seconds(partial(first_member, sample.read_bytes()), 500)
        report.add(f"Translate {sample.name}", "ms", "batchgate", span * 1e3)
    for path in CORPUS.glob("*.jsdl"):
        span = seconds(partial(first_member, path.read_bytes()), 20)
        report.add("Translate a file of the corpus", "ms", "batchgate", span * 1e3)

    files = staging("out", target="https://example.org/out-N")
    by_cpus = sweep(assign("//Exact", loop(1, 10)))
    sweeps = {
        "an argument": sweep(assign(ARGUMENT, loop(1, 100_000))),
        "an argument and a URL": sweep(assign([ARGUMENT, "substring(//URI, 25)"], loop(1, 100_000))),
        "an argument and the CPUs": sweep(assign(ARGUMENT, loop(1, 10_000)), by_cpus),
        "listed values": sweep(assign(ARGUMENT, values(*range(100_000)))),
    }
    for name, content in sweeps.items():
        document = job(arguments("N"), exact("TotalCPUCount", 1), files, content)
        report.add(f"Expand 100,000 jobs over {name}", "s", "batchgate", seconds(partial(all_members, document)))
    report.add("Peak memory", "MB", "batchgate", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)

    costly = "//*[count(" * 12 + "//*" + ") > 0]" * 12
    refused = {
        "size": job(arguments("x" * 2**23)),
        "elements": element("a", "<b/>" * 2_000_000),
        "depth": "<a>" * 1_000_000 + "</a>" * 1_000_000,
        "XPath cost": job(arguments("N"), sweeps=sweep(assign(costly, values(1)))),
        "job count": job(arguments("N"), sweeps=sweep(assign(ARGUMENT, loop(1, "1e300")))),
    }
    for name, document in refused.items():
        report.add(f"Refuse for {name}", "s", "batchgate", seconds(partial(refusal, document)))
    report.print()


if __name__ == "__main__":
    main()
