"""Walks the routes that the gateway says it has, so that a new one is covered from its first day."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from schemas.identity import Scope
from tests.support.client import body, problem
from tests.support.gateway import running_gateway
from tests.support.labs import need_lab_users

PUBLIC = {("GET", "/healthz"), ("GET", "/readyz"), ("POST", "/v1/sign-in")}
FOR_ANY_TOKEN = {("GET", "/v1/me")}
OWNED = ("{sessionName}", "{jobId}", "{jobArrayId}", "{reservationId}")
BODIES = {
    "/sessions/{sessionName}/jobs": {"script": "true"},
    "/arrays": {"jobTemplates": [{"script": "true"}]},
    "/webhooks": {"url": "http://127.0.0.1:9/hook"},
    "/reservations": {
        "duration": 120,
        "minSlots": 1,
        "startTime": (datetime.now(UTC) + timedelta(days=30)).isoformat(),
    },
}


@pytest.fixture(scope="module")
def walked():
    need_lab_users()
    with running_gateway(outbound={"allow": ["127.0.0.1/32"]}) as gateway:
        yield gateway


@pytest.fixture(scope="module")
def operations(walked):
    paths = body(walked.client().get("/openapi.json"))["paths"]
    return {(method.upper(), path): found for path, methods in paths.items() for method, found in methods.items()}


@pytest.fixture(scope="module")
def owner(walked):
    return walked.client(user="alice", scopes=list(Scope))


@pytest.fixture(scope="module")
def values(owner, operations):
    """One of each thing that a user can own, by the name that paths have for it."""
    held = {"script": "true", "submitAsHold": True}
    values = {
        "drms": "local",
        "sessionName": owner.session_name,
        "jobId": owner.submit(**held)["jobId"],
        "jobArrayId": owner.submit_array(jobTemplates=[held])["jobArrayId"],
        "path": "secret.txt",
    }
    owner.put(f"{owner.session}/files/secret.txt", content=b"secret").raise_for_status()
    for kind in ("lease", "webhook", "reservation"):
        if any(f"{{{kind}Id}}" in path for _, path in operations):
            created = owner.post(f"{owner.session}/{kind}s", json=BODIES.get(f"/{kind}s", {}))
            values[f"{kind}Id"] = body(created, 201)[f"{kind}Id"]
    return values


def call(client, method, path, values, **options):
    url = re.sub(r"\{(\w+)\}", lambda name: values[name[1]], path)
    document = next((document for end, document in BODIES.items() if path.endswith(end)), {})
    return client.request(method, url, json=document if method in ("POST", "PUT") else None, **options)


def scopes_of(operation):
    return {scope for way in operation["security"] for scope in way.get("bearer", ())}


def test_only_the_listed_routes_are_public_or_need_no_scope(operations):
    assert len(operations) > 50
    assert {route for route, operation in operations.items() if not operation["security"]} == PUBLIC
    assert {route for route, operation in operations.items() if not scopes_of(operation)} == PUBLIC | FOR_ANY_TOKEN


def test_every_route_wants_a_token(walked, operations, values):
    nobody = walked.client()
    del nobody.headers["Authorization"]
    for method, path in operations.keys() - PUBLIC:
        for options in ({}, {"headers": {"Authorization": "Bearer x"}}, {"params": {"ticket": "x"}}):
            assert call(nobody, method, path, values, **options).status_code == 401, (method, path)


def test_every_route_wants_its_scope(walked, operations, values):
    client = walked.client()
    for (method, path), operation in operations.items():
        if needed := scopes_of(operation):
            header = {"Authorization": f"Bearer {walked.token('alice', set(Scope) - needed)}"}
            assert "lacks the scope" in problem(call(client, method, path, values, headers=header), 403), (method, path)


def test_a_token_that_only_reads_changes_nothing(operations):
    changing = {route: scopes_of(operation) for route, operation in operations.items() if route[0] != "GET"}
    by_reader = {path.rpartition("/")[2] for (_, path), scopes in changing.items() if Scope.READ in scopes}
    assert by_reader == {"wait", "translate", "statuses", "documents", "tickets"}


def test_no_route_reaches_another_users_things(walked, operations, owner, values):
    stranger = walked.client(user="bob", scopes=set(Scope) - {Scope.ADMIN})
    owned = [(method, path) for method, path in operations if any(name in path for name in OWNED)]
    assert len(owned) > 30
    for method, path in owned:
        assert call(stranger, method, path, values).status_code == 404, (method, path)
    assert [job["jobState"] for job in owner.jobs()] == ["QUEUED_HELD"] * 2
    assert owner.get(f"{owner.session}/files/secret.txt").content == b"secret"

    # The same calls do find them for their owner, so it was the user that made the difference.
    for method, path in owned:
        if method == "GET" and "/files/" not in path and not path.endswith("/wait"):
            assert call(owner, method, path, values).status_code == 200, path


def test_no_list_shows_another_users_things(walked, operations, values):
    stranger = walked.client(user="bob")
    secrets = [value for name, value in values.items() if f"{{{name}}}" in OWNED]
    for method, path in operations:
        if method == "GET" and not any(name in path for name in OWNED) and path != "/v1/events":
            text = call(stranger, method, path, values).text
            assert not [secret for secret in secrets if secret in text], path
    for action in ("statuses", "documents", "terminate"):
        request = {"activityIdentifiers": [values["jobId"]]}
        assert (
            "UnknownActivityIdentifier" in stranger.post(f"/v1/drms/local/bes/activities/{action}", json=request).text
        )


def test_an_administrator_reaches_only_what_the_contract_says(walked, operations, owner, values):
    admin = walked.client(user="bob", scopes=list(Scope))
    for (method, path), operation in operations.items():
        if any(name in path for name in OWNED) and Scope.ADMIN not in scopes_of(operation):
            assert call(admin, method, path, values).status_code == 404, (method, path)
