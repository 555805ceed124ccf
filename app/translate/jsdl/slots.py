"""CPU counts, host counts and parallel applications, which together give slots, hosts and a category."""

from typing import NamedTuple

from app.config.catalogue import Catalogue
from app.translate.jsdl.draft import Draft
from app.translate.jsdl.ranges import Span, divide_up, read_counts
from app.translate.jsdl.reader import Reader
from app.translate.jsdl.report import quoted
from app.translate.jsdl.tree import Node
from schemas.base import MAX_COUNT

_ANY = [Span(1, None)]


class _Counts(NamedTuple):
    total: list[Span]
    each: list[Span]
    hosts: list[Span]


def read_slots(reader: Reader, resources: Node | None, parallel: Node | None, draft: Draft) -> None:
    nodes = [reader.one(resources, f"{name}Count") for name in ("TotalCPU", "IndividualCPU", "TotalResource")]
    counts = _Counts(*(read_counts(reader, node) for node in nodes))
    origin = parallel or next(filter(None, nodes), None)
    if origin is None:
        return
    if parallel:
        counts = _with_processes(reader, parallel, counts, draft)
    total, each, hosts = counts
    fitting = _fit(counts)
    if fitting is None:
        reader.report.problem(
            origin,
            "No number of hosts fits TotalCPUCount, IndividualCPUCount, TotalResourceCount and "
            "the counts of processes together. Correct them, or leave one out.",
        )
    host_count, slots = fitting or (None, (total or _ANY)[0])
    if total or each:
        draft.put("min_slots", slots.least, origin)
        draft.put("max_slots", slots.most and min(slots.most, MAX_COUNT), origin)
    if hosts or each:
        draft.put("nodes", host_count, origin)


def _fit(counts: _Counts) -> tuple[int, Span] | None:
    """The fewest hosts that meet all three counts, and the slots that they can then give."""
    # The lowest few choices of each are enough, and they keep the search small.
    for total in counts.total[:16] or _ANY:
        for each in counts.each[:16] or _ANY:
            for hosts in counts.hosts[:16] or _ANY:
                count = max(hosts.least, divide_up(total.least, each.most) if each.most else 1)
                least = max(total.least, count * each.least)
                most = min(filter(None, (total.most, each.most and each.most * count)), default=None)
                if hosts.admits(count) and (most is None or least <= most):
                    return count, Span(least, most)
    return None


def _with_processes(reader: Reader, parallel: Node, counts: _Counts, draft: Draft) -> _Counts:
    # ProcessorCount is GridSAM's name for it.
    number = reader.one(parallel, "NumberOfProcesses") or reader.one(parallel, "ProcessorCount", vendors=True)
    per_process = reader.one(parallel, "ThreadsPerProcess")
    processes = reader.whole(number, 1, MAX_COUNT)
    per_host = reader.whole(reader.one(parallel, "ProcessesPerHost"), 1, MAX_COUNT)
    threads = reader.whole(per_process, 1, MAX_COUNT)
    # Without a number there is a process for each slot anyway, which is what this attribute asks for.
    reader.flag(reader.one(number, "@actualTotalCPUCount"))
    if reader.flag(reader.one(per_process, "@actualIndividualCPUCount")) and per_process and not threads:
        if counts.each:
            threads = max((counts.each[0].most or counts.each[0].least) // (per_host or 1), 1)
        else:
            reader.report.warn(per_process, "Without IndividualCPUCount, each process gets one CPU.")
    if threads:
        environment = draft.fields.get("job_environment", {})
        draft.put("job_environment", {"OMP_NUM_THREADS": str(threads)} | environment)

    width = threads or 1
    if processes and counts.total and not threads:
        width = divide_up(counts.total[0].least, processes)
    if width > 1:
        draft.put("slots_per_process", width, parallel)
    if processes and per_host:
        hosts = divide_up(processes, per_host)
        counts = counts._replace(hosts=_narrowed(reader, parallel, counts.hosts, hosts, "TotalResourceCount"))
        # The last host may have fewer, so IndividualCPUCount only has to make room for a full one.
        if counts.each and (most := counts.each[-1].most) and most < min(per_host, processes) * width:
            _narrowed(reader, parallel, counts.each, per_host * width, "IndividualCPUCount")
        counts = counts._replace(each=[])
    elif per_host:
        each = _narrowed(reader, parallel, counts.each, per_host * width, "IndividualCPUCount")
        counts = counts._replace(each=each)
    if processes:
        total = _narrowed(reader, parallel, counts.total, processes * width, "TotalCPUCount")
        return counts._replace(total=total)
    if width > 1 and not per_host:
        least = (_fit(counts) or (1, _ANY[0]))[1].least
        slots = divide_up(least, width) * width
        return counts._replace(total=_narrowed(reader, parallel, counts.total, slots, "TotalCPUCount"))
    return counts


def _narrowed(reader: Reader, parallel: Node, spans: list[Span], needed: int, name: str) -> list[Span]:
    if spans and not any(span.admits(needed) for span in spans):
        cause = f"The processes and threads need a {name} of {needed}, which Resources does not admit."
        reader.report.waivable(parallel, cause, name, "go by the processes")
    return [Span(needed, needed)]


def read_variation(reader: Reader, parallel: Node, catalogue: Catalogue, chosen: str | None) -> str | None:
    """The category that starts the processes. One that the caller has `chosen` needs no look-up."""
    node = reader.one(parallel, "SPMDVariation")
    wanted = _last_word(reader.word(node)) or "MPI"
    if chosen:
        return chosen
    offered = [
        (_last_word(variation), name)
        for name, category in catalogue.categories.items()
        for variation in category.spmd_variations
    ]
    for variation, name in [*offered, *((name, name) for name in catalogue.categories)]:
        if variation.lower() == wanted.lower():
            return name
    for variation, name in offered:
        if wanted.lower() == "mpi" and any(sign in variation.lower() for sign in ("mpi", "mvapich")):
            return name
    choices = ", ".join(sorted({variation for variation, _ in offered})) or "none"
    cause = f"No job category here runs the SPMD variation {quoted(wanted)}. On offer: {choices}."
    reader.report.waivable(node or parallel, cause, "SPMDVariation", "start the program once, on all its CPUs")
    return None


def _last_word(uri: str) -> str:
    return uri.rstrip("/").rpartition("/")[2]
