"""Parsed JSON to a tree."""

import json
import re

from app.translate.jsdl.limits import MAX_BYTES, MAX_DEPTH, MAX_NODES
from app.translate.jsdl.shapes import parts_of
from app.translate.jsdl.tree import Node
from app.translate.jsdl.xml_input import TOO_DEEP, TOO_MANY
from schemas.errors import InvalidArgument, TooLarge
from schemas.jsdl import JobDefinition, JsdlElement

_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def read_json(document: object) -> Node:
    """A list becomes a `Components` element, and an object a `JobDefinition` or a wrapper around one."""
    _check_limits(document)
    if not isinstance(document, list):
        return _definition(document, None)
    root = Node("Components", None)
    for item in document:
        _definition(item, root)
    return root


def _check_limits(document: object) -> None:
    level, nodes, size = [document], 0, 0
    for _ in range(MAX_DEPTH):
        below: list[object] = []
        texts: list[str] = []
        for value in level:
            if isinstance(value, dict):
                below.extend(value.values())
                texts.extend(value)
            elif isinstance(value, list):
                below.extend(value)
            elif isinstance(value, str):
                texts.append(value)
        nodes += len(below)
        size += sum(map(len, texts))
        if nodes > MAX_NODES:
            raise TooLarge(TOO_MANY)
        if size > MAX_BYTES:
            raise TooLarge(f"A JSDL document may have {MAX_BYTES >> 20} MiB. Stage large data in from a file.")
        if _NOT_TEXT.search("".join(texts)):
            raise InvalidArgument("A string holds NUL or half of a surrogate pair. Remove it.")
        if not (level := below):
            return
    raise InvalidArgument(TOO_DEEP)


def _definition(value: object, parent: Node | None) -> Node:
    if not isinstance(value, dict):
        raise InvalidArgument("JSDL in JSON is an object with a JobDescription, or a list of such objects.")
    is_bare = any(key.lower() == "jobdescription" for key in value)
    if not is_bare and len(value) == 1 and parent is None:
        [(name, inner)] = value.items()
        if isinstance(inner, dict):
            return _element(name, inner, None, JobDefinition)
    return _element("JobDefinition" if is_bare else "Document", value, parent, JobDefinition)


def _element(name: str, value: object, parent: Node | None, model: type[JsdlElement] | None) -> Node:
    node = Node(name, parent)
    if isinstance(value, dict) and node.key != "jobtemplate":
        parts = parts_of(model) if model else {}
        for key, content in value.items():
            part = parts.get(key.lower())
            if content is None:
                continue
            if part and part.is_attribute:
                Node(f"@{part.name}", node, _text(content))
            elif (part.is_text if part else key == "value") and not isinstance(content, dict | list):
                node.text = _text(content)
            else:
                inner = JobDefinition if key.lower() == "jobdefinition" else part and part.model
                for item in content if isinstance(content, list) else [content]:
                    _element(part.name if part else key, item, node, inner)
    else:
        node.text = _text(value)
        if isinstance(value, list) or value is None:
            # Neither is a value, and an element that nobody reads gets reported.
            Node("null" if value is None else "list", node)
    if node.key in ("argument", "environment", "value"):
        # JSON has no layout inside strings, so their padding is meant.
        Node("@space", node, "preserve")
    return node


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
