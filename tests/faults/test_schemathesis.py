"""Generated requests for every operation of the served contract: no 5xx, and no answer that differs from it.

No generated command runs, since the DRMS's prologue exits, and URLs and paths are confined before they are sent.
"""

import os
import re
import zlib

import hypothesis
import pytest
import requests
import schemathesis
from hypothesis import strategies
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from schemas.identity import Scope
from tests.support.client import body
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import need_lab_users
from tests.support.servers import receiver

EXAMPLES = int(os.environ.get("CONTRACT_EXAMPLES", "8"))
PARTS = 4
SESSION_WAIT = "POST /v1/drms/{drms}/sessions/{sessionName}/wait"
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


def confined(value, url):
    """Every URL becomes that of our own receiver, and every path stays below where it starts."""
    if isinstance(value, dict):
        return {confined(key, url): confined(item, url) for key, item in value.items()}
    if isinstance(value, list):
        return [confined(item, url) for item in value]
    if isinstance(value, bytes):
        return confined(value.decode("latin-1"), url).encode("latin-1")
    if not isinstance(value, str):
        return value
    if re.search(r"(?i)http|:/", value):
        return url
    return re.sub(r"(?i)^\s*(/|~|%2f)|(\.|%2e){2}|home", "_", value)


def test_urls_and_paths_are_confined():
    request = {"staging": [{"source": "HTTPS://example.org", "fileName": "/a/../b"}], "stageInFiles": {"file:/x": 1}}
    assert confined(request, "U") == {"staging": [{"source": "U", "fileName": "_a/_/b"}], "stageInFiles": {"U": 1}}


@pytest.fixture(scope="module")
def gateway():
    need_lab_users()
    settings = {"limits": {"array_size": 20}, "outbound": {"allow": ["127.0.0.1/32"]}}
    with running_gateway({"local": drms_table("local", prologue="exit 1")}, **settings) as running:
        yield running


def real_names(api, operation, url):
    """Without these, nearly every answer would be a 404."""
    makers = {
        "drms": lambda: api.drms_name,
        "sessionName": lambda: api.session.rpartition("/")[2],
        "jobId": lambda: settled(api.submit("true", submitAsHold=held))["jobId"],
        "jobArrayId": lambda: settled(api.submit_array(jobTemplates=[{"script": "true", "submitAsHold": held}]))[
            "jobArrayId"
        ],
        "leaseId": lambda: body(api.post(f"{api.session}/leases", json={}), 201)["leaseId"],
        "webhookId": lambda: body(api.post(f"{api.session}/webhooks", json={"url": url}), 201)["webhookId"],
    }
    held = operation.path.endswith(("/release", "/terminate"))

    def settled(resource):
        return resource if held else api.wait(resource)

    return {name: make() for name, make in makers.items() if f"{{{name}}}" in operation.path}


def with_short_wait(request):
    """Jobs and arrays have ended before they are waited for, but an empty session would keep us waiting."""
    timeout = request.get("timeout")
    return (
        request | {"timeout": 0} if timeout is None or (type(timeout) in (int, float) and timeout <= 300) else request
    )


def try_out(gateway, operation, url, session):
    api = gateway.client(scopes=list(Scope))
    names = real_names(api, operation, url)
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @hypothesis.settings(
        max_examples=EXAMPLES, phases=[hypothesis.Phase.generate], suppress_health_check=list(hypothesis.HealthCheck)
    )
    @hypothesis.given(strategies.one_of(*modes, *operation.get_strategies_from_examples()))
    def send(case):
        case.body, case.query = confined(case.body, url), confined(case.query, url)
        case.path_parameters = confined(case.path_parameters, url)
        if names and zlib.crc32(ascii((case.path_parameters, case.query)).encode()) % 5:
            case.path_parameters |= names
        if operation.label == SESSION_WAIT:
            case.body = with_short_wait(case.body if isinstance(case.body, dict) else {})
            case.media_type = "application/json"
        # A stream of events ends only with its token.
        token = gateway.token(ttl=2) if operation.path == "/v1/events" else api.token
        headers = {"Authorization": f"Bearer {token}"}
        case.call_and_validate(gateway.url, session, headers, checks=CHECKS, timeout=60, allow_redirects=False)

    try:
        send()
    finally:
        body(api.put(f"{api.drms}/bes/accepting", json={"accepting": True}))
        for reservation in api.everything(f"{api.drms}/reservations"):  # They would keep later jobs from starting.
            api.delete(f"/v1/reservations/{reservation['reservationId']}")


@pytest.mark.parametrize("part", range(PARTS))
def test_answers_keep_to_the_contract(gateway, part):
    schema = schemathesis.openapi.from_dict(body(gateway.client().get("/openapi.json")))
    operations = [found.ok() for found in schema.get_all_operations()][part::PARTS]
    assert operations
    failures = []
    with receiver() as server, requests.Session() as session:
        session.trust_env = False
        for operation in operations:
            try:
                try_out(gateway, operation, server.url, session)
            except (Exception, BaseExceptionGroup) as failure:
                failures.append(f"{operation.label}: {failure!r} {getattr(failure, '__notes__', '')}"[:3000])
    assert not failures, "\n\n".join(failures)
