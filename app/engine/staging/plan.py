"""The steps that a template asks for, in an order that is the same after a restart."""

import posixpath
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from app.translate.locations import is_remote, path_in
from app.translate.needs import parts_of
from schemas.placeholders import Places
from schemas.template import CreationFlag, JobTemplate


class Verb(Enum):
    COPY = auto()
    WRITE = auto()
    GET = auto()
    PUT = auto()
    SUBSTITUTE = auto()
    MAKE_EXECUTABLE = auto()
    DELETE = auto()


class Step(NamedTuple):
    verb: Verb
    file: str
    """On the job's side."""
    source: str = ""
    """A path or URL, or the text to write."""
    destination: str = ""
    flag: CreationFlag | None = None
    headers: Mapping[str, str] | None = None
    tokens: Mapping[str, str] | None = None


class Kept:
    """What `deleteOnTermination` must spare: delivered copies, and outputs that have none."""

    def __init__(self) -> None:
        self._with_folders_above: set[str] = set()
        self._undelivered: set[str] = set()

    def add(self, path: str) -> None:
        self._with_folders_above.update(_upwards(path))

    def add_undelivered(self, path: str) -> None:
        self.add(path)
        self._undelivered.add(path)

    def is_harmed_by_deleting(self, path: str) -> bool:
        return path in self._with_folders_above or not self._undelivered.isdisjoint(_upwards(path))


def steps_before(template: JobTemplate, places: Places) -> list[Step]:
    steps = [_fetch(places, source, name) for source, name in (template.stage_in_files or {}).items()]
    for entry in template.staging or ():
        if entry.source is not None:
            step = _fetch(places, entry.source, entry.file_name)
            steps.append(step._replace(flag=entry.creation_flag, headers=entry.headers))
        elif entry.content is not None:
            file = places.in_working(entry.file_name)
            steps.append(Step(Verb.WRITE, _tidy(file), entry.content, file, entry.creation_flag))
    commands = [command for command in _commands(template, places) if any(holds(step.file, command) for step in steps)]
    tokens: dict[str, dict[str, str]] = {}
    for substitution in template.substitutions or ():
        tokens.setdefault(_tidy(places.in_working(substitution.file_name)), {}).update(substitution.tokens)
    steps += [Step(Verb.SUBSTITUTE, file, file, file, tokens=some) for file, some in tokens.items() if some]
    return steps + [Step(Verb.MAKE_EXECUTABLE, command, destination=command) for command in commands]


def steps_after(template: JobTemplate, places: Places) -> list[Step]:
    """Deliveries, then deletions."""
    steps = [_deliver(places, name, target) for name, target in (template.stage_out_files or {}).items()]
    # A job that works where its inputs lie has the originals, and no copies to delete.
    sources = [*(template.stage_in_files or ()), *(entry.source for entry in template.staging or () if entry.source)]
    originals = {above for source in sources for above in _upwards(_far_end(places, source))}
    deletions = []
    for entry in template.staging or ():
        file, copy = _tidy(places.in_working(entry.file_name)), ""
        if entry.target is not None:
            step = _deliver(places, entry.file_name, entry.target)
            steps.append(step._replace(flag=entry.creation_flag, headers=entry.headers))
            copy = step.destination if step.verb is Verb.COPY else ""
        if entry.delete_on_termination and file not in originals:
            deletions.append(Step(Verb.DELETE, file, file, copy))
    return steps + deletions


def holds(folder: str, path: str) -> bool:
    """Whether it is the path, or a folder above it."""
    return f"{path}/".startswith(f"{folder}/")


def _fetch(places: Places, source: str, name: str) -> Step:
    file = places.in_working(name)
    return Step(Verb.GET if is_remote(source) else Verb.COPY, _tidy(file), _far_end(places, source), file)


def _deliver(places: Places, name: str, target: str) -> Step:
    file = _tidy(places.in_working(name))
    return Step(Verb.PUT if is_remote(target) else Verb.COPY, file, file, _far_end(places, target))


def _far_end(places: Places, location: str) -> str:
    return places.expand(location) if (path := path_in(location)) is None else places.in_session(path)


def _commands(template: JobTemplate, places: Places) -> Iterator[str]:
    names = {part.remote_command for part in (template, *parts_of(template))}
    return (_tidy(places.in_working(name)) for name in sorted(filter(None, names)))


def _upwards(path: str) -> Iterator[str]:
    return accumulate(_tidy(path).split("/"), "{}/{}".format)


def _tidy(path: str) -> str:
    """Unlike `normpath` it keeps `..`, which may follow a link."""
    return posixpath.join("/", *(step for step in path.split("/") if step not in ("", ".")))
