"""What can be told of a template's transfers before any is tried. No message quotes a URL or a header's value."""

import re
from collections.abc import Iterator

import httpx

from app.translate.locations import is_remote, path_in, scheme_of
from app.translate.masking import MASK
from schemas.errors import Finding
from schemas.template import CreationFlag, JobTemplate, Staging

MAX_TOKENS = 1000
MAX_TOKEN = 1000
MAX_TOKEN_BYTES = 50_000

_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_HEADER_VALUE = re.compile(r"[\t -~]{0,16384}")
_OUR_HEADERS = ("content-length", "transfer-encoding", "connection", "upgrade")
_WAS_MASKED = "This is a masked copy. Give the credentials again."


def staging_faults(template: JobTemplate) -> Iterator[Finding]:
    for path, message in _faults(template):
        if message:
            yield Finding(path=path, message=message)


def _faults(template: JobTemplate) -> Iterator[tuple[str, str | None]]:
    for source, name in (template.stage_in_files or {}).items():
        yield "stageInFiles", _location_fault(source) or _name_fault(name)
    for name, target in (template.stage_out_files or {}).items():
        yield "stageOutFiles", _location_fault(target) or _name_fault(name)
    for at, entry in enumerate(template.staging or ()):
        for attribute, message in _entry_faults(entry):
            yield f"staging[{at}].{attribute}", message
    tokens = {token for substitution in template.substitutions or () for token in substitution.tokens}
    sizes = [len(token.encode()) for token in tokens]
    if len(sizes) > MAX_TOKENS or sum(sizes) > MAX_TOKEN_BYTES or max(sizes, default=0) > MAX_TOKEN:
        yield (
            "substitutions",
            f"Use at most {MAX_TOKENS} tokens, of {MAX_TOKEN} bytes each and {MAX_TOKEN_BYTES} in all.",
        )


def _entry_faults(entry: Staging) -> Iterator[tuple[str, str | None]]:
    yield "fileName", _name_fault(entry.file_name)
    yield "source", entry.source and _location_fault(entry.source)
    yield "target", entry.target and _location_fault(entry.target)
    if entry.creation_flag == CreationFlag.APPEND and entry.target and is_remote(entry.target):
        yield "creationFlag", "HTTP cannot append. Use overwrite, or a path as the target."
    for name, value in (entry.headers or {}).items():
        if not _HEADER_NAME.fullmatch(name):
            yield "headers", "A header's name has only letters, digits and hyphens, and no colon."
        elif name.lower() in _OUR_HEADERS:
            yield "headers", f"The gateway sets {name} itself. Leave it out."
        elif not _HEADER_VALUE.fullmatch(value.strip()):
            yield "headers", f"The value of {name} must be one line of ASCII, of at most 16384 characters."
        elif value == MASK:
            yield "headers", _WAS_MASKED


def _name_fault(name: str) -> str | None:
    if scheme_of(name) and "://" in name:
        return "The job's side of a transfer is a path, not a URL. Check which is source and which destination."
    return None


def _location_fault(location: str) -> str | None:
    if re.match(r"[\s\ufeff]+[A-Za-z][A-Za-z0-9+.-]*://", location):
        return "The URL has a space or an invisible sign in front. Remove it."
    if (path := path_in(location)) is not None:
        return "A path cannot hold NUL." if "\0" in path else None
    if (scheme := scheme_of(location) or "") == "file":
        return "A file URL names no other host. Write file:///path, or just the path."
    if not is_remote(location):
        return (
            f"The scheme {scheme[:30]!r} is not supported: use http, https or a path. "
            "Start a path that has a colon with ./."
        )
    if f"{MASK}@" in location or location.endswith(f"?{MASK}"):
        return _WAS_MASKED
    try:
        url = httpx.URL(location)
        if url.host and 0 < (80 if url.port is None else url.port) < 65536:
            return None
    except (httpx.InvalidURL, ValueError):
        pass
    return "The URL is not valid. Check its host and port, and percent-encode any signs in its password."
