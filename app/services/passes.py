"""Ways in for a browser, which cannot always send a token: tickets, and links that sign the console in."""

import json
import secrets
import time
from typing import NamedTuple

from app.auth.caller import Proof
from app.auth.claims import BadToken, parse
from app.auth.local import SIGN_IN_AUDIENCE, issue_token
from app.auth.usage import Identity
from app.gateway import Gateway
from app.store import passes
from schemas.errors import Unauthenticated


class Target(NamedTuple):
    """What a ticket opens, decoded."""

    path: str
    query: list[tuple[str, str]]

    def __str__(self) -> str:
        return json.dumps([self.path, sorted(self.query)])


async def issue_ticket(gateway: Gateway, identity: Identity, target: Target) -> tuple[str, float]:
    """The ticket, and when it lapses. It is in the store, so that every replica honours it."""
    ticket = secrets.token_urlsafe(32)
    expires_at = min(time.time() + gateway.settings.limits.ticket_seconds, identity.expires_at)
    await gateway.db.write(passes.add_pass, f"ticket {ticket}", json.dumps([str(target), identity.proof]), expires_at)
    return ticket, expires_at


async def redeem_ticket(gateway: Gateway, ticket: str, target: Target) -> Identity:
    """Its holder counts as the token that it was made with, under the rules as they are now."""
    remedy = "Get a new one from POST /v1/tickets."
    if not (terms := await gateway.db.peek(passes.terms_of, f"ticket {ticket}")):
        raise Unauthenticated(f"The ticket has lapsed, or never was. {remedy}")
    opens, proof = json.loads(terms)
    if opens != str(target):
        raise Unauthenticated(f"The ticket is for another path or query. {remedy}")
    try:
        return await gateway.authenticator.identify(Proof(*proof))
    except BadToken as fault:
        raise Unauthenticated(f"The ticket's token {fault}. {remedy}") from None


async def sign_in(gateway: Gateway, code: str) -> tuple[Identity, str]:
    """Trade a code for a token, once."""
    authenticator = gateway.authenticator
    try:
        signed = parse(code.strip())
        proof = authenticator.verify_local(signed, SIGN_IN_AUDIENCE)
        identity = await authenticator.identify(proof._replace(expires_at=signed.claims["until"]))
        if not await gateway.db.write(passes.add_pass, f"spent {signed.claims['jti']}", "", proof.expires_at):
            raise BadToken("has been used already")
    except BadToken as fault:
        raise Unauthenticated(f"The code {fault}. `batchgate token USER --link` prints a new link.") from None
    ttl = identity.expires_at - time.time()
    return identity, issue_token(authenticator.keyring.current, proof.subject, proof.scopes, ttl)
