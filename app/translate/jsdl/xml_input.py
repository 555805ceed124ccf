"""XML to a tree."""

import codecs
import re

from lxml import etree

from app.translate.jsdl.limits import MAX_ATTRIBUTES, MAX_BYTES, MAX_DEPTH, MAX_NAME_LENGTH, MAX_NODES
from app.translate.jsdl.namespaces import is_standard
from app.translate.jsdl.tree import Node
from schemas.errors import Finding, InvalidArgument, TooLarge, Unparsable

TOO_DEEP = f"The document nests more than {MAX_DEPTH} levels deep. Take the needless wrappers away."
TOO_MANY = f"The document has more than {MAX_NODES:,} elements and attributes. Split it, or use a loop."
_NO_DTD = "DTDs and entities are refused. Remove the DOCTYPE, and write each entity's text in its place."
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_PADDED_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(\s+)<\?xml\s")
# .NET declares UTF-16 in text that is then sent as UTF-8. In true UTF-16 these bytes cannot occur.
_FALSE_UTF16 = re.compile(rb"""<\?xml[^>]{0,60}["']utf-16""", re.I)

_is_too_deep = etree.XPath(f"boolean({'/*' * (MAX_DEPTH + 1)})")
_is_too_large = etree.XPath(f"count(/descendant::*) + count(/descendant::*/@*) > {MAX_NODES}")
_is_too_wide = etree.XPath(f"boolean(/descendant::*/@*[{MAX_ATTRIBUTES + 1}])")


def read_xml(data: bytes, charset: str | None) -> Node:
    if len(data) > MAX_BYTES:
        raise TooLarge(f"A JSDL document may have {MAX_BYTES >> 20} MiB. Stage large data in from a file.")
    if data.count(b"<") > 4 * MAX_NODES:  # Spares the parsing of a flood of tags.
        raise TooLarge(TOO_MANY)
    # As in RFC 7303: a BOM beats the charset, which beats the XML declaration.
    encoding = None if data.startswith(_BOMS) else charset
    skipped_lines = 0
    if padded := _PADDED_DECLARATION.match(data):
        data, skipped_lines = data[padded.end(1) :], padded[1].count(b"\n")
    if encoding is None and _FALSE_UTF16.match(data):
        encoding = "utf-8"
    root = _parse(data, encoding, skipped_lines)
    if _is_too_deep(root):
        raise InvalidArgument(TOO_DEEP)
    if _is_too_large(root):
        raise TooLarge(TOO_MANY)
    if _is_too_wide(root):
        raise TooLarge(f"An element has more than {MAX_ATTRIBUTES} attributes. Remove the needless ones.")
    return _Builder(root, skipped_lines).build(root, None)


def _parse(data: bytes, encoding: str | None, skipped_lines: int) -> etree._Element:
    try:
        parser = etree.XMLParser(encoding=encoding, resolve_entities=False, remove_comments=True, remove_pis=True)
    except (LookupError, ValueError):
        raise Unparsable(f"The charset {encoding!r} is unknown. Send the document as UTF-8.") from None
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth in document" in error.msg:
            raise InvalidArgument(TOO_DEEP) from None
        if "entity" in error.msg.lower() and b"<!DOCTYPE" in data:
            raise _unparsable(_NO_DTD, _doctype_line(data) + skipped_lines) from None
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg).strip().rstrip(".")
        remedy = "Save it as UTF-8, or declare its encoding." if "encoding" in cause.lower() else "Correct it."
        message = f"The XML is not well-formed: {cause}. {remedy}"
        raise _unparsable(message, (error.lineno or 1) + skipped_lines) from None
    if root.getroottree().docinfo.doctype:
        raise _unparsable(_NO_DTD, _doctype_line(data) + skipped_lines)
    return root


def _doctype_line(data: bytes) -> int:
    return data.count(b"\n", 0, max(data.find(b"<!DOCTYPE"), 0)) + 1


def _unparsable(message: str, line: int) -> Unparsable:
    return Unparsable(f"At line {line}: {message}", [Finding(message=message, line=line)])


class _Builder:
    def __init__(self, root: etree._Element, skipped_lines: int) -> None:
        self._skipped_lines = skipped_lines
        self._tags: dict[str, tuple[str, str]] = {}
        # Whatever the description itself is in, or has as its default, is what its author means by JSDL.
        description = next(root.iter("{*}JobDescription", "{*}jobDescription", "{*}jobdescription"), root)
        in_scope = description.nsmap
        self._own = {in_scope.get(description.prefix), in_scope.get(None)}

    def build(self, element: etree._Element, parent: Node | None) -> Node:
        namespace, name = self._split(str(element.tag))
        line = (element.sourceline or 1) + self._skipped_lines
        node = Node(name, parent, element.text or "", line, namespace)
        for attribute, value in element.items():
            namespace, name = self._split(attribute)
            # A sweep's prefixes must follow the elements out of the document's own namespace.
            is_own_binding = name == "ns" and value in self._own
            Node(f"@{name}", node, "" if is_own_binding else value, line, namespace)
        stray = []
        for child in element:
            self.build(child, node)
            if (tail := child.tail) and not tail.isspace():
                stray.append(tail)
        if stray:
            node.text += "".join(stray)
        return node

    def _split(self, tag: str) -> tuple[str, str]:
        if tag not in self._tags:
            if len(tag) > MAX_NAME_LENGTH:
                raise TooLarge(f"A name and its namespace may have {MAX_NAME_LENGTH:,} characters. Shorten them.")
            namespace, _, name = tag.removeprefix("{").rpartition("}")
            self._tags[tag] = ("" if namespace in self._own or is_standard(namespace) else namespace, name)
        return self._tags[tag]
