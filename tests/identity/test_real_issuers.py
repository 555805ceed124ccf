"""Tokens that other people's software made run jobs on Slurm."""

from urllib.parse import parse_qs, urlsplit

import httpx
import oidc_provider_mock
import pytest
import scitokens

from tests.support.client import stdout_of
from tests.support.gateway import drms_table, running_gateway
from tests.support.issuer import AUDIENCE
from tests.support.labs import need_lab_users


@pytest.fixture(scope="module")
def provider():
    with pytest.MonkeyPatch.context() as patch, oidc_provider_mock.run_server_in_thread() as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        yield f"http://localhost:{server.server_port}"


@pytest.fixture(scope="module")
def cluster(provider, issuer):
    need_lab_users()
    granted = {"scopes": ["compute.read", "compute.create"]}
    issuers = [
        {"issuer": provider, "audience": "portal", "accounts": {"a1b2-c3": "alice"}, "rules": [granted]},
        issuer.table(accounts={"pilot": "bob"}),
    ]
    with running_gateway({"slurm": drms_table("slurm")}, issuers=issuers) as gateway:
        yield gateway


def log_in(provider, subject):
    """The authorization code flow."""
    callback = {"redirect_uri": "http://localhost/callback"}
    with httpx.Client(base_url=provider, trust_env=False) as browser:
        wish = {"client_id": "portal", "response_type": "code", "scope": "openid"}
        back = browser.post("/oauth2/authorize", params=wish | callback, data={"sub": subject})
        (code,) = parse_qs(urlsplit(back.headers["location"]).query)["code"]
        grant = {"grant_type": "authorization_code", "code": code}
        return browser.post("/oauth2/token", data=grant | callback, auth=("portal", "secret")).json()["id_token"]


def test_a_token_from_an_oidc_server_runs_a_job_as_its_account(cluster, provider):
    job = cluster.client(token=log_in(provider, "a1b2-c3")).run("id -un")
    assert (job["jobState"], stdout_of(job)) == ("DONE", "alice\n")


def test_a_scitoken_runs_a_job_as_its_account(cluster, issuer):
    token = scitokens.SciToken(key=issuer.elliptic.private, key_id=issuer.elliptic.kid)
    token.update_claims({"sub": "pilot", "aud": AUDIENCE, "ver": "scitoken:2.0", "scope": "condor:/READ condor:/WRITE"})
    job = cluster.client(token=token.serialize(issuer=issuer.url).decode()).run("id -un")
    assert (job["jobState"], stdout_of(job)) == ("DONE", "bob\n")
