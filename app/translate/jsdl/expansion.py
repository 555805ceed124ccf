"""The jobs of a sweep.

Translating each job anew would be ten times too slow. So a job takes an earlier translation that differs
only in nodes with a slot, and fills those slots. Any doubt leads back to the whole translation.
"""

from collections.abc import Iterator, Sequence
from itertools import chain as flatten
from itertools import islice
from typing import Any, NamedTuple

from cachetools import LRUCache
from pydantic import BaseModel, ValidationError

from app.translate.jsdl.allowance import Allowance
from app.translate.jsdl.chains import Chain, Values, steps_of
from app.translate.jsdl.description import Context, translate_description
from app.translate.jsdl.file_sweep import TemplateFiles
from app.translate.jsdl.reader import Changes, Reader, Slot
from app.translate.jsdl.report import Report
from app.translate.jsdl.sweeps import Sweep, SweepReader
from app.translate.jsdl.tree import Node
from schemas.template import JobTemplate

# In nodes of the description, so that a large one is sampled and cached less often than a small one.
_SAMPLING_BUDGET = 20_000
_CACHE_BUDGET = 50_000


class Job(NamedTuple):
    template: JobTemplate
    sweep_values: dict[str, str] | None
    report: Report | None = None
    """Present if the job has problems."""


class _Base(NamedTuple):
    files: TemplateFiles
    slots: dict[Node, Slot]
    report: Report
    is_faulty: bool


class _Branch(NamedTuple):
    sweep: Sweep
    inner: list["_Branch"]
    chain: Chain | None


class Expansion:
    def __init__(
        self,
        report: Report,
        description: Node,
        sweep_nodes: list[Node],
        context: Context,
        allowance: Allowance,
    ) -> None:
        self._report, self._description, self._context = report, description, context
        reader = Reader(report)
        reader.verbatim = bool(reader.flag(reader.one(description, "@verbatim")))
        sweep_reader = SweepReader(reader, description, allowance)
        sweeps = [sweep_reader.read(node) for node in sweep_nodes]
        for node in sweep_nodes:
            reader.report_leftovers(node)
        self.count = sum(sweep.jobs for sweep in sweeps)
        self._tokens = sweep_reader.tokens
        self._chains: list[Chain] = []
        self._branches = [self._branch(reader, [sweep]) for sweep in sweeps]
        self._size = sum(1 + len(node.text) // 1000 for node in description.walk()) + len(self._tokens)
        self._bases: LRUCache[object, _Base] = LRUCache(max(_CACHE_BUDGET // self._size, 2))
        self._slotted: dict[Chain, set[Node]] = {}

    def _branch(self, reader: Reader, sweeps: list[Sweep]) -> _Branch:
        if inner := sweeps[-1].inner:
            return _Branch(sweeps[-1], [self._branch(reader, [*sweeps, sweep]) for sweep in inner], None)
        self._chains.append(Chain(reader, sweeps))
        return _Branch(sweeps[-1], [], self._chains[-1])

    def sample(self, share: float) -> None:
        """Report what is wrong with the first jobs of each sweep, using this share of the budget."""
        budget = max(int(_SAMPLING_BUDGET * share) // self._size, 1)
        per_chain = max(budget // len(self._chains), 1)
        samples = (((chain, values) for values in islice(chain.samples(32), per_chain)) for chain in self._chains)
        reports = (self._job(*sample)[1].report for sample in islice(flatten.from_iterable(samples), budget))
        for report in dict.fromkeys(reports):
            self._report.absorb(report)

    def jobs(self) -> Iterator[Job]:
        for chain, values in _walk(self._branches, ()):
            template, base = self._job(chain, values)
            yield Job(template, chain.sweep_values(values), base.report if base.is_faulty else None)

    def _job(self, chain: Chain, values: Values) -> tuple[JobTemplate, _Base]:
        changes = chain.changes(values)
        slotted = self._slotted.get(chain)
        base = update = None
        if slotted is not None and (base := self._bases.get(_key(chain, changes, slotted))):
            update = _filled(base, changes, slotted)
        if base is None or update is None:
            base, update = self._translate(changes), {}
            if slotted is None:
                slotted = self._slotted[chain] = changes.keys() & base.slots.keys()
            self._bases.setdefault(_key(chain, changes, slotted), base)
        if self._tokens:
            update["substitutions"] = base.files.substitutions(chain, values)
        return base.files.template.model_copy(update=update), base

    def _translate(self, changes: Changes) -> _Base:
        reader = Reader(self._report.fresh(), changes)
        translation = translate_description(reader, self._description, self._context)
        files = TemplateFiles(reader, translation, self._tokens)
        slots = {}
        for node in changes:
            slot = reader.slots.get(node)
            if node not in reader.texts_read and reader.is_skipped(node):
                slots[node] = Slot((), str)
            elif slot and _is_usable(slot, files.template, bool(self._tokens)):
                slots[node] = slot
        return _Base(files, slots, reader.report, reader.report.has_problems)


def _walk(branches: Sequence[_Branch], outer: Values) -> Iterator[tuple[Chain, Values]]:
    for sweep, inner, chain in branches:
        for step in steps_of(sweep):
            if chain:
                yield chain, outer + step
            else:
                yield from _walk(inner, outer + step)


def _key(chain: Chain, changes: Changes, slotted: set[Node]) -> object:
    if len(slotted) == len(changes):
        return chain
    return chain, *(value for node, value in changes.items() if node not in slotted)


def _is_usable(slot: Slot, template: JobTemplate, has_file_sweep: bool) -> bool:
    if not slot.place:
        return True
    # What is staged, and where the job starts, decide what becomes of a template file.
    decides_more = has_file_sweep and slot.place[-1] in ("file_name", "working_directory")
    return getattr(template, str(slot.place[0])) is not None and not decides_more


def _filled(base: _Base, changes: Changes, slotted: set[Node]) -> dict[str, Any] | None:
    """The attributes in which a job differs from `base`, or None if its slots cannot take the values."""
    update: dict[str, Any] = {}
    for node in slotted:
        slot, text = base.slots.get(node), changes[node]
        try:
            value = slot.convert(text) if slot and isinstance(text, str) else None
        except ValidationError:
            return None
        if slot is None or value is None:
            return None
        if slot.place:
            field, *below = slot.place
            current = update.get(str(field)) or getattr(base.files.template, str(field))
            update[str(field)] = _replaced(current, below, value)
    return update


def _replaced(holder: Any, place: list[str | int], value: str) -> Any:
    if not place:
        return value
    step, *below = place
    if isinstance(holder, BaseModel):
        return holder.model_copy(update={str(step): value})
    copy = holder.copy()
    copy[step] = _replaced(holder[step], below, value)
    return copy
