"""DataStaging."""

import base64
import re
from typing import Any, NamedTuple
from urllib.parse import unquote, unquote_to_bytes

from pydantic import TypeAdapter

from app.translate.jsdl.draft import Draft
from app.translate.jsdl.filesystems import FileSystems, is_absolute
from app.translate.jsdl.reader import NAME, PATH, Reader, Slot
from app.translate.jsdl.report import quoted
from app.translate.jsdl.tree import Node
from schemas.jsdl import StagingForm
from schemas.template import CreationFlag, Staging

_FLAGS = {flag.lower(): flag for flag in CreationFlag}
_URI = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):(?://(?:([^/?#]*)@)?([^/?#]*))?(.*)", re.S)
_LOCATION: TypeAdapter[str] = TypeAdapter(Staging.__annotations__["source"])
# Genesis II writes these on every entry, mostly as false.
_SWITCHES = {
    "HandleAsArchive": "Archives are not packed or unpacked.",
    "AlwaysStageOut": "When a file is delivered cannot be chosen.",
}


class _Address(NamedTuple):
    location: str
    scheme: str = "file"
    login: str | None = None
    fault: str | None = None


class _End(NamedTuple):
    """A Source or a Target."""

    location: str | None = None
    authorization: str | None = None
    is_remote: bool = False
    is_kept: bool = False
    """There is such an element, but nothing is transferred."""


def read_staging(reader: Reader, description: Node, file_systems: FileSystems, draft: Draft) -> None:
    entries: list[dict[str, Any]] = []
    for node in reader.all(description, "DataStaging"):
        form = reader.word(reader.one(node, "@form"))
        made = _entries(reader, node, file_systems, len(entries), form)
        entry = made[0]
        given = {field for field, value in entry.items() if value is not None} - {"file_name"}
        if form == StagingForm.STAGE_IN_FILES and given == {"source"}:
            field, pair = "stage_in_files", (entry["source"], entry["file_name"])
        elif form == StagingForm.STAGE_OUT_FILES and given == {"target"}:
            field, pair = "stage_out_files", (entry["file_name"], entry["target"])
        else:
            field, pair = "", ("", "")
        if field and pair[0] not in draft.fields.get(field, ()):
            draft.put(field, draft.fields.get(field, {}), node)
            draft.fields[field][pair[0]] = pair[1]
        else:
            entries += made
        if len(made) > 1 or field:
            for part in node.walk():
                reader.slots.pop(part, None)
    draft.put("staging", entries or None)


def _entries(reader: Reader, node: Node, file_systems: FileSystems, position: int, form: str) -> list[dict[str, Any]]:
    resolve = file_systems.resolver(reader.one(node, "FilesystemName"))
    name_node = reader.one(node, "FileName")
    if not (written := reader.text(name_node)):
        reader.report.problem(node, "DataStaging needs a FileName: the file as the job sees it.")
    file_name = (written and reader.checked(name_node, PATH, resolve(written))) or "unnamed"
    inline = reader.one(node, "InlineData", vendors=True)
    source_node = reader.one(node, "Source")
    source = _end(reader, source_node, ("staging", position, "source"), has_content=inline is not None)
    target = _end(reader, reader.one(node, "Target"), ("staging", position, "target"))

    if source_node and source == _End() and not inline and written and not is_absolute(file_name):
        reader.report.warn(source_node, "With no URI, the file is taken from the session's folder.")
        source = _End(reader.checked(name_node, PATH, reader.literal(written)))
    elif name_node and written:
        trim = reader.trimmer(name_node)
        reader.slots[name_node] = Slot(
            ("staging", position, "file_name"),
            lambda text: PATH.validate_python(resolve(trim(text))) if text.strip() else None,
        )
    if inline:
        reader.slots[inline] = Slot(("staging", position, "content"), str)
    for name, cause in _SWITCHES.items():
        if (switch := reader.one(node, name, vendors=True)) and reader.flag(switch):
            reader.refuse(switch, cause)

    flag = _creation_flag(reader, reader.one(node, "CreationFlag"))
    delete = reader.flag(reader.one(node, "DeleteOnTermination"))
    headers = _headers(reader, node)
    if (login := _credential(reader, node)) and (source.is_remote or target.is_remote):
        headers["Authorization"] = login
    entry = {
        "file_name": file_name,
        "creation_flag": None if form and flag is CreationFlag.OVERWRITE else flag,
        # A result that is not delivered must not be deleted too.
        "delete_on_termination": None if target.is_kept else delete,
    }
    fetch = {"source": source.location, "content": reader.raw(inline) if inline else None}
    deliver = {"target": target.location}
    if source.is_remote and target.is_remote and source.authorization != target.authorization:
        # An entry's headers go to both ends, and neither may learn the other's password.
        fetch["delete_on_termination"] = None
        return [entry | fetch | _sent(headers, source), entry | deliver | _sent(headers, target)]
    return [entry | fetch | deliver | _sent(headers, source if source.is_remote else target)]


def _sent(headers: dict[str, str], end: _End) -> dict[str, Any]:
    own = {"Authorization": end.authorization} if end.authorization else {}
    return {"headers": headers | own or None}


def _creation_flag(reader: Reader, node: Node | None) -> CreationFlag | None:
    if node is None or not (word := reader.word(node)):
        return None
    if (flag := _FLAGS.get(re.sub(r"[\s_'-]", "", word.lower()))) is None:
        reader.report.problem(node, f"{quoted(word)} is no CreationFlag. Use {', '.join(CreationFlag)}.")
    return flag


def _end(reader: Reader, end: Node | None, place: tuple[str | int, ...], has_content: bool = False) -> _End:
    if end is None:
        return _End()
    node = reader.one(end, "URI") or end
    if not (text := reader.text(node)):
        return _End(is_kept=end.key == "target")
    address = _address(text)
    if has_content:
        if address.scheme != "inline":
            reader.report.problem(node, "The file has both a Source and InlineData. Keep one of them.")
        return _End(is_kept=True)

    trim = reader.trimmer(node)

    def convert(other_text: str) -> str | None:
        other = _address(trim(other_text))
        same_kind = other._replace(location="") == address._replace(location="")
        return _LOCATION.validate_python(reader.literal(other.location)) if same_kind else None

    if address.fault and reader.report.waivable(node, address.fault, address.scheme, "skip the transfer"):
        reader.slots[node] = Slot((), convert)
        return _End(is_kept=True)
    if location := reader.checked(node, _LOCATION, reader.literal(address.location)):
        reader.slots[node] = Slot(place, convert)
    if address.scheme not in ("http", "https"):
        return _End(location)
    return _End(location, _basic(unquote_to_bytes(address.login)) if address.login else None, is_remote=True)


def _address(text: str) -> _Address:
    """The location as a template has it, without any password."""
    if not (match := _URI.match(text)):
        return _Address(text)
    scheme, login, host, rest = match[1].lower(), match[2], match[3], match[4]
    shown = f"{scheme}:{rest}" if host is None else f"{scheme}://{host}{rest}"
    if scheme in ("http", "https"):
        login = f"{login}:" if login and ":" not in login else login
        return _Address(shown, scheme, login, None if host else f"The {scheme} URL has no host.")
    if scheme != "file":
        fault = f"The scheme {quoted(scheme)} is not supported: use http, https, file or a path."
        return _Address(shown, scheme, None, fault)
    if host and host.lower() not in (".", "localhost"):
        return _Address(shown, fault=f"The file URI names the host {quoted(host)}: write file:///path.")
    try:
        path = unquote(rest, errors="strict")
    except UnicodeDecodeError:
        return _Address(shown, fault="The file URI's percent signs do not encode UTF-8.")
    if host == ".":
        path = path.lstrip("/")
    # A template would take a name with a colon for a URL.
    return _Address(f"./{path}" if _URI.match(path) else path or ".")


def _headers(reader: Reader, staging: Node) -> dict[str, str]:
    headers = {}
    for node in reader.all(staging, "Header"):
        if name := reader.checked(reader.one(node, "@name"), NAME):
            headers[name] = reader.text(node)
        else:
            reader.refuse(node, "A Header needs a name.")
    return headers


def _credential(reader: Reader, staging: Node) -> str | None:
    authorization = None
    credential = reader.one(staging, "Credential", vendors=True)
    if token := reader.one(credential, "UsernameToken", vendors=True):
        password = reader.one(token, "Password")
        reader.skip(token, "Nonce", "Created")
        if password and "digest" in reader.word(reader.one(password, "@Type")).lower():
            reader.report.problem(password, "A password's digest cannot be used. Give it as PasswordText.")
        login = f"{reader.text(reader.one(token, 'Username'))}:{reader.text(password)}"
        authorization = _basic(login.encode())
    if bearer := reader.word(reader.one(credential, "BearerToken", vendors=True)):
        authorization = f"Bearer {bearer}"
    return authorization


def _basic(login: bytes) -> str:
    return f"Basic {base64.b64encode(login).decode()}"
