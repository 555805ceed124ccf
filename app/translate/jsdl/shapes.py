"""What the typed model says about each element: its children, and which of its keys are attributes."""

from functools import cache
from typing import Any, NamedTuple, get_args

from schemas.jsdl import JsdlElement, JsdlFileToken


class Part(NamedTuple):
    field: str
    name: str
    model: type[JsdlElement] | None
    is_text: bool
    is_attribute: bool


@cache
def parts_of(model: type[JsdlElement]) -> dict[str, Part]:
    """By name in lower case, in the order of the XML schema."""
    parts = {}
    for field, info in model.model_fields.items():
        name = info.alias or field
        is_text = name == "value" and model is not JsdlFileToken
        is_attribute = name[0].islower() and not is_text
        parts[name.lower()] = Part(field, name, _model_in(info.annotation), is_text, is_attribute)
    return parts


def _model_in(annotation: Any) -> type[JsdlElement] | None:
    if arguments := get_args(annotation):
        return next(filter(None, map(_model_in, arguments)), None)
    return annotation if isinstance(annotation, type) and issubclass(annotation, JsdlElement) else None
