"""Tickets and sign-in links."""

import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from app.auth.local import issue_sign_in_code, signing_key
from tests.support.admin import ask, command
from tests.support.client import body, path_of, problem
from tests.support.gateway import Gateway, running_gateway
from tests.support.labs import open_folder


@pytest.fixture
def browser(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as opened:
        yield opened


def ticket_for(client, path):
    return body(client.post("/v1/tickets", json={"path": path}), 201)["url"]


def test_a_ticket_opens_one_file_for_reading_and_nothing_else(client, browser):
    path, other = f"{client.session}/files/in%2F%C3%A4%20%3F%25.txt", f"{client.session}/files/other"
    for name in (path, other):
        client.put(name, content=b"content").raise_for_status()
    url = ticket_for(client, path)
    assert browser.get(url).content == b"content"
    assert browser.get(url, headers={"Range": "bytes=3-"}).content == b"tent"
    query = url.partition("?")[2]
    for response in (
        browser.get(f"{other}?{query}"),
        browser.get(f"{url}&archive=zip"),
        browser.get(f"{client.session}?{query}"),
        browser.put(url, content=b"changed"),
        browser.delete(url),
        browser.post(f"/v1/tickets?{query}", json={"path": other}),
        ask(browser, query.removeprefix("ticket=")),
    ):
        problem(response, 401)


def test_a_ticket_opens_a_stream_with_its_filter_and_a_log(site, issuer, browser):
    outsider = site.client(token=issuer.token("x", groups=["/cms/production"]))
    job = outsider.run("echo hello")
    url = ticket_for(outsider, f"/v1/events?jobId={job['jobId']}")
    with browser.stream("GET", url, headers={"Last-Event-ID": "0"}) as events:
        assert any('"DONE"' in line for line in events.iter_lines())
    problem(browser.get("/v1/events?" + url.partition("&")[2]), 401)
    assert browser.get(ticket_for(outsider, f"{path_of(job)}/stdout?follow=true")).text == "hello\n"


def test_a_ticket_gives_no_more_than_its_maker_has(site, client, browser):
    job = client.run("echo hello")
    problem(browser.get(ticket_for(site.client(user="bob"), f"{path_of(job)}/stdout")), 404)


@pytest.mark.parametrize("path", ["/v1/drms", "/v1/me", "/metrics", "//example.org/v1/events", "", "/v1/events\n"])
def test_only_streams_and_files_have_tickets(client, path):
    problem(client.post("/v1/tickets", json={"path": path}), 422)


def test_a_ticket_lapses():
    with running_gateway(limits={"ticket_seconds": 0.2}) as gateway:
        url = ticket_for(gateway.client(), "/v1/events")
        time.sleep(0.3)
        assert "lapsed" in problem(httpx.get(gateway.url + url, trust_env=False), 401)


def test_a_ticket_holds_on_a_replica_with_a_state_folder_of_its_own():
    with running_gateway(database="postgresql") as first, open_folder() as folder:
        client, second = first.client(), Gateway(folder, first.settings)
        client.put(f"{client.session}/files/a", content=b"content").raise_for_status()
        try:
            url = second.start().url + ticket_for(client, f"{client.session}/files/a")
            assert httpx.get(url, trust_env=False).content == b"content"
        finally:
            second.close()


def test_a_link_signs_in_exactly_once(site, browser):
    link = command(site.env, "token", "alice", "--link", "--scope", "compute.read", "--ttl", 5000).stdout
    start, _, code = link.strip().partition("#signin=")
    assert start == f"{site.url}/"
    problem(ask(browser, code), 401)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: browser.post("/v1/sign-in", json={"code": code}), range(8)))
    assert sorted(answer.status_code for answer in answers) == [200] + [401] * 7
    token = next(answer.json()["token"] for answer in answers if answer.is_success)
    me = body(ask(browser, token))
    assert (me["user"], me["scopes"]) == ("alice", ["compute.read"])
    problem(browser.post("/v1/sign-in", json={"code": token}), 401)


def test_a_code_lapses(site, browser):
    code = issue_sign_in_code(signing_key(site.home), "alice", ["compute.read"], ttl=-2)
    assert "expired" in problem(browser.post("/v1/sign-in", json={"code": code}), 401)
