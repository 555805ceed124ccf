"""YAML whose scalars stay text. By YAML's own rules `no` is false, `010` is 8 and `1.10` is 1.1."""

from typing import Any

import yaml

_MERGE = "tag:yaml.org,2002:merge"
_NULL = "tag:yaml.org,2002:null"


def load(text: str, most_bytes: int) -> Any:
    """Raises YAMLError or ValueError."""
    roots = [root for root in yaml.compose_all(text, yaml.SafeLoader) if root.tag != _NULL]
    if len(roots) != 1:
        raise ValueError(f"It holds {len(roots)} YAML documents. Give one; a list of templates makes an array.")
    return _Builder(most_bytes).build(roots[0])[0]


class _Builder:
    """Builds each node once, and keeps count of the size that aliases will expand to."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._built: dict[yaml.Node, tuple[Any, int]] = {}

    def build(self, node: yaml.Node) -> tuple[Any, int]:
        if isinstance(node, yaml.ScalarNode):
            return node.value, len(node.value) + 20
        if node not in self._built:
            is_list = isinstance(node, yaml.SequenceNode)
            built = [self.build(child) for child in (node.value if is_list else (pair[1] for pair in node.value))]
            if (size := sum(size for _, size in built) + 20) > self._most_bytes:
                raise ValueError("Its aliases make it too large. Use fewer.")
            values = [value for value, _ in built]
            self._built[node] = values if is_list else _mapping(node, values), size
        return self._built[node]


def _mapping(node: yaml.Node, values: list[Any]) -> dict[str, Any]:
    own: dict[str, Any] = {}
    merged: dict[str, Any] = {}
    for (key, value_node), value in zip(node.value, values, strict=True):
        where = f"at line {key.start_mark.line + 1}"
        if not isinstance(key, yaml.ScalarNode):
            raise ValueError(f"The key {where} is not text. Put quotes around a value that starts with a bracket.")
        if key.tag == _MERGE:
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise ValueError(f"The << {where} needs a mapping.")
                merged = source | merged
        elif key.value in own:
            raise ValueError(f"The key {key.value!r} {where} is given twice. Give it once.")
        else:
            own[key.value] = None if value_node.tag == _NULL else value
    return merged | own
