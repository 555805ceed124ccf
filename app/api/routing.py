"""What every route shares. One declaration gives both the contract and the check of the token."""

from collections.abc import Callable, Coroutine, Mapping
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic.alias_generators import to_camel
from starlette.types import ASGIApp, Receive, Send
from starlette.types import Scope as AsgiScope

from app.api.call import Call
from app.api.guard import CALLER, guarded
from app.api.openapi import Body, body_schema
from app.api.policy import policy_of
from schemas.base import Model
from schemas.identity import Scope

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

PUBLIC: dict[str, Any] = {"openapi_extra": {"security": []}, "response_model_exclude_none": True}
"""For a route that shows nothing of any user's."""

_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Any text that is new for you. The same request with the same key gives the same resource.",
    "schema": {"type": "string", "minLength": 1, "maxLength": 255},
}
_PREFER = {
    "name": "Prefer",
    "in": "header",
    "description": "With `respond-async`, the answer comes once the job is stored.",
    "schema": {"type": "string"},
}


def operation(
    scope: Scope | None,
    *errors: int,
    answers: Mapping[int, type[Model] | None] | None = None,
    bodies: Mapping[str, Body] | None = None,
    creates: bool = False,
    submits: bool = False,
    large: bool = False,
) -> dict[str, Any]:
    """The arguments of a route's decorator.

    `scope` is what the token needs, or None for any valid token. `errors` are the statuses beyond those that
    every route has. `answers` are further successes, and `bodies` the media types of a body that the route
    reads itself. `large` raises the limit on the body to that of arrays.
    """
    extra: dict[str, Any] = {"security": [{"bearer": [scope.value] if scope else []}]}
    if creates or submits:
        extra["parameters"] = [_IDEMPOTENCY_KEY, _PREFER] if submits else [_IDEMPOTENCY_KEY]
    if bodies:
        content = {kind: {"schema": body_schema(body)} for kind, body in bodies.items()}
        extra["requestBody"] = {"required": True, "content": content}
    if large:
        extra["x-large-body"] = True
    responses: dict[int | str, dict[str, Any]] = {
        status: {"model": model} if model else {} for status, model in (answers or {}).items()
    }
    for status in sorted({401, 403, 404, 422, 429, 503, *errors}):
        responses[status] = {"description": HTTPStatus(status).phrase}
    return {"openapi_extra": extra, "responses": responses, "response_model_exclude_none": True}


class Route(APIRoute):
    """Checks the token before the body is read. A route that does not say what it needs cannot be made."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        extra = self.openapi_extra or {}
        needs = frozenset(extra["security"][0]["bearer"]) if extra["security"] else None
        self.policy = policy_of(to_camel(self.name), max(self.methods or ()), self.path, needs)
        if self.policy.overseen:
            self.openapi_extra = extra | {"security": [*extra["security"], {"bearer": [Scope.ADMIN.value]}]}
        self.app = guarded(self.policy, self.app if self.policy.is_stream else self._with_shortcut(self.app))

    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()
        has_model_body = self.body_field is not None

        async def prepared(request: Request) -> Response:
            call = self._call(request.scope, request.receive)
            if has_model_body and await call.body():
                await call.json()  # Here, since FastAPI would hide the cause of a failure.
                _declare_json(call)
            return await handle(call)

        return prepared

    def _call(self, scope: AsgiScope, receive: Receive) -> Call:
        call = Call(scope, receive)
        call.gateway, call.caller = scope["state"]["gateway"], scope[CALLER]
        limits = call.gateway.settings.limits
        call.body_limit = limits.array_body_bytes if "x-large-body" in (self.openapi_extra or ()) else limits.body_bytes
        return call

    def _with_shortcut(self, solved: ASGIApp) -> ASGIApp:
        """A request with nothing but text in its path needs none of FastAPI's solving, which is most of its cost."""
        inputs, endpoint = self.dependant, self.endpoint
        queries = {field.name: field.field_info.annotation for field in inputs.query_params}
        models = {name: kind for name, kind in queries.items() if isinstance(kind, type) and issubclass(kind, Model)}
        if (
            any((inputs.header_params, inputs.body_params, inputs.dependencies, len(models) < len(queries)))
            or any(field.field_info.annotation is not str or field.field_info.metadata for field in inputs.path_params)
            or endpoint.__annotations__.get("return") is not Response
            or not inputs.request_param_name
        ):
            return solved
        names = [(field.name, field.alias) for field in inputs.path_params]

        async def app(scope: AsgiScope, receive: Receive, send: Send) -> None:
            if scope["query_string"]:
                await solved(scope, receive, send)
                return
            arguments = {name: scope["path_params"][alias] for name, alias in names}
            for name, model in models.items():
                arguments[name] = model()
            response = await endpoint(self._call(scope, receive), **arguments)
            await response(scope, receive, send)

        return app


def _declare_json(call: Call) -> None:
    """curl calls every body a form, unless told otherwise."""
    others = [header for header in call.scope["headers"] if header[0] != b"content-type"]
    call.scope["headers"] = [*others, (b"content-type", b"application/json")]
    del call._headers


def new_router(tag: str) -> APIRouter:
    """Each operation's id is its function's name, so renaming one renames it in generated clients."""
    return APIRouter(tags=[tag], route_class=Route, generate_unique_id_function=lambda route: to_camel(route.name))
