"""JSDL to job templates, and back."""

from app.config.catalogue import Catalogue
from app.translate.batch import Batch
from app.translate.jsdl.description import Context
from app.translate.jsdl.document import translate
from app.translate.jsdl.json_input import read_json
from app.translate.jsdl.machines import describe_resources
from app.translate.jsdl.writer import to_json
from app.translate.jsdl.xml_input import read_xml
from app.translate.jsdl.xml_output import to_xml
from schemas.jsdl import JsdlOptions

__all__ = ["describe_resources", "from_json", "from_xml", "to_json", "to_xml"]


def from_xml(data: bytes, options: JsdlOptions, catalogue: Catalogue, charset: str | None = None) -> Batch:
    """Raises only for a document that cannot be parsed or is past a limit. All else is in `problems`."""
    return translate(read_xml(data, charset), Context(options, catalogue))


def from_json(document: object, options: JsdlOptions, catalogue: Catalogue) -> Batch:
    """The same for JSON that is already parsed."""
    return translate(read_json(document), Context(options, catalogue))
