"""Reads the files that describe jobs: scripts, JSON and YAML templates, and JSDL."""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from app.cli.failures import Failure, Json
from app.cli.quantities import parse_instant, parse_kib, parse_span

MAX_BYTES = 256 * 2**20

_SCRIPT_SUFFIXES = ("", ".sh", ".job", ".slurm", ".sbatch", ".pbs", ".sge")
_YAML_START = re.compile(r"""(?:\s++|#.*+)*+(?:---|%YAML|- |["']?\w+["']?[ \t]*:\s)""")
_JSDL_KEYS = {"jobdescription", "jobdefinition", "jobdefinitions"}


class Jsdl(NamedTuple):
    """Sent as it is, since the gateway's messages name its lines."""

    content: bytes
    media_type: str


def read_document(name: str) -> Json | Jsdl:
    """A JobTemplate, an array request or JSDL. `-` is standard input."""
    with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise ValueError("It is too large for a job's description. Give data with --input.")
        return _parse(data, Path(name).suffix.lower())
    except RecursionError:
        raise Failure(f"{name}: It is nested too deeply, or refers to itself.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Failure(f"{name}: Line {line} is not in the UTF-8 encoding. Save the file as UTF-8.") from None
    except ValueError as error:
        raise Failure(f"{name}: {error}") from None


def _parse(data: bytes, suffix: str) -> Json | Jsdl:
    encoding = json.detect_encoding(data)
    if data.decode(encoding, "replace").lstrip("\ufeff \t\r\n").startswith("<") or suffix in (".xml", ".jsdl"):
        return Jsdl(data, "application/xml")
    text = data.decode(encoding)
    if not text.strip():
        raise ValueError("It is empty.")
    if suffix in (".yaml", ".yml"):
        document = _load_yaml(text)
    elif suffix == ".json" or (suffix not in _SCRIPT_SUFFIXES[1:] and re.match(r'\s*(\[\s*)?\{\s*["}]', text)):
        document = _load_json(text)
    elif not text.startswith("#!") and suffix not in _SCRIPT_SUFFIXES[1:] and _YAML_START.match(text):
        document = _load_yaml(text)
    elif text.startswith("#!") or suffix in _SCRIPT_SUFFIXES:
        return {"script": text if "\n" in text else text.replace("\r", "\n")}
    else:
        raise ValueError("It is no template and no JSDL. If it is a script, start it with a #! line.")
    if isinstance(document, list):
        document = {"jobTemplates": document}
    if not isinstance(document, dict):
        raise ValueError("A template holds attributes, such as `remoteCommand: hostname`.")
    if _JSDL_KEYS & {str(key).lower() for key in document}:
        if not text.lstrip().startswith("{"):
            raise ValueError("JSDL must be in XML or JSON.")
        return Jsdl(text.encode(), "application/jsdl+json")
    return _typed(document)


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"The key {key!r} is given twice. Give it once.")
        found[key] = value
    return found


def _load_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_unique, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        cause = f"It is not JSON, which has no comments or trailing commas: {error.msg}"
        raise ValueError(f"{cause} {_where(text, error.pos)}.") from None


def _where(text: str, position: int) -> str:
    """With the text as Python spells it, which shows a tab or a no-break space."""
    start, line = text.rfind("\n", 0, position) + 1, text.count("\n", 0, position) + 1
    near = text[max(start, position - 40) : position + 40].partition("\n")[0]
    return f"at line {line}, column {position - start + 1}: {near.rstrip()!r}"


def _load_yaml(text: str) -> Any:
    import yaml

    from app.cli.yaml_text import load

    try:
        return load(text, MAX_BYTES)
    except yaml.MarkedYAMLError as error:
        where = f" {_where(text, error.problem_mark.index)}" if error.problem_mark else ""
        context = f", {error.context} at line {error.context_mark.line + 1}" if error.context_mark else ""
        spaces = " It has a no-break space, which is no space to YAML." if "\xa0" in text else ""
        raise ValueError(f"It is not YAML: {error.problem}{where}{context}.{spaces}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"It is not YAML: {str(error).splitlines()[0]}.") from None


def _number(parse: Callable[[str], Any] | None = None) -> Callable[[str], Any]:
    """A number without a unit is in the API's unit."""

    def read(text: str) -> Any:
        if found := re.fullmatch(r"\s*([+-]?\d{1,18})(?:\.0{1,2})?\s*", text):
            return int(found[1])
        if parse is None:
            raise ValueError(f"{text!r} is not a whole number.")
        return parse(text)

    return read


def _flag(text: str) -> bool:
    if (word := text.strip().lower()) not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError(f"{text!r} is neither true nor false.")
    return word in ("true", "yes", "on")


READERS: dict[str, Callable[[str], Any]] = {
    name: read
    for names, read in {
        "minSlots maxSlots nodes slotsPerProcess priority OPEN_FILES": _number(),
        "beginIndex endIndex step maxParallel": _number(),
        "minPhysMemory CORE_FILE_SIZE DATA_SIZE FILE_SIZE STACK_SIZE VIRTUAL_MEMORY": _number(parse_kib),
        "WALLCLOCK_TIME CPU_TIME": _number(parse_span),
        "startTime deadlineTime": parse_instant,
        "exclusive submitAsHold rerunnable joinFiles emailOnStarted emailOnTerminated deleteOnTermination": _flag,
    }.items()
    for name in names.split()
}
"""The attributes that are not text. All else stays as it is spelt: `010`, `1.10` and `no` are good arguments."""

_NESTED = ("jobTemplate", "jobTemplates", "components", "staging", "resourceLimits")


def _typed(document: Json) -> Json:
    typed = {}
    for name, value in document.items():
        if name in READERS and isinstance(value, str):
            try:
                value = READERS[name](value)
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
        elif name in _NESTED and isinstance(value, dict):
            value = _typed(value)
        elif name in _NESTED and isinstance(value, list):
            value = [_typed(item) if isinstance(item, dict) else item for item in value]
        if value is not None:
            typed[name] = value
    return typed
