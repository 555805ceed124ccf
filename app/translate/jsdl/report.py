"""The problems and warnings of one document."""

from collections.abc import Iterable

from app.translate.jsdl.limits import MAX_FINDINGS
from app.translate.jsdl.tree import Node
from schemas.errors import Finding


class BadMatch(Exception):
    """Why a sweep's Match finds no node."""


def quoted(text: str) -> str:
    return repr(text if len(text) <= 80 else text[:77] + "...")


def _bare(name: str) -> str:
    """`genii:or`, `{namespace}or` and `ftp://` name the same things as `or` and `ftp`."""
    return name.lower().rstrip(":/").rpartition("}")[2].rpartition(":")[2].removeprefix("@")


class Report:
    def __init__(self, ignore: Iterable[str] = ()) -> None:
        self._ignore = {_bare(name) for name in ignore}
        self._problems: dict[tuple[Node, str], Finding] = {}
        self._warnings: dict[tuple[Node, str], Finding] = {}

    @property
    def problems(self) -> list[Finding]:
        return _in_order(self._problems)

    @property
    def warnings(self) -> list[Finding]:
        return _in_order(self._warnings)

    @property
    def has_problems(self) -> bool:
        return bool(self._problems)

    @property
    def is_full(self) -> bool:
        return len(self._problems) >= MAX_FINDINGS

    def fresh(self) -> "Report":
        return Report(self._ignore)

    def absorb(self, other: "Report") -> None:
        """Take over what `other` says about nodes that are new here, so that a sweep repeats nothing."""
        for mine, theirs in ((self._problems, other._problems), (self._warnings, other._warnings)):
            known = {(node, found.name) for (node, _), found in mine.items()}
            for key, found in theirs.items():
                if (key[0], found.name) not in known and len(mine) < MAX_FINDINGS:
                    mine[key] = found

    def warn(self, node: Node, message: str, name: str | None = None) -> None:
        _add(self._warnings, node, message, name)

    def problem(self, node: Node, message: str) -> None:
        _add(self._problems, node, message, None)

    def waivable(self, node: Node, cause: str, name: str | None = None, effect: str = "leave it out") -> bool:
        """Report what cannot be honoured, and say whether the caller has waived it."""
        name = (name or node.name.removeprefix("@"))[:255]
        if _bare(name) in self._ignore:
            self.warn(node, f"{cause} Waived by ignore={name}, to {effect}.", name)
            return True
        _add(self._problems, node, f"{cause} Change that, or pass ignore={name} to {effect}.", name)
        return False


def _add(findings: dict[tuple[Node, str], Finding], node: Node, message: str, name: str | None) -> None:
    if len(findings) < MAX_FINDINGS:
        findings[node, message] = Finding(message=message, path=node.path, line=node.line, name=name)


def _in_order(findings: dict[tuple[Node, str], Finding]) -> list[Finding]:
    return sorted(findings.values(), key=lambda found: found.line or 0)
