"""From identities to accounts and scopes."""

import asyncio

import pytest

from adapters.accounts import find_account
from app.auth import accounts
from app.config.identity import Access
from app.config.settings import SetupError, load_settings
from schemas.errors import DeniedByDrms
from tests.support.admin import ask
from tests.support.client import body, problem, stdout_of
from tests.support.gateway import running_gateway
from tests.support.labs import need_lab_users

ALL = ["compute.read", "compute.create", "compute.modify", "compute.cancel"]
PRODUCTION = {"wlcg.groups": ["/cms", "/cms/production"]}
OPERATOR = {"realm_access": {"roles": ["user", "operator"]}}


@pytest.mark.parametrize(
    ("subject", "claims", "account", "shared", "why"),
    [
        ("ann", {}, "alice", False, "your subject"),
        ("ann", {"preferred_username": "bob"} | PRODUCTION, "alice", False, "your subject"),
        ("ben", {}, "bob", True, "your subject"),
        ("x", PRODUCTION, "bob", True, "group /cms/production"),
        ("x", {"groups": "/cms/production"}, "bob", True, "group /cms/production"),
        ("x", {"preferred_username": "alice"}, "alice", False, "claim preferred_username"),
    ],
)
def test_an_identity_gets_its_account(client, issuer, subject, claims, account, shared, why):
    me = body(ask(client, issuer.token(subject, **claims)))
    assert (me["account"], me["sharesAccount"]) == (account, shared)
    assert why in me["explanation"]


@pytest.mark.parametrize(
    ("subject", "claims", "why"),
    [
        ("x", {}, "No rule gives the subject 'x'"),
        ("alice", {}, "No rule"),
        ("x", {"wlcg.groups": ["/cms", "/cms/production/test"]}, "No rule"),
        ("x", {"preferred_username": ["alice", "bob"]}, "no single name"),
        ("x", {"preferred_username": "root"}, "the gateway's own account"),
        ("x", {"preferred_username": "nobody"}, "system account"),
        ("boss", {}, "the gateway's own account"),
        ("printer", {}, "system account"),
        ("ghost", {}, "no account 'no-such'"),
    ],
)
def test_an_identity_without_an_account_is_refused_and_told_why(client, issuer, subject, claims, why):
    token = issuer.token(subject, **claims)
    me = body(ask(client, token))
    assert "account" not in me and why in me["explanation"]
    assert why in problem(ask(client, token, "/v1/drms"), 403)


def test_an_unprivileged_gateway_gives_out_neither_root_nor_itself(monkeypatch):
    need_lab_users()
    monkeypatch.setattr(accounts, "own_account", lambda: find_account("alice"))
    for name, by_local_token, why in (("root", True, "system"), ("root", False, "system"), ("alice", False, "own")):
        with pytest.raises(DeniedByDrms, match=why):
            asyncio.run(accounts.Accounts().usable(name, Access(first_uid=1), by_local_token))


@pytest.mark.parametrize(
    ("claims", "scopes"),
    [
        ({"scope": "openid profile"}, []),
        ({"scope": "compute.read admin reserve"}, ["compute.read"]),
        ({"scope": "condor:/READ"}, ["compute.read"]),
        ({"scope": "condor:/WRITE"}, ALL),
        ({"scope": "openid"} | PRODUCTION, ["compute.read", "compute.create", "reserve"]),
        ({"scope": "storage.read:/"} | PRODUCTION, []),
        ({"scope": "compute.create"} | PRODUCTION, ["compute.create"]),
        ({"scope": "compute.create", "groups": ["/cms/production"]}, ["compute.create", "reserve"]),
        ({"scope": ...} | OPERATOR, ["admin"]),
        (OPERATOR, [*ALL, "admin"]),
        ({"scope": "compute.read"} | OPERATOR, ["compute.read"]),
    ],
)
def test_scopes_come_from_the_token_or_the_rules_and_a_narrow_token_stays_narrow(client, issuer, claims, scopes):
    assert body(ask(client, issuer.token("ann", **claims)))["scopes"] == scopes


def test_two_subjects_on_one_account_do_not_see_each_other(site, issuer):
    ben, bea = (site.client(token=issuer.token(subject), session="shared-name") for subject in ("ben", "bea"))
    job = ben.run("id -un")
    assert stdout_of(job) == "bob\n"
    assert body(bea.get(f"{bea.drms}/sessions"))["items"] == []
    problem(bea.get(ben.session), 404)
    problem(bea.get(f"/v1/jobs/{job['jobId']}"), 404)
    assert bea.jobs() == []


def test_the_audiences_of_every_service_are_opt_in(issuer):
    with running_gateway(issuers=[issuer.table(any_audience=True, jwks_url=f"{issuer.url}/keys")]) as gateway:
        for audience in ("https://wlcg.cern.ch/jwt/v1/any", "ANY"):
            body(ask(gateway.client(), issuer.token("ann", aud=audience)))


DRMS = '[drms.here]\nadapter = "local"\n'
ISSUER = '[[issuers]]\nissuer = "https://login.example.org"\naudience = "a"\n'


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (ISSUER, "must list its DRMSs"),
        (DRMS + ISSUER + ISSUER, "listed twice"),
        (DRMS + ISSUER.replace("https", "http"), "only on loopback"),
        (DRMS + ISSUER.replace("https://login.example.org", "batchgate"), "https:// URL"),
        (DRMS + ISSUER + 'jwks_url = "http://127.0.0.1.example.org/keys"', "only on loopback"),
        (DRMS + ISSUER + 'algorithms = ["HS256"]', "algorithms"),
        (DRMS + ISSUER + "acounts = {}", "issuers.0.acounts: unknown key"),
        (DRMS + ISSUER + 'rules = [{scopes = ["admin"]}]', "must name a subject"),
        (DRMS + ISSUER.replace('"a"', "[]"), "audience"),
    ],
)
def test_unsafe_settings_are_refused(tmp_path, text, why):
    (tmp_path / "batchgate.toml").write_text(text)
    with pytest.raises(SetupError, match=why):
        load_settings(tmp_path)
