"""Turns every error into a problem document."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from http import HTTPStatus
from typing import Any, get_args

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.translate.masking import masked_location
from schemas import errors
from schemas.base import NO_NUL, ONE_LINE
from schemas.errors import Finding, GatewayError, Problem

MEDIA_TYPE = "application/problem+json"

_PATTERNS = {NO_NUL: "It must not hold the NUL character.", ONE_LINE: "It must not hold control characters."}


def problem_of(error: GatewayError) -> Problem:
    return Problem(
        type="about:blank",
        title=HTTPStatus(error.status).phrase,
        status=error.status,
        code=error.code,
        detail=_encodable(error.detail),
        problems=error.problems or None,
    )


def problem_response(error: GatewayError, headers: Mapping[str, str] | None = None) -> Response:
    response = Response(problem_of(error).to_json(), error.status, headers, MEDIA_TYPE)
    if error.retry_after:
        response.headers["Retry-After"] = str(error.retry_after)
    if error.status == 401:
        response.headers["WWW-Authenticate"] = 'Bearer realm="batchgate"'
    return response


def invalid(faults: Sequence[Mapping[str, Any]], model: type[BaseModel] | None) -> GatewayError:
    """One error for pydantic's complaints about a document of the given model."""
    return errors.InvalidArgument.of([_finding(fault, model) for fault in faults[:200]])


def _finding(fault: Mapping[str, Any], model: type[BaseModel] | None) -> Finding:
    steps = [step for step in fault["loc"] if isinstance(step, int) or "[" not in step]
    path = "".join(
        f"[{step}]" if isinstance(step, int) else f".{masked_location(step)[:100]}" for step in steps
    ).lstrip(".")
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        names = {name.lower(): name for name in _names_at(model, steps[:-1])}
        near = difflib.get_close_matches(str(fault["loc"][-1])[:100].lower(), names, n=1, cutoff=0.5)
        message = f"Unknown name. Did you mean {names[near[0]]}?" if near else "Unknown name. Leave it out."
    elif fault["type"] == "string_pattern_mismatch":
        message = _PATTERNS.get(fault["ctx"]["pattern"], message)
    elif fault["type"] in ("model_type", "model_attributes_type"):
        message = "Give a JSON object."
    if message.partition(" ")[0].islower():  # An attribute's name keeps its spelling.
        message = message[0].upper() + message[1:]
    message += "" if message.endswith((".", "?")) else "."
    return Finding(path=_encodable(path) or None, message=_encodable(message))


def _names_at(model: type[BaseModel] | None, steps: Sequence[str | int]) -> list[str]:
    for step in steps:
        if model and step in _fields(model):
            model = next(_models_in(_fields(model)[step]), None)
    return list(map(str, _fields(model))) if model else []


@cache
def _fields(model: type[BaseModel]) -> dict[str | int, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _encodable(text: str) -> str:
    """A message may quote half a surrogate pair."""
    return text.encode(errors="replace").decode()


async def _on_gateway_error(_: Request, error: GatewayError) -> Response:
    return problem_response(error)


async def _on_invalid_request(request: Request, error: RequestValidationError) -> Response:
    faults = [{**fault, "loc": fault["loc"][1:] or fault["loc"]} for fault in error.errors()]
    inputs = request.scope["route"].dependant
    fields = inputs.body_params if error.errors()[0]["loc"][0] == "body" else inputs.query_params
    model = next((model for field in fields for model in _models_in(field.field_info.annotation)), None)
    return problem_response(invalid(faults, model))


async def _on_http_error(request: Request, error: HTTPException) -> Response:
    kind = errors.UnsupportedOperation if error.status_code == 405 else errors.InvalidArgument
    where = f"{request.method} {request.scope['path'][:200]}"
    problem = kind(f"{where}: {error.detail}. /docs lists what there is.")
    problem.status = error.status_code
    return problem_response(problem, error.headers)


async def _on_disconnect(_: Request, error: ClientDisconnect) -> Response:
    return problem_response(errors.Unparsable("The body was cut short."))


async def _on_fault(_: Request, error: Exception) -> Response:
    return problem_response(GatewayError("A fault in the gateway. Its log has the details."))


def answer_with_problems(app: FastAPI) -> None:
    app.exception_handler(GatewayError)(_on_gateway_error)
    app.exception_handler(RequestValidationError)(_on_invalid_request)
    app.exception_handler(HTTPException)(_on_http_error)
    app.exception_handler(ClientDisconnect)(_on_disconnect)
    app.exception_handler(Exception)(_on_fault)
