"""Access ends, without a restart, and takes open streams with it."""

import time
from concurrent.futures import ThreadPoolExecutor
from signal import SIGHUP

import httpx
import pytest

from tests.support.admin import ask, command, reconfigure
from tests.support.client import body, eventually, path_of, problem
from tests.support.gateway import running_gateway
from tests.support.labs import need_lab_users


@pytest.fixture
def own_site(issuer):
    need_lab_users()
    with running_gateway(issuers=[issuer.table(accounts={"ann": "alice", "ben": "bob"})]) as gateway:
        yield gateway


def becomes(client, status):
    return eventually(lambda: (response := client.get("/v1/drms")).status_code == status and response)


def test_rules_and_deny_lists_reload(own_site, issuer):
    ann, ben, new = (own_site.client(token=issuer.token(subject)) for subject in ("ann", "ben", "new"))
    local = own_site.client(user="alice")
    assert [client.get("/v1/drms").status_code for client in (ann, ben, new, local)] == [200, 200, 403, 200]

    with ann.stream("GET", "/v1/events") as events:
        assert events.status_code == 200
        reconfigure(
            own_site,
            issuers=[issuer.table(accounts={"ann": "alice", "ben": "bob", "new": "alice"})],
            access={"deny_users": [f"{issuer.url}#ann"], "deny_accounts": ["bob"], "local_tokens": False},
            limits={"live_jobs": 9},
        )
        own_site.process.send_signal(SIGHUP)
        events.read()
    assert "barred the user" in problem(becomes(ann, 403), 403)
    assert "barred the account" in problem(becomes(ben, 403), 403)
    assert "batchgate token" not in problem(becomes(local, 401), 401)
    becomes(new, 200)
    assert "These take a restart: limits." in own_site.log.read_text()

    (own_site.home / "batchgate.toml").write_text("[access\n")
    eventually(lambda: "The rules stay as they were" in own_site.log.read_text())
    problem(ann.get("/v1/drms"), 403)
    problem(local.get("/v1/drms"), 401)


def test_a_new_key_voids_old_tokens_at_once_or_after_a_grace():
    with running_gateway() as gateway:
        first = gateway.client()
        assert command(gateway.env, "rotate-key", "--grace", 3000).returncode == 0
        second = gateway.client()
        assert second.token != first.token
        body(second.get("/v1/drms"))
        body(first.get("/v1/drms"))
        ticket = body(first.post("/v1/tickets", json={"path": "/v1/events"}), 201)

        with second.stream("GET", "/v1/events") as events:
            assert command(gateway.env, "rotate-key").returncode == 0
            events.read()
        assert "retired" in problem(becomes(first, 401), 401)
        problem(second.get("/v1/drms"), 401)
        problem(httpx.get(gateway.url + ticket["url"], trust_env=False), 401)
        body(ask(first, command(gateway.env, "token", first.user).stdout.strip(), "/v1/drms"))


def test_streams_end_when_their_token_does(site, client):
    held = client.submit("true", submitAsHold=True)
    body(client.put(f"{client.session}/files/large", content=bytes(64 * 2**20)), 200, 201, 204)

    def attempt(ttl):
        """False if the machine was too slow to open them all in time."""
        brief = site.client(token=site.token(ttl=ttl))
        with (
            ThreadPoolExecutor() as pool,
            brief.stream("GET", "/v1/events") as events,
            brief.stream("GET", f"{client.session}/files/large") as download,
        ):
            wait = pool.submit(brief.get, f"{path_of(held)}/wait?timeout=300")
            if (events.status_code, download.status_code) != (200, 200):
                return False
            events.read()
            assert "expired" in problem(wait.result(), 401)
            time.sleep(0.2)
            with pytest.raises(httpx.TransportError):  # A part must not pass for the whole.
                download.read()
        return True

    assert any(map(attempt, (2, 10, 40)))
