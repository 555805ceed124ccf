"""A template as JSDL's typed model.

An attribute goes into a standard element if it reads back from there unchanged, and else into our extension.
"""

import re
from typing import Any
from urllib.parse import quote

from app.translate.jsdl.platforms import FAMILY_OF, processor_name, system_name
from app.translate.jsdl.program import LIMITS, PATHS
from app.translate.jsdl.reader import PLACEHOLDER_START
from schemas.jsdl import JobDefinition, StagingForm
from schemas.machines import CpuArchitecture, OperatingSystem
from schemas.template import CreationFlag, JobTemplate, Staging

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_URL_PART = r"(?:[\w.~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*"
_PLAIN_URL = re.compile(rf"https?://[\w.-]+(?::\d{{1,5}})?(?:[/?]{_URL_PART})?", re.A)

Json = dict[str, Any]


def to_json(template: JobTemplate) -> JobDefinition:
    return _Writer(template).definition()


def exactly(number: int) -> Json:
    return {"Exact": [{"value": number}]}


def platform(system: OperatingSystem | None, processor: CpuArchitecture | None) -> Json:
    return {
        "OperatingSystem": system and {"OperatingSystemType": {"OperatingSystemName": system_name(system)}},
        "CPUArchitecture": processor and {"CPUArchitectureName": processor_name(processor)},
    }


class _Writer:
    def __init__(self, template: JobTemplate) -> None:
        self._rest: Json = {field: value for field, value in template if value is not None}
        self._verbatim = False

    def definition(self) -> JobDefinition:
        name, project = self._take("job_name"), self._take("accounting_id")
        description = {
            "JobIdentification": _given({"JobName": name, "JobProject": project and [project]}),
            "Application": self._application(),
            "Resources": self._resources(),
            "DataStaging": self._staging() or None,
            "JobTemplate": JobTemplate(**self._rest) if self._rest else None,
            "verbatim": self._verbatim or None,
        }
        return JobDefinition.model_validate({"JobDescription": description})

    def _can_say(self, *texts: str) -> bool:
        if any(_NOT_XML.search(text) for text in texts):
            return False
        self._verbatim |= any(
            text != text.strip() or not text.isprintable() or PLACEHOLDER_START.search(text) for text in texts
        )
        return True

    def _take(self, field: str) -> Any:
        """A text, or a list or dictionary of them, if it is not empty and XML can hold it."""
        if not (value := self._rest.get(field)):
            return None
        texts = [value] if isinstance(value, str) else value.values() if isinstance(value, dict) else value
        return self._rest.pop(field) if self._can_say(*texts) else None

    def _application(self) -> Json | None:
        program: Json = {}
        for name, field in (PATHS | {"WorkingDirectory": "working_directory"}).items():
            program[name] = (path := self._take(field)) and {"value": path}
        program["Argument"] = [{"value": argument} for argument in self._take("args") or []] or None
        variables = self._take("job_environment") or {}
        program["Environment"] = [{"name": name, "value": value} for name, value in variables.items()] or None
        if limits := self._rest.get("resource_limits"):
            program |= {name: limits[limit] * unit for name, (limit, unit) in LIMITS.items() if limit in limits}
            del self._rest["resource_limits"]
        application: Json = {"POSIXApplication": _given(program)}
        if (named := self._rest.get("application")) and self._can_say(named.name, named.version or ""):
            application |= {"ApplicationName": named.name, "ApplicationVersion": named.version}
            del self._rest["application"]
            # Or else the name might be read back as a category's.
            self._verbatim |= bool(program["Executable"]) and "job_category" not in self._rest
        return _given(application)

    def _resources(self) -> Json | None:
        rest = self._rest
        processor = rest.get("machine_arch")
        if processor not in FAMILY_OF:
            rest.pop("machine_arch", None)
        hosts = self._take("candidate_machines")
        fits_a_double = rest.get("min_phys_memory", 0) * 1024 < 2**53
        memory = rest.pop("min_phys_memory", None) if fits_a_double else None
        resources = platform(rest.pop("machine_os", None), processor) | {
            "CandidateHosts": hosts and {"HostName": hosts},
            "ExclusiveExecution": rest.pop("exclusive", None),
            "IndividualPhysicalMemory": memory and {"LowerBoundedRange": {"value": memory * 1024}},
        }
        least, most = rest.get("min_slots"), rest.get("max_slots")
        if least and most and least <= most:
            between = {"Range": [{"LowerBound": {"value": least}, "UpperBound": {"value": most}}]}
            resources["TotalCPUCount"] = exactly(least) if least == most else between
            del rest["min_slots"], rest["max_slots"]
        elif least and not most:
            resources["TotalCPUCount"] = {"LowerBoundedRange": {"value": rest.pop("min_slots")}}
        # Read back, more hosts than slots would raise the slots.
        if "nodes" in rest and rest["nodes"] <= (least or rest["nodes"]):
            resources["TotalResourceCount"] = exactly(rest.pop("nodes"))
        return _given(resources)

    def _staging(self) -> list[Json]:
        written = []
        # The extension's entries are read after the elements, so only the leading ones can be elements.
        if entries := self._rest.get("staging"):
            for entry in entries:
                if (element := self._data_staging(entry, StagingForm.UNFLAGGED)) is None:
                    break
                written.append(element)
            self._rest["staging"] = entries[len(written) :]
            if not self._rest["staging"]:
                del self._rest["staging"]
        for field, form, keys in (
            ("stage_in_files", StagingForm.STAGE_IN_FILES, ("source", "file_name")),
            ("stage_out_files", StagingForm.STAGE_OUT_FILES, ("file_name", "target")),
        ):
            pairs = [dict(zip(keys, pair, strict=True)) for pair in self._rest.get(field, {}).items()]
            elements = [self._data_staging(Staging.model_validate(pair), form) for pair in pairs]
            if elements and all(elements):
                written += filter(None, elements)
                del self._rest[field]
        return written

    def _data_staging(self, entry: Staging, form: StagingForm) -> Json | None:
        ends = {name: end for name, end in (("Source", entry.source), ("Target", entry.target)) if end}
        uris = {name: _uri(end) for name, end in ends.items()}
        headers = entry.headers or {}
        if not all(uris.values()) or entry.headers == {} or _NOT_XML.search(entry.content or ""):
            return None
        if not self._can_say(entry.file_name, *ends.values(), *headers, *headers.values()):
            return None
        return {name: {"URI": uri} for name, uri in uris.items()} | {
            "form": None if entry.creation_flag else form,
            "FileName": entry.file_name,
            "CreationFlag": entry.creation_flag or CreationFlag.OVERWRITE,
            "DeleteOnTermination": entry.delete_on_termination,
            "InlineData": entry.content,
            "Header": [{"name": name, "value": value} for name, value in headers.items()] or None,
        }


def _uri(location: str) -> str | None:
    if _SCHEME.match(location):
        return location if _PLAIN_URL.fullmatch(location) else None
    return ("file://" if location.startswith("/") else "file://./") + quote(location, safe="/$")


def _given(element: Json) -> Json | None:
    return {name: value for name, value in element.items() if value is not None} or None
