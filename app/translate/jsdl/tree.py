"""The tree that XML and JSON are both read into."""

from collections.abc import Iterator

# Most nodes are leaves. They share these, which halves the time and memory that a large tree takes.
_NO_CHILDREN: list["Node"] = []
_NO_KEYS: dict[str, list["Node"]] = {}


class Node:
    """An element, or an attribute, whose name then starts with `@`."""

    __slots__ = ("by_key", "children", "key", "line", "name", "namespace", "parent", "position", "text")

    def __init__(
        self, name: str, parent: "Node | None", text: str = "", line: int | None = None, namespace: str = ""
    ) -> None:
        self.name = name
        self.key = name.lower()
        self.parent = parent
        self.text = text
        self.line = line
        self.namespace = namespace
        """Empty for all of JSDL's own."""
        self.children = _NO_CHILDREN
        self.by_key = _NO_KEYS
        self.position = 1
        if parent is not None:
            if not parent.children:
                parent.children, parent.by_key = [], {}
            parent.children.append(self)
            namesakes = parent.by_key.setdefault(self.key, [])
            namesakes.append(self)
            self.position = len(namesakes)

    @property
    def is_attribute(self) -> bool:
        return self.name.startswith("@")

    @property
    def elements(self) -> list["Node"]:
        return [child for child in self.children if not child.is_attribute]

    @property
    def step(self) -> str:
        has_namesakes = self.parent is not None and len(self.parent.by_key[self.key]) > 1
        name = self.name[:80]
        return f"{name}[{self.position}]" if has_namesakes else name

    @property
    def path(self) -> str:
        return "".join(f"/{node.step}" for node in self.lineage())

    def lineage(self) -> list["Node"]:
        """From the root down to this node."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))
