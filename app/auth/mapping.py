"""The site's rules, which give an outside identity its account and its scopes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from app.auth.caller import Proof
from app.auth.claims import texts
from app.config.identity import Issuer, Rule
from schemas.identity import DEFAULT_SCOPES, Scope

_MEANINGS: dict[str, Iterable[Scope]] = {
    **{scope.value: [scope] for scope in DEFAULT_SCOPES},
    "condor:/READ": [Scope.READ],
    "condor:/WRITE": DEFAULT_SCOPES,
}
# With one of these, the issuer has said what the token is for, and no rule may widen that.
_CAPABILITIES = ("compute.", "storage.", "condor:", "read:/", "write:/")
_GOES_WITH = {Scope.RESERVE: Scope.CREATE, Scope.ADMIN: Scope.CANCEL}


class Mapping(NamedTuple):
    account: str | None
    explanation: str


def claims_for_rules(issuer: Issuer, claims: dict[str, Any]) -> dict[str, list[str]]:
    names = {*issuer.group_claims, *(name for rule in issuer.rules for name in rule.claims)}
    found = {name: texts(_claim(claims, name)) for name in names}
    if issuer.account_claim:
        found[issuer.account_claim] = texts(_claim(claims, issuer.account_claim))
    return {name: values for name, values in found.items() if values}


def _claim(claims: Any, name: str) -> Any:
    """A dot may be part of a name, as in `wlcg.groups`, or lead inward, as in `realm_access.roles`."""
    if not isinstance(claims, dict):
        return None
    outer, dot, inner = name.partition(".")
    return claims.get(name) if name in claims or not dot else _claim(claims.get(outer), inner)


def _matches(rule: Rule, issuer: Issuer, proof: Proof) -> bool:
    groups = [group for name in issuer.group_claims for group in proof.claims.get(name, ())]
    return (
        rule.subject in (None, proof.subject)
        and rule.group in (None, *groups)
        and all(value in proof.claims.get(name, ()) for name, value in rule.claims.items())
    )


def map_account(issuer: Issuer, proof: Proof) -> Mapping:
    if account := issuer.accounts.get(proof.subject):
        return Mapping(account, f"The site maps your subject to the account {account}.")
    for number, rule in enumerate(issuer.rules, 1):
        if rule.account and _matches(rule, issuer, proof):
            why = f", for the group {rule.group}," if rule.group else ""
            return Mapping(rule.account, f"The site's rule {number}{why} gives you the account {rule.account}.")
    claim = issuer.account_claim
    if claim and len(named := proof.claims.get(claim, [])) == 1 and named[0].isprintable():
        return Mapping(named[0], f"Your token's claim {claim} names the account {named[0]}.")
    lacking = f", and your token has no single name in the claim {claim}" if claim else ""
    return Mapping(
        None,
        f"No rule gives the subject {proof.subject!r} of {issuer.issuer} an account{lacking}. Ask the site for one.",
    )


def map_scopes(issuer: Issuer, proof: Proof) -> frozenset[str]:
    rules = [rule for rule in issuer.rules if _matches(rule, issuer, proof)]
    if not any(scope.startswith(_CAPABILITIES) for scope in proof.scopes):
        return frozenset(scope for rule in rules for scope in rule.scopes)
    own = {meaning for scope in proof.scopes for meaning in _MEANINGS.get(scope, ())}
    # The WLCG profile says that a token with capabilities gains nothing from its groups.
    rules = [rule for rule in rules if not (rule.group and "wlcg.groups" in proof.claims)]
    return frozenset(own | {scope for rule in rules for scope in rule.scopes if _GOES_WITH.get(scope) in own})


def shared_accounts(issuers: Iterable[Issuer]) -> set[str]:
    """Those that the site has given to more than one subject."""
    holders: dict[str, set[tuple[str, str | None]]] = defaultdict(set)
    for issuer in issuers:
        given = [*issuer.accounts.items(), *((rule.subject, rule.account) for rule in issuer.rules)]
        for subject, account in given:
            if account:
                holders[account].add((issuer.issuer, subject))
    return {name for name, users in holders.items() if len(users) > 1 or any(not subject for _, subject in users)}
