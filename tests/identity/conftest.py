from contextlib import closing

import pytest

from tests.support.gateway import running_gateway
from tests.support.issuer import SigningKey, running_issuer
from tests.support.labs import need_lab_users


@pytest.fixture(scope="session")
def issuer():
    with running_issuer() as running:
        running.elliptic, running.weak, running.encrypting = SigningKey("ES256"), SigningKey(bits=1024), SigningKey()
        running.published += [
            running.elliptic.public,
            running.weak.public,
            running.encrypting.public | {"use": "enc"},
            {"kty": "RSA", "kid": "broken", "n": "!" * 400},
            {"kty": "OKP", "kid": "edwards"},
        ]
        yield running


@pytest.fixture(scope="session")
def site(issuer):
    """A gateway that trusts the issuer."""
    need_lab_users()
    accounts = {"ann": "alice", "ben": "bob", "bea": "bob", "boss": "root", "printer": "daemon", "ghost": "no-such"}
    rules = [
        {"group": "/cms/production", "account": "bob", "scopes": ["compute.read", "compute.create", "reserve"]},
        {"claims": {"realm_access.roles": "operator"}, "scopes": ["admin"]},
    ]
    table = issuer.table(accounts=accounts, rules=rules, account_claim="preferred_username")
    with running_gateway(issuers=[table]) as gateway:
        yield gateway


@pytest.fixture
def client(site):
    with closing(site.client()) as opened:
        yield opened
