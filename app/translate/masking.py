"""Keeps the credentials in templates out of answers, messages and logs."""

import re
from collections.abc import Mapping

from app.translate.locations import is_remote, path_in
from schemas.template import JobTemplate, Staging

MASK = "***"

_LOGIN = re.compile(r"(?<=://)(?:([^/?#:]*):)?[^/?#]*@")
_QUERY = re.compile(r"([?#]).+", re.DOTALL)


def masked_location(location: str) -> str:
    """A presigned URL's query is a credential, and so is a user name that comes without a password."""
    if path_in(location) is not None:
        return location
    location = _LOGIN.sub(lambda login: f"{login[1]}:{MASK}@" if login[1] else f"{MASK}@", location, count=1)
    return _QUERY.sub(rf"\1{MASK}", location, count=1)


def masked(template: JobTemplate) -> JobTemplate:
    changes: dict[str, object] = {}
    if template.staging:
        changes["staging"] = [_masked_entry(entry) for entry in template.staging]
    if template.stage_in_files:
        inputs: dict[str, str] = {}
        for number, (source, name) in enumerate(template.stage_in_files.items(), 1):
            shown = masked_location(source)
            inputs[f"{shown}#{number}" if shown in inputs else shown] = name
        changes["stage_in_files"] = inputs
    if template.stage_out_files:
        changes["stage_out_files"] = {name: masked_location(to) for name, to in template.stage_out_files.items()}
    return template.model_copy(update=changes) if changes else template


def masked_sweep_values(values: Mapping[str, str], template: JobTemplate) -> dict[str, str]:
    """A sweep may run over the URLs of a transfer."""
    ends = [*(template.stage_in_files or ()), *(template.stage_out_files or {}).values()]
    ends += [end for entry in template.staging or () for end in (entry.source, entry.target) if end]
    if not any(map(is_remote, ends)):
        return dict(values)
    return {
        name: masked_location(value.strip()) if is_remote(value.strip()) else value for name, value in values.items()
    }


def _masked_entry(entry: Staging) -> Staging:
    return entry.model_copy(
        update={
            "source": entry.source and masked_location(entry.source),
            "target": entry.target and masked_location(entry.target),
            "headers": entry.headers and dict.fromkeys(entry.headers, MASK),
        }
    )
