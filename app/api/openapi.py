"""The contract: FastAPI's description of the routes, made to suit client generators."""

import json
import re
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic.json_schema import models_json_schema

from app.api.problems import MEDIA_TYPE
from schemas.base import Model
from schemas.errors import Problem

Body = type[Model] | tuple[type[Model], ...] | None
"""A model, one of several, or text."""

BODIES: set[type[Model]] = {Problem}
"""The models that routes read or write without FastAPI's knowledge."""

_SCHEMAS = "#/components/schemas/"
_BEARER = {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"}
_LOCATION = {"Location": {"description": "The path of the new resource.", "schema": {"type": "string"}}}
# XML names its own encoding, so it is bytes. Of binary text, Python's generator makes broken code.
_TEXTS = {
    "text/plain": {"schema": {"type": "string"}},
    **{kind: {"schema": {"type": "string", "format": "binary"}} for kind in ("application/xml", "text/xml")},
}
_ERRORS = {
    "400": "The body cannot be parsed.",
    "401": "The token is absent or not valid.",
    "403": "The token lacks the scope, has no account, or the scheduler denies it.",
    "404": "It does not exist, or is somebody else's.",
    "409": "The state does not allow it, or the name is taken.",
    "410": "It is no longer kept.",
    "413": "It is too large.",
    "422": "Something in the request is invalid or not supported.",
    "429": "You are over one of your limits. See `Retry-After`.",
    "503": "The scheduler or the database is away, or intake is stopped. See `Retry-After`.",
}


def reference(model: type[Model]) -> dict[str, str]:
    return {"$ref": _SCHEMAS + model.__name__}


def body_schema(body: Body) -> dict[str, Any]:
    if body is None:
        return {"type": "string"}
    if isinstance(body, tuple):
        return {"anyOf": list(map(body_schema, body))}
    BODIES.add(body)
    return reference(body)


def describe_api(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=app.title,
        version=app.version,
        description=app.description,
        routes=app.routes,
        separate_input_output_schemas=False,
    )
    models = sorted(BODIES, key=lambda model: model.__name__)
    _, own = models_json_schema([(model, "validation") for model in models], ref_template=_SCHEMAS + "{model}")
    schemas = document["components"]["schemas"] | own["$defs"]
    for unused in ("HTTPValidationError", "ValidationError"):
        schemas.pop(unused, None)
    document["components"] = {
        "schemas": dict(sorted(schemas.items())),
        "securitySchemes": {"bearer": _BEARER},
    }
    for path, operations in document["paths"].items():
        for operation in operations.values():
            _complete(operation)
            # Generated clients take the path's parameters in this order.
            operation.get("parameters", []).sort(key=lambda given: len(path.partition(f"{{{given['name']}}}")[0]))
    tidied: dict[str, Any] = _tidied(document)
    _suit_generators(tidied["components"]["schemas"], tidied["paths"])
    return tidied


def _complete(operation: dict[str, Any]) -> None:
    operation.pop("x-large-body", None)
    responses = operation["responses"]
    if "requestBody" in operation:
        responses |= {"400": {}, "413": {}}
    for status, response in responses.items():
        if status >= "400" and (status in _ERRORS or "content" not in response):
            description = _ERRORS.get(status) or response["description"]
            responses[status] = {
                "description": description,
                "content": {MEDIA_TYPE: {"schema": reference(Problem)}},
            }
        elif status == "201":
            response["headers"] = _LOCATION
    for message in (operation.get("requestBody", {}), *responses.values()):
        if content := message.get("content"):
            message["content"] = {kind: media | _TEXTS.get(kind, {}) for kind, media in content.items()}
    operation["responses"] = dict(sorted(responses.items()))


def _tidied(node: Any, is_schema_map: bool = False) -> Any:
    """UNSET is an absent key and never null. Generators would make a type of each title."""
    if isinstance(node, list):
        return [_tidied(item) for item in node]
    if not isinstance(node, dict):
        return _page_name(node) if isinstance(node, str) and node.startswith(_SCHEMAS) else node
    if is_schema_map:
        return {_page_name(name): _tidied(value) for name, value in node.items()}
    node = dict(node)
    if "anyOf" in node:
        choices = [choice for choice in node.pop("anyOf") if choice != {"type": "null"}]
        node = choices[0] | node if len(choices) == 1 else {"anyOf": choices} | node
    if "version" not in node:
        node.pop("title", None)
    if "enum" in node:  # Generators make one constant of values that differ only in case, and then fail.
        node["enum"] = [value for value in node["enum"] if str(value).lower() not in set(node["enum"]) - {value}]
    if node.get("default", 0) is None:
        del node["default"]
    return {
        key: value if key in ("examples", "example") else _tidied(value, key in ("properties", "schemas"))
        for key, value in node.items()
    }


def _suit_generators(schemas: dict[str, Any], paths: dict[str, Any]) -> None:
    for schema in schemas.values():
        for attribute in schema.get("properties", {}).values():
            # Generators ignore `propertyNames`, and would leave the keys to be guessed.
            if names := attribute.get("propertyNames", {}).get("$ref"):
                keys = schemas[names.removeprefix(_SCHEMAS)]
                attribute.setdefault("description", keys["description"])
                attribute["properties"] = {key: dict(attribute["additionalProperties"]) for key in keys["enum"]}
                attribute["additionalProperties"] = False
                del attribute["propertyNames"]
    bodies = [operation.get("requestBody") for operations in paths.values() for operation in operations.values()]
    for name in _reachable(bodies, schemas, set()):
        for attribute in schemas[name].get("properties", {}).values():
            if "default" in attribute:  # TypeScript's generator would make it required.
                default = f"The default is `{json.dumps(attribute.pop('default'))}`."
                attribute["description"] = f"{attribute.get('description', '')} {default}".lstrip()


def _reachable(node: Any, schemas: dict[str, Any], found: set[str]) -> set[str]:
    """The names of the schemas that a node refers to, however indirectly."""
    for name in re.findall(rf'"{_SCHEMAS}([^"]+)"', json.dumps(node)):
        if name not in found:
            found.add(name)
            _reachable(schemas[name], schemas, found)
    return found


def _page_name(name: str) -> str:
    """`Page_JobInfo_` becomes `JobInfoPage`."""
    path, slash, last = name.rpartition("/")
    outer, _, inner = last.removesuffix("_").partition("_")
    return f"{path}{slash}{inner}{outer}" if last.endswith("_") else name
