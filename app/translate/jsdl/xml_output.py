"""A template as JSDL's XML."""

from lxml import etree

from app.translate.jsdl.namespaces import CORE, OURS, POSIX
from app.translate.jsdl.shapes import parts_of
from app.translate.jsdl.writer import to_json
from schemas.jsdl import JsdlElement
from schemas.template import JobTemplate

_PREFIXES = {"jsdl": CORE, "posix": POSIX, "batchgate": OURS}
# An element that is not named here is in its parent's namespace, and such an attribute is in none.
_NAMESPACE_OF = {
    "POSIXApplication": POSIX,
    **dict.fromkeys(("JobTemplate", "InlineData", "Header", "verbatim", "form"), OURS),
}


def to_xml(template: JobTemplate) -> bytes:
    root = etree.Element(f"{{{CORE}}}JobDefinition", nsmap=_PREFIXES)
    _fill(root, to_json(template), CORE)
    etree.cleanup_namespaces(root)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _fill(element: etree._Element, model: JsdlElement, namespace: str) -> None:
    for part in parts_of(type(model)).values():
        if (value := getattr(model, part.field)) is None:
            continue
        own = _NAMESPACE_OF.get(part.name)
        if part.is_text:
            element.text = _text(value)
        elif part.is_attribute:
            element.set(f"{{{own}}}{part.name}" if own else part.name, _text(value))
        else:
            for item in value if isinstance(value, list) else [value]:
                child = etree.SubElement(element, f"{{{own or namespace}}}{part.name}")
                if isinstance(item, JsdlElement):
                    _fill(child, item, own or namespace)
                else:
                    child.text = _text(item)


def _text(value: object) -> str:
    if isinstance(value, JobTemplate):
        # ASCII, because JSON can hold characters that XML cannot.
        return value.model_dump_json(exclude_none=True, ensure_ascii=True)
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) else value)
