"""Our own element, JobTemplate, which holds as JSON the attributes that JSDL has no element for."""

from pydantic import ValidationError

from app.translate.jsdl.draft import Draft
from app.translate.jsdl.platforms import FAMILY_OF
from app.translate.jsdl.reader import Reader
from app.translate.jsdl.tree import Node
from schemas.template import JobTemplate


def read_extension(reader: Reader, description: Node) -> tuple[Node | None, JobTemplate | None]:
    if (node := reader.one(description, "JobTemplate")) is None:
        return None, None
    try:
        return node, JobTemplate.model_validate_json(reader.word(node) or "{}")
    except ValidationError as error:
        for fault in error.errors(include_input=False):
            where = ".".join(map(str, fault["loc"]))[:200] or "It must hold a JSON object"
            reader.report.problem(node, f"{where}: {fault['msg']}.")
        return node, None


def add_extension(reader: Reader, node: Node, extension: JobTemplate, draft: Draft) -> None:
    """It adds to what the elements say. It never overrules them, or an edit to one would be lost."""
    for field, value in extension:
        standard = draft.fields.get(field)
        if value is None:
            continue
        if standard is None or standard == value or (field == "machine_arch" and FAMILY_OF.get(value) == standard):
            draft.put(field, value, node)
        elif field == "staging":
            draft.put(field, standard + value, node)
        elif field != "application" and isinstance(value, dict) and not value.keys() & standard.keys():
            draft.put(field, standard | value, node)
        else:
            name = JobTemplate.model_fields[field].alias
            reader.report.problem(node, f"{name} is given both here and by a JSDL element. Keep one of them.")
