"""Finds the node that a sweep's Match means, at a bounded cost."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element, ElementTree, SubElement

from elementpath import (
    AttributeNode,
    ElementNode,
    ElementPathError,
    TextNode,
    XPath2Parser,
    XPathContext,
    get_node_tree,
)

from app.translate.jsdl.allowance import Allowance
from app.translate.jsdl.limits import MAX_MATCH_LENGTH
from app.translate.jsdl.namespaces import is_standard
from app.translate.jsdl.report import BadMatch, quoted
from app.translate.jsdl.tree import Node

_SUBSTRING = re.compile(
    r"(?:[\w.-]+:)?substring\s*\((.+?),\s*(\d{1,9})(?:\.0*)?\s*(?:,\s*(\d{1,9})(?:\.0*)?\s*)?\)", re.S | re.I
)
_TOKEN = re.compile(
    r"""'[^']*'|"[^"]*"|\d[\w.]*|\$|(?:(?P<prefix>[^\W\d][\w.-]*|\*):(?!:))?"""
    r"(?P<name>[^\W\d][\w.-]*|\*)(?P<next>\s*(?:\(|::))?"
)
_OPERATORS = {"and", "or", "div", "idiv", "mod", "eq", "ne", "lt", "le", "gt", "ge", "union", "except"}
# None of these can take long within one call, where the clock below cannot stop it.
_FUNCTIONS = {
    *("text", "node", "position", "last", "count", "not", "true", "false", "boolean", "exists", "empty"),
    *("name", "local-name", "string", "number", "string-length", "normalize-space", "lower-case"),
    *(
        "upper-case",
        "contains",
        "starts-with",
        "ends-with",
        "substring",
        "substring-before",
        "substring-after",
    ),
}


class Found(NamedTuple):
    nodes: list[Node]
    start: int | None
    """Of a substring, counted from 0."""
    length: int | None


class Finder:
    """Searches a copy of the description in which JSDL's own names have no namespace and one spelling."""

    def __init__(self, description: Node, allowance: Allowance) -> None:
        self._allowance = allowance
        self._spellings = {"jobdefinition": "JobDefinition"}
        self._nodes: dict[object, Node] = {}
        root = Element("JobDefinition")
        with allowance.timing_xpath(description):
            self._copy(description, root)
            self._tree = get_node_tree(ElementTree(root))

    def _copy(self, node: Node, parent: Element) -> None:
        name = node.name.removeprefix("@")
        name = self._spellings.setdefault(name.lower(), name)
        if node.namespace:
            name = f"{{{node.namespace}}}{name}"
        if node.is_attribute:
            parent.set(name, node.text)
            self._nodes[parent, name] = node
        elif node.key != "sweep":
            element = SubElement(parent, name)
            element.text = node.text.strip() or None
            self._nodes[element] = node
            for child in node.children:
                self._copy(child, element)

    def find(self, match: Node, expression: str, bindings: dict[str, str]) -> Found:
        if len(expression) > MAX_MATCH_LENGTH:
            raise BadMatch(f"A Match may have {MAX_MATCH_LENGTH:,} characters. Shorten it.")
        start = length = None
        if substring := _SUBSTRING.fullmatch(expression):
            expression, start = substring[1], int(substring[2]) - 1
            length = int(substring[3]) if substring[3] else None
            if start < 0:
                raise BadMatch("The positions of substring count from 1.")
        foreign = {prefix: uri for prefix, uri in bindings.items() if not is_standard(uri)}
        plain = _TOKEN.sub(lambda token: self._rewrite(token, foreign), expression)
        try:
            with self._allowance.timing_xpath(match):
                hits = list(XPath2Parser(foreign).parse(plain).select(XPathContext(self._tree)))
        except (ElementPathError, ArithmeticError, RecursionError) as error:
            raise BadMatch(f"{quoted(expression)} is not valid XPath: {str(error)[:200]}") from None
        nodes = [node for hit in hits if (node := self._node_of(hit))]
        if not nodes:
            raise BadMatch(f"{quoted(expression)} finds no element or attribute in the JobDescription.")
        return Found(nodes, start, length)

    def _rewrite(self, token: re.Match[str], foreign: dict[str, str]) -> str:
        prefix, name, following = token["prefix"], token["name"], token["next"] or ""
        if token[0] == "$" or (name == "to" and not prefix):
            raise BadMatch("A Match cannot use variables or ranges. Give a path.")
        if name is None or (not prefix and (name in _OPERATORS or name == "*")):
            return token[0]
        if following:
            if following.endswith("(") and name not in _FUNCTIONS:
                raise BadMatch(f"A Match cannot call {name}(), only {', '.join(sorted(_FUNCTIONS))}.")
            return name + following
        name = self._spellings.get(name.lower(), name)
        return f"{prefix}:{name}" if prefix in foreign or (prefix == "*" and name != "*") else name

    def _node_of(self, hit: object) -> Node | None:
        if isinstance(hit, AttributeNode) and hit.parent:
            return self._nodes.get((hit.parent.value, hit.name))
        if isinstance(hit, TextNode):
            hit = hit.parent
        return self._nodes.get(hit.value) if isinstance(hit, ElementNode) else None
