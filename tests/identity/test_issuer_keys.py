"""An issuer's keys change, and the issuer goes away."""

import asyncio
import json
import time

import pytest

from app.auth.issuer_keys import KEEP_FOR, REFRESH_AFTER, IssuerKeys, fetch_keys
from app.config.identity import Issuer
from schemas.errors import TryLater
from tests.support.admin import ask
from tests.support.client import body, eventually, problem
from tests.support.gateway import running_gateway
from tests.support.issuer import SigningKey, running_issuer


@pytest.fixture
def issuer():
    with running_issuer() as running:
        yield running


def test_keys_are_cached_renewed_at_a_bounded_rate_and_kept_through_outage_and_restart(issuer):
    with running_gateway(issuers=[issuer.table()]) as gateway:
        client, began = gateway.client(), time.monotonic()
        for subject in "abcde":
            body(ask(client, issuer.token(subject)))
        assert issuer.fetches == 1

        old, issuer.key = issuer.key, SigningKey("ES256")
        issuer.published = [issuer.key.public]
        body(ask(client, issuer.token("a")))
        problem(ask(client, issuer.token("a", old)), 401)

        for number in range(100):
            problem(ask(client, issuer.token("a", header={"kid": f"unknown-{number}"})), 401)
        assert issuer.fetches <= 3 + (time.monotonic() - began) / 10

        issuer.is_up = False
        gateway.stop()
        gateway.start()
        problem(ask(client, issuer.token("a", header={"kid": "unknown"})), 401)
        body(ask(client, issuer.token("b")))


def test_an_issuer_that_was_never_reached_gives_503_and_stops_nobody_else(issuer):
    issuer.is_up = False
    with running_gateway(issuers=[issuer.table()]) as gateway:
        client = gateway.client()
        assert issuer.url in problem(ask(client, issuer.token("a")), 503)
        body(client.get("/v1/drms"))
        issuer.is_up = True
        eventually(lambda: ask(client, issuer.token("a")).is_success)


def keys_of_age(home, issuer, age):
    settings = Issuer(**issuer.table())
    asyncio.run(IssuerKeys(home, settings).named(None))
    (file,) = home.glob("issuer-*.json")
    file.write_text(json.dumps([time.time() - age, issuer.published]))
    return IssuerKeys(home, settings)


def test_a_withdrawn_key_goes_with_the_next_refresh(tmp_path, issuer):
    keys = keys_of_age(tmp_path, issuer, REFRESH_AFTER + 1)
    issuer.published = [SigningKey("ES256").public]

    async def until_gone():
        assert await keys.named(issuer.key.kid)
        while await keys.named(issuer.key.kid):
            await asyncio.sleep(0.02)

    asyncio.run(asyncio.wait_for(until_gone(), 60))


def test_keys_are_not_kept_for_ever(tmp_path, issuer):
    keys = keys_of_age(tmp_path, issuer, KEEP_FOR + 1)
    issuer.is_up = False
    with pytest.raises(TryLater):
        asyncio.run(keys.named(issuer.key.kid))


@pytest.mark.parametrize(
    ("change", "why"),
    [({"issuer": "https://other.example.org"}, "spelt otherwise"), ({"jwks_uri": "file:///keys"}, "https:// URL")],
)
def test_discovery_is_checked(tmp_path, issuer, change, why):
    issuer.discovery |= change
    with pytest.raises(ValueError, match=why):
        fetch_keys(tmp_path, Issuer(**issuer.table()))
