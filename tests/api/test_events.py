"""The event stream and webhooks."""

import signal

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.client import body, eventually, problem
from tests.support.gateway import running_gateway
from tests.support.servers import listening, receiver, until

LOOPBACK = {"allow": ["127.0.0.1"]}


def is_done(message):
    return message.get("jobState") == "DONE"


def new_states(messages):
    return [message["jobState"] for message in messages if message["event"] == "NEW_STATE"]


def test_the_stream_tells_each_state_and_resumes_with_no_gap_or_repeat(local):
    local.run("true")
    with listening(local, sessionName=local.session_name) as messages:
        job = local.submit("true", submitAsHold=True)
        first = next(messages)
    assert (first["jobId"], first["jobState"], first["sessionName"]) == (
        job["jobId"],
        "QUEUED_HELD",
        local.session_name,
    )
    local.wait(local.act(job, "release"))
    with listening(local, after=first["id"], sessionName=local.session_name) as messages:
        rest = until(messages, is_done)
    assert new_states(rest) == ["QUEUED", "RUNNING", "DONE"]
    with listening(local, after=0, jobId=job["jobId"]) as messages:
        assert until(messages, is_done) == [first, *rest]


def test_a_changed_reason_is_an_attribute_change(local):
    job = local.submit("true", startTime="2099-01-01T00:00:00Z")
    with listening(local, after=0, jobId=job["jobId"]) as messages:
        change = until(messages, lambda message: message["event"] == "ATTRIBUTE_CHANGE")[-1]
    assert (change["jobState"], change["jobSubState"]) == ("QUEUED", "start_time")


def test_nobody_hears_of_another_users_jobs(local, bob):
    with listening(bob) as messages:
        job, own = local.run("true"), bob.run("true")
        heard = until(messages, lambda message: is_done(message) and message["jobId"] == own["jobId"])
    assert job["jobId"] not in {message["jobId"] for message in heard}
    problem(bob.get("/v1/events", params={"jobId": job["jobId"]}), 404)


def test_coalesced_counts_stand_in_for_the_events_of_members(local):
    with listening(local, sessionName=local.session_name, coalesce=True) as messages:
        array = local.submit_array(jobTemplate={"remoteCommand": "true"}, beginIndex=1, endIndex=100)
        heard = until(messages, lambda message: message["counts"] == {"DONE": 100})
    assert {(message["event"], message["jobArrayId"], message["size"]) for message in heard} == {
        ("ARRAY_COUNTS", array["jobArrayId"], 100)
    }
    assert len(heard) < 150  # There are 300 changes of state.


def test_a_cursor_that_has_been_pruned_is_gone():
    with running_gateway(retention={"event_days": 2 / 86_400}) as gateway:
        api = gateway.client()
        with listening(api) as messages:
            api.run("true")
            first = next(messages)

        def status():
            with api.stream("GET", "/v1/events", headers={"Last-Event-ID": str(first["id"])}) as response:
                return response.status_code

        eventually(lambda: status() == 410)
        with listening(api, after=0) as messages:
            job = api.submit("true")
            assert until(messages, lambda message: message["jobId"] == job["jobId"])[-1]["id"] > first["id"]


def test_webhooks_are_signed_ordered_and_survive_failures_and_a_crash():
    healthy = []
    with running_gateway(outbound=LOOPBACK) as gateway, receiver(lambda _: (204 if healthy else 500, {})) as portal:
        api = gateway.client()
        response = api.post(f"{api.session}/webhooks", json={"url": f"{portal.url}/news?key=hidden"})
        secret, path = body(response, 201)["secret"], response.headers["location"]
        job = api.run("true")
        failing = eventually(lambda: (state := body(api.get(path)))["failedAttempts"] >= 2 and state)
        assert (failing["state"], failing["delivered"]) == ("retrying", 0)
        assert "500" in failing["lastError"]
        assert "secret" not in failing
        assert "hidden" not in failing["url"]

        gateway.stop(signal.SIGKILL)
        healthy.append(True)
        gateway.start()
        assert eventually(lambda: (state := body(api.get(path)))["delivered"] >= 3 and state)["state"] == "active"
        taken = [request for request in portal.requests if request.status == 204]
        news = [Webhook(secret).verify(request.body, dict(request.headers)) for request in taken]
        assert new_states(news) == ["QUEUED", "RUNNING", "DONE"]
        assert {message["jobId"] for message in news} == {job["jobId"]}
        assert portal.requests[0].headers["webhook-id"] == taken[0].headers["webhook-id"]
        with pytest.raises(WebhookVerificationError):
            Webhook(secret).verify(taken[1].body, dict(taken[0].headers))

        body(api.delete(path), 204)
        with receiver(lambda _: (410, {})) as retired:
            body(api.post(f"{api.session}/webhooks", json={"url": retired.url, "jobStates": ["FAILED"]}), 201)
            api.run("false")
            eventually(lambda: api.everything(f"{api.session}/webhooks")[0]["state"] == "disabled")
        assert [b"FAILED" in request.body for request in retired.requests] == [True]
        assert portal.requests[-1] is taken[-1]


def test_a_webhook_to_the_gateways_own_network_is_refused_by_default(local):
    with receiver() as inside:
        assert "outbound" in problem(local.post(f"{local.session}/webhooks", json={"url": inside.url}), 422)
    assert inside.requests == []
