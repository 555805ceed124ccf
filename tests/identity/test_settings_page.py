"""docs/configuration.md has every key, in its table, with its default."""

import re
import tomllib
from typing import get_args, get_origin

import pytest
from pydantic import BaseModel

from adapters.registry import adapter_class
from app.config.settings import Settings
from tests.support.labs import PROBES, ROOT

PAGE = (ROOT / "docs/configuration.md").read_text()
SECTIONS = dict(re.findall(r"^#+ (.*)\n((?:(?!#).*\n)*)", PAGE, re.MULTILINE))


def tables(model, path="", heading="Top level"):
    """Each table's heading, and its keys."""
    keys = {}
    for name, field in model.model_fields.items():
        inner = (*get_args(field.annotation)[-1:], field.annotation)[0]
        if isinstance(inner, type) and issubclass(inner, BaseModel):
            kind = get_origin(field.annotation)
            below = f"{path}.{name}{'.NAME' if kind is dict else ''}".lstrip(".")
            yield from tables(inner, below, f"`[[{below}]]`" if kind is list else f"`[{below}]`")
        else:
            keys[name] = field
    yield heading, keys


TABLES = dict(tables(Settings)) | {
    f'With `adapter = "{name}"`': adapter_class(name).options.model_fields for name in ("local", *PROBES)
}


@pytest.mark.parametrize("heading", [heading for heading, keys in TABLES.items() if keys])
def test_the_page_has_each_key_and_its_default(heading):
    rows = dict(re.findall(r"^\| `(\w+)` \|([^|]*)\|", SECTIONS[heading], re.MULTILINE))
    assert rows.keys() == TABLES[heading].keys()
    for name, default in rows.items():
        field = TABLES[heading][name]
        assert (default.strip() == "Required") == field.is_required(), name
        if literal := re.fullmatch(r" `(.*)` ", default):
            assert tomllib.loads(f"value = {literal[1]}")["value"] == field.default, name


@pytest.mark.parametrize("page", ["configuration.md", "install.md"])
def test_the_examples_are_valid(page):
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert examples
    for example in examples:
        Settings.model_validate({"drms": {}} | tomllib.loads(example))
