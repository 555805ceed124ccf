"""A template in the making."""

from typing import Any

from pydantic import ValidationError

from app.translate.jsdl.report import Report
from app.translate.jsdl.tree import Node
from schemas.template import JobTemplate, Limit

_FIELD_OF = {info.alias: field for field, info in JobTemplate.model_fields.items()}


class Draft:
    def __init__(self, description: Node) -> None:
        self.fields: dict[str, Any] = {}
        self._description = description
        self._origins: dict[str, Node] = {}

    def put(self, field: str, value: object, origin: Node | None = None) -> None:
        if value is not None:
            self.fields[field] = value
            self._origins[field] = origin or self._description

    def limit(self, limit: Limit, value: int | None, origin: Node | None) -> None:
        """Several elements can set one limit, and the lowest holds."""
        if value is not None:
            limits = self.fields.get("resource_limits", {})
            self.put("resource_limits", {**limits, limit: min(value, limits.get(limit, value))}, origin)

    def finish(self, report: Report) -> JobTemplate:
        """The template, without the attributes that it cannot hold, which are problems."""
        try:
            return JobTemplate.model_validate(self.fields)
        except ValidationError as error:
            for fault in error.errors(include_input=False):
                name = str(fault["loc"][0])
                field = _FIELD_OF.get(name, name)
                message = f"This gives no valid {JobTemplate.model_fields[field].alias}. {fault['msg']}."
                report.problem(self._origins[field], message)
                self.fields.pop(field, None)
            return JobTemplate.model_validate(self.fields)
