"""Sweep elements, read into a form that can be counted and expanded."""

from typing import NamedTuple

from app.translate.jsdl.allowance import Allowance
from app.translate.jsdl.functions import Function, read_function
from app.translate.jsdl.limits import MAX_COUNTED
from app.translate.jsdl.reader import PATH, Reader
from app.translate.jsdl.report import BadMatch, quoted
from app.translate.jsdl.tree import Node
from schemas.errors import TooLarge

_PLAIN_CONTAINERS = ("jobidentification", "resources")


class NodeParameter(NamedTuple):
    label: str
    match: Node
    node: Node
    span: tuple[int, int | None] | None
    """Where a substring starts and ends, as in a slice."""


class TemplateFile(NamedTuple):
    node: Node
    name: str
    file_system: Node | None


class TokenParameter(NamedTuple):
    label: str
    """The token."""
    match: Node
    file: TemplateFile
    default: str | None


Parameter = NodeParameter | TokenParameter


class Assignment(NamedTuple):
    parameters: list[Parameter]
    function: Function


class Sweep(NamedTuple):
    assignments: list[Assignment]
    inner: list["Sweep"]
    steps: int
    jobs: int


class SweepReader:
    def __init__(self, reader: Reader, description: Node, allowance: Allowance) -> None:
        from app.translate.jsdl.xpath import Finder  # Its library takes 6 MB, which a site without sweeps can keep.

        self._reader = reader
        self._description = description
        self._finder = Finder(description, allowance)
        self._allowance = allowance
        self.tokens: list[TokenParameter] = []

    def read(self, node: Node) -> Sweep:
        """A faulty assignment is reported and left out, so that the rest can still be shown."""
        reader = self._reader
        self._allowance.count_parameter()
        nodes = reader.all(node, "Assignment")
        if not nodes:
            reader.report.problem(node, "A Sweep needs an Assignment.")
        assignments = list(filter(None, map(self._assignment, nodes)))
        lengths = [assignment.function.length for assignment in assignments]
        if len(set(lengths)) > 1:
            reader.report.problem(
                node,
                f"Its Assignments advance together, but have from {min(lengths)} to {max(lengths)} values. "
                "Give each the same number, or nest one Sweep in another for all combinations.",
            )
        inner = [self.read(child) for child in reader.all(node, "Sweep")]
        steps = min(lengths, default=1)
        jobs = steps * (sum(sweep.jobs for sweep in inner) or 1)
        if jobs > MAX_COUNTED:
            raise TooLarge("The sweep makes more than 1E100 jobs. Check the ends and steps of its loops.")
        return Sweep(assignments, inner, steps, jobs)

    def _assignment(self, node: Node) -> Assignment | None:
        reader = self._reader
        # In the drafts, Parameter holds the XPath itself.
        matches = reader.all(node, "DocumentNode") + reader.all(node, "Parameter")
        file_sweeps = reader.all(node, "FileSweep")
        if not matches and not file_sweeps:
            reader.report.problem(node, "An Assignment needs a DocumentNode or a FileSweep.")
        parameters: list[Parameter] = list(filter(None, map(self._node_parameter, matches)))
        for file_sweep in file_sweeps:
            parameters += self._token_parameters(file_sweep)
        if (function := read_function(reader, node)) is None or not (matches or file_sweeps):
            return None
        self._allowance.count_characters(function.longest * len(parameters))
        return Assignment(parameters, function)

    def _node_parameter(self, parameter: Node) -> NodeParameter | None:
        reader = self._reader
        self._allowance.count_parameter()
        bindings = {
            reader.word(reader.one(binding, "@prefix")): reader.word(reader.one(binding, "@ns"))
            for binding in reader.all(parameter, "NamespaceBinding")
        }
        match = reader.one(parameter, "Match") or parameter
        try:
            (node, *others), start, length = self._finder.find(match, reader.word(match), bindings)
        except BadMatch as error:
            reader.report.problem(match, str(error))
            return None
        label = self._label(node)
        if others:
            reader.report.warn(match, f"It finds {len(others) + 1} nodes. Only the first, {label}, is swept.")
        if start is None:
            return NodeParameter(label, match, node, None)
        text = reader.trimmer(node)(node.text)
        if node.elements:
            reader.report.problem(match, f"{label} holds elements, so it has no substring. Match one of them.")
            return None
        if start > len(text):
            cause = f"The substring starts at {start + 1}, but {label} has only {len(text)} characters."
            reader.report.waivable(match, cause, "substring", "put the value at the end")
        elif text and text != node.text and node.text[0].isspace():
            reader.report.warn(match, f"Positions count from the start of {quoted(text)}, without its padding.")
        if length is None:
            return NodeParameter(f"substring({label},{start + 1})", match, node, (start, None))
        return NodeParameter(f"substring({label},{start + 1},{length})", match, node, (start, start + length))

    def _label(self, node: Node) -> str:
        """A path without the steps that tell a reader nothing, such as `Argument[2]`."""
        *above, _ = node.lineage()[len(self._description.lineage()) :] or [node]
        telling = [up for up in above if up.key not in _PLAIN_CONTAINERS and not up.key.endswith("application")]
        return "/".join(part.step for part in [*telling, node])

    def _token_parameters(self, file_sweep: Node) -> list[TokenParameter]:
        reader = self._reader
        self._allowance.count_parameter()
        files = []
        for node in reader.all(file_sweep, "TemplateFile"):
            name = reader.checked(reader.one(node, "FileName") or node, PATH)
            file_system = reader.one(node, "FilesystemName")
            reader.word(file_system)
            files.append(TemplateFile(node, name or "", file_system))
        tokens = []
        for node in reader.all(file_sweep, "FileToken"):
            value, default = reader.one(node, "@value"), reader.one(node, "@assignDefault")
            token = reader.raw(value) if value else reader.word(node)
            tokens.append((token, node, reader.raw(default) if default else None))
        if not (files and tokens and all(file.name for file in files) and all(token for token, *_ in tokens)):
            message = "A FileSweep needs TemplateFiles, each with a FileName, and FileTokens, each with a value."
            reader.report.problem(file_sweep, message)
            return []
        self._allowance.count_file_tokens(len(files) * len(tokens))
        found = [TokenParameter(token, node, file, default) for file in files for token, node, default in tokens]
        self._allowance.count_characters(sum(len(token.label) + len(token.default or "") for token in found))
        self.tokens += found
        return found
