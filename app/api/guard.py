"""Stands in front of every route: admits the request, and accounts for its answer."""

import ipaddress
import re
from asyncio import CancelledError
from collections.abc import Awaitable, Iterable
from contextlib import suppress
from time import perf_counter
from urllib.parse import parse_qsl, urlencode

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Send
from starlette.types import Scope as Request

from app.api.policy import Policy
from app.api.problems import problem_response
from app.api.streams import serve_stream
from app.auth.usage import Identity
from app.gateway import Gateway
from app.services.passes import Target, redeem_ticket
from schemas.errors import DeniedByDrms, GatewayError, TooManyRequests, TryLater
from schemas.identity import Scope

TICKET = "ticket"
IDENTITY = "batchgate.identity"
CALLER = "batchgate.caller"
"""None on a route that needs none. A request without this key has not passed the guard."""
JOB_IDS = "batchgate.job_ids"
"""For the audit log, from a route that has them neither in its path nor in its Location."""

_NEW_JOB_OR_ARRAY = re.compile(r"/v1/(?:jobs/(?P<jobId>\w+)|arrays/(?P<jobArrayId>\w+))")


def guarded(policy: Policy, app: ASGIApp) -> ASGIApp:
    operation, is_audited, is_stream = policy.operation, policy.is_audited, policy.is_stream

    async def guard(request: Request, receive: Receive, send: Send) -> None:
        gateway: Gateway = request["state"]["gateway"]
        began, answered = perf_counter(), False
        request[CALLER] = None

        def account_for(status: int, headers: Iterable[tuple[bytes, bytes]] = ()) -> None:
            nonlocal answered
            answered = True
            gateway.traffic[operation].add(status, perf_counter() - began)
            if status in (401, 403, 429):
                gateway.audit.record_refusal(_audit_entry(request, operation, status, headers))
            elif is_audited or (request[CALLER] and request[CALLER].oversees):
                record = gateway.audit.record if IDENTITY in request else gateway.audit.record_refusal
                record(_audit_entry(request, operation, status, headers))

        def answer(message: Message) -> Awaitable[None]:
            if not answered:
                account_for(message["status"], message["headers"])
            return send(message)

        try:
            if policy.needs is None or (policy.is_metrics and _may_scrape(gateway, request)):
                return await app(request, receive, answer)
            header = b""
            for name, value in request["headers"]:
                if name == b"authorization":
                    header = value
            identity = gateway.authenticator.recall(header) or await _identify(gateway, policy, request, header)
            _admit(gateway, policy, request, identity)
            if is_stream:
                await serve_stream(gateway, identity, app, request, receive, answer)
            else:
                await app(request, receive, answer)
        except GatewayError as error:
            if answered:
                raise
            await problem_response(error)(request, receive, answer)
        except ClientDisconnect:
            account_for(400)
        except CancelledError:  # uvicorn's patience at shutdown is over, and it would answer 500.
            if answered or not gateway.hub.closing:
                raise
            await problem_response(TryLater("The gateway is shutting down. Try again."))(request, receive, answer)
        finally:
            if not answered:
                account_for(500)

    return guard


async def _identify(gateway: Gateway, policy: Policy, request: Request, header: bytes) -> Identity:
    if policy.takes_tickets and not header.lower().startswith(b"bearer"):
        query = parse_qsl(request["query_string"].decode("latin-1"), keep_blank_values=True)
        if ticket := dict(query).get(TICKET):
            rest = [pair for pair in query if pair[0] != TICKET]
            request["query_string"] = urlencode(rest).encode()
            return await redeem_ticket(gateway, ticket, Target(request["path"], rest))
    return await gateway.authenticator.authenticate(header)


def _admit(gateway: Gateway, policy: Policy, request: Request, identity: Identity) -> None:
    request[IDENTITY], request[CALLER] = identity, (caller := identity.caller)
    if not identity.usage.requests.take():
        most = gateway.settings.limits.requests_per_second
        raise TooManyRequests(f"You may make {most} requests a second. Slow down, or use waits and events.")
    if caller is None:
        if policy.needs_account:
            raise DeniedByDrms(identity.explanation)
    elif policy.overseen and Scope.ADMIN in caller.scopes:
        request[CALLER] = caller._replace(oversees=True)
    elif policy.needs and not policy.needs <= caller.scopes:
        raise DeniedByDrms(f"The token lacks the scope {', '.join(policy.needs)}. Get one that has it.")


def _address_of(request: Request) -> str:
    return str(request["client"][0]) if request.get("client") else ""


def _may_scrape(gateway: Gateway, request: Request) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(_address_of(request))
        return any(address in network for network in gateway.settings.server.metrics_networks)
    return False


def _audit_entry(
    request: Request, operation: str, status: int, headers: Iterable[tuple[bytes, bytes]]
) -> dict[str, object]:
    """Nothing of the query, the headers or the body, where secrets travel."""
    identity: Identity | None = request.get(IDENTITY)
    created = next((value.decode("latin-1") for name, value in headers if name == b"location"), None)
    named = {name: value[:255] for name, value in request["path_params"].items() if isinstance(value, str)}
    if created and (found := _NEW_JOB_OR_ARRAY.fullmatch(created.removeprefix(request["root_path"]))):
        named |= found.groupdict()
    return {
        "user": identity and identity.proof.user,
        "account": identity and identity.caller and identity.caller.account.name,
        "address": _address_of(request),
        "action": operation,
        "status": status,
        "path": request["path"][:1000],
        "created": created,
        "jobId": named.get("jobId"),
        "jobArrayId": named.get("jobArrayId"),
        "jobIds": [text[:40] for text in request.get(JOB_IDS, ())] or None,
        "asAdmin": (request[CALLER] and request[CALLER].oversees) or None,
    }
