"""Reads values from the tree, and remembers what was read, so that nothing is dropped in silence."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from app.translate.jsdl.report import Report, quoted
from app.translate.jsdl.tree import Node
from schemas.base import MAX_AMOUNT, Name, Path
from schemas.template import DOLLAR, HOME_DIR, INDEX, SESSION_DIR, WORKING_DIR

NAME: TypeAdapter[str] = TypeAdapter(Name)
PATH: TypeAdapter[str] = TypeAdapter(Path)

_TAILS = "|".join(re.escape(token[1:]) for token in (HOME_DIR, WORKING_DIR, INDEX, SESSION_DIR, DOLLAR))
PLACEHOLDER_START = re.compile(rf"\$(?={_TAILS})")
_NUMBER = re.compile(r"[+-]?((\d{1,100}(\.\d{0,100})?|\.\d{1,100})(e[+-]?\d{1,3})?|inf(inity)?)", re.I | re.A)
_FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
_LABELS = {"@id", "@name", "@space", "@lang", "@nil", "@schemalocation", "@nonamespaceschemalocation"}
_PLUMBING = ("http://www.w3.org/", "http://schemas.xmlsoap.org/")

Changes = Mapping[Node, "str | Node"]
"""What a sweep puts in the place of a node's content: a text, or the content of another node."""


class Slot(NamedTuple):
    """The one place in a template that a node's text goes to. A sweep fills it without translating again."""

    place: tuple[str | int, ...]
    """Attribute names and keys, from the template down. Empty if the text goes nowhere."""
    convert: Callable[[str], str | None]
    """Gives None, or raises ValidationError, for a text that needs the whole translation."""


class Reader:
    def __init__(self, report: Report, changes: Changes | None = None) -> None:
        self.report = report
        self.verbatim = False
        self.slots: dict[Node, Slot] = {}
        self.texts_read: set[Node] = set()
        self._changes = changes or {}
        self._seen: set[Node] = set()
        self._skipped: set[Node] = set()
        self._asked: dict[Node, list[str]] = {}

    def all(self, parent: Node | None, name: str, *, vendors: bool = False) -> list[Node]:
        """The children of that name, in any letter case. `vendors` admits any namespace."""
        found = self._find(parent, name, vendors)
        self._seen.update(found)
        return found

    def one(self, parent: Node | None, name: str, *, vendors: bool = False) -> Node | None:
        if not (found := self._find(parent, name, vendors)):
            return None
        self._seen.add(found[0])
        return found[0]

    def _find(self, parent: Node | None, name: str, vendors: bool) -> list[Node]:
        if parent is None:
            return []
        self._asked.setdefault(parent, []).append(name)
        holder = parent if name[0] == "@" or not self._changes else self._content(parent)
        if not (found := holder.by_key.get(name.lower())):
            return []
        return [node for node in found if vendors or node.namespace in ("", parent.namespace)]

    def _content(self, node: Node) -> Node:
        change = self._changes.get(node)
        if change is None:
            return node
        return change if isinstance(change, Node) else Node(node.name, None, change)

    def skip(self, parent: Node | None, *names: str) -> None:
        """Pass over children that mean nothing to a job."""
        for name in names:
            self._skipped.update(self._find(parent, name, vendors=False))

    def refuse(self, node: Node, cause: str) -> None:
        self._skipped.add(node)
        self.report.waivable(node, cause)

    def drop(self, node: Node) -> None:
        """The caller answers for all that is in this node."""
        self._skipped.add(node)

    def is_skipped(self, node: Node) -> bool:
        return node in self._skipped and not node.elements

    def raw(self, node: Node) -> str:
        self.texts_read.add(node)
        return self._content(node).text if node in self._changes else node.text

    def keeps_padding(self, node: Node) -> bool:
        space = node.by_key.get("@space")
        return self.verbatim or (space is not None and space[0].text == "preserve")

    def word(self, node: Node | None) -> str:
        """The text without its padding, and empty for an absent node."""
        return self.raw(node).strip() if node else ""

    def trimmer(self, node: Node) -> Callable[[str], str]:
        return str if self.keeps_padding(node) else str.strip

    def text(self, node: Node | None) -> str:
        """A user's own text, whose padding counts where the document says so."""
        return self.trimmer(node)(self.raw(node)) if node else ""

    def literal(self, text: str) -> str:
        """Keep text that happens to spell a placeholder from being expanded."""
        return text if self.verbatim or "$" not in text else PLACEHOLDER_START.sub(DOLLAR, text)

    def checked(self, node: Node | None, kind: TypeAdapter[str], text: str | None = None) -> str | None:
        """The text, if there is any and a template can hold it."""
        if node is None or not (text := self.text(node) if text is None else text):
            return None
        try:
            return kind.validate_python(text)
        except ValidationError as error:
            self.report.problem(node, f"{quoted(text)} cannot be used. {error.errors()[0]['msg']}.")
            return None

    def flag(self, node: Node | None) -> bool | None:
        if node is None or not (word := self.word(node)):
            return None
        if (flag := _FLAGS.get(word.lower())) is None:
            self.report.problem(node, f"{quoted(word)} is not a boolean. Write true or false.")
        return flag

    def number(self, node: Node) -> Decimal | None:
        if _NUMBER.fullmatch(word := self.word(node)):
            return Decimal(word)
        self.report.problem(node, f"{quoted(word)} is not a number. Write it like 8, 0.5 or 1.6E10.")
        return None

    def whole(self, node: Node | None, least: int = 0, most: int = MAX_AMOUNT) -> int | None:
        if node is None or not self.word(node) or (number := self.number(node)) is None:
            return None
        if least <= number <= most and number == int(number):
            return int(number)
        self.report.problem(node, f"{number} is not a whole number from {least} to {most}.")
        return None

    def report_leftovers(self, node: Node) -> None:
        """Everything below `node` that nobody read is a problem."""
        content = self._content(node) if node in self._changes else node
        if node not in self.texts_read and (stray := content.text.strip()):
            self.report.waivable(node, f"{node.name} cannot hold the text {quoted(stray)}.", "text")
        children = node.children
        if content is not node:
            children = [child for child in children if child.is_attribute] + content.elements
        for child in children:
            if child in self._skipped:
                continue
            if child in self._seen:
                self.report_leftovers(child)
            elif not (self.report.is_full or _is_label(child)):
                self.report.waivable(child, self._why_unread(child, node))

    def _why_unread(self, node: Node, parent: Node) -> str:
        name = node.name[:80]
        if node.namespace:
            return f"The extension {name} of {quoted(node.namespace)} is not supported."
        known = {asked.lower(): asked for asked in self._asked.get(parent, ())}
        if node.key in known:
            return f"{parent.name} may hold only one {name}."
        # Only the first of its name gets a hint, since finding one is slow.
        close = get_close_matches(name.lower(), known, 1, 0.8) if node.position == 1 else []
        hint = f" Did you mean {known[close[0]]}?" if close else ""
        return f"{name} is not known in {parent.name}.{hint}"


def _is_label(node: Node) -> bool:
    return node.key in _LABELS or (node.is_attribute and node.namespace.startswith(_PLUMBING))
