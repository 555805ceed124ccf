from urllib.parse import parse_qsl, quote, unquote, urlencode

from fastapi import Response

from app.api.call import Call, answer
from app.api.guard import IDENTITY, TICKET
from app.api.policy import ME
from app.api.routing import PUBLIC, Route, new_router, operation
from app.auth.usage import Identity
from app.services import passes
from app.services.passes import Target
from schemas.access import Me, SignIn, SignInRequest, Ticket, TicketRequest
from schemas.errors import InvalidArgument
from schemas.identity import Scope

router = new_router("Service")

_SECRET = {"Cache-Control": "no-store"}


@router.get(ME, **operation(None))
async def get_me(call: Call) -> Me:
    """See who the gateway takes you for. It answers even if you have no account, and says why."""
    identity: Identity = call.scope[IDENTITY]
    proof, caller = identity.proof, identity.caller
    return Me(
        user=proof.user,
        issuer=proof.issuer,
        subject=proof.subject,
        account=caller.account.name if caller else None,
        shares_account=bool(caller and caller.shares_account),
        scopes=[scope for scope in Scope if scope in identity.scopes],
        expires_at=identity.expires_at,
        explanation=identity.explanation,
    )


@router.post("/v1/tickets", status_code=201, response_model=Ticket, **operation(Scope.READ))
async def create_ticket(call: Call, request: TicketRequest) -> Response:
    """Get a short-lived URL to one event stream, file or log, for EventSource and download links."""
    root = call.scope.get("root_path", "")
    encoded, _, query = request.path.partition("?")
    path = unquote(encoded if encoded.startswith("/v1/") else encoded.removeprefix(root))
    routes = (route for route in call.app.routes if isinstance(route, Route) and route.policy.takes_tickets)
    if not any(route.path_regex.fullmatch(path) for route in routes):
        raise InvalidArgument("path: A ticket opens /v1/events, a file, a folder, stdout or stderr. Give its path.")
    target = Target(root + path, [pair for pair in parse_qsl(query, keep_blank_values=True) if pair[0] != TICKET])
    ticket, expires_at = await passes.issue_ticket(call.gateway, call.scope[IDENTITY], target)
    url = f"{quote(target.path)}?{urlencode([*target.query, (TICKET, ticket)])}"
    return answer(Ticket(url=url, expires_at=expires_at), 201, _SECRET | {"Location": quote(target.path)})


@router.post("/v1/sign-in", response_model=SignIn, responses={401: {}, 503: {}}, **PUBLIC)
async def sign_in(call: Call, request: SignInRequest) -> Response:
    """Trade the code of a sign-in link for a token. A code works once, within five minutes."""
    call.scope[IDENTITY], token = await passes.sign_in(call.gateway, request.code)
    return answer(SignIn(token=token), headers=_SECRET)
