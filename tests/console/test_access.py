import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from schemas.identity import Scope
from tests.console.browser import Console
from tests.support.gateway import BATCHGATE, main_user, running_gateway


def test_a_sign_in_link_works_once(page, gateway):
    command = [*BATCHGATE, "token", main_user(), "--link"]
    link = subprocess.run(command, env=gateway.env, capture_output=True, text=True, check=True).stdout.strip()
    page.goto(link)
    expect(page.locator(".who strong")).to_have_text(main_user())
    assert "signin" not in page.url
    page.get_by_role("button", name="Sign out").click()
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("link")
    expect(page.get_by_label("Access token")).to_be_visible()


def test_a_bad_token_is_explained_and_a_wrapped_one_works(page, gateway):
    page.goto(gateway.url)
    box, token = page.get_by_label("Access token"), gateway.token()
    box.fill("nonsense")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("token")
    box.fill(f"Bearer {token[:80]} {token[80:]} ")
    box.press("Enter")
    expect(page.locator(".connection")).to_have_text("Live")


def test_a_token_that_stops_working_leads_back_to_the_same_page(console):
    page = console.page
    page.evaluate("sessionStorage['batchgate-token'] += 'x'")
    console.open("machines")
    expect(page.get_by_role("alert")).to_contain_text("token")
    page.get_by_label("Access token").fill(console.api.token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Machines")


def test_tabs_share_the_token_and_sign_out_together(console, gateway):
    other = console.page.context.new_page()
    other.goto(gateway.url)
    other.get_by_role("button", name="Sign out").click()
    expect(console.page.get_by_label("Access token")).to_be_visible()
    assert console.api.token not in console.page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_a_reader_gets_no_buttons_that_would_fail(page, gateway, local):
    job = local.submit("true", submitAsHold=True)
    console = Console(page, gateway.client("local", scopes=[Scope.READ]))
    console.show(job)
    console.expect_state("Held")
    assert page.locator(".page-head button").count() == 0
    assert page.get_by_role("link", name="Submit").count() == 0


def test_the_policy_lets_no_string_become_markup(page, gateway):
    policy = page.goto(gateway.url).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    with page.context.browser.new_context() as unwatched:
        plain = unwatched.new_page()
        plain.goto(gateway.url)
        attempt = "() => { try { document.body.innerHTML = '<b>' } catch (error) { return error.name } }"
        assert plain.evaluate(attempt) == "TypeError"


def test_the_reference_needs_no_other_host(page, gateway):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{gateway.url}/docs")
    expect(page.locator(".opblock-summary-path[data-path='/v1/jobs/{jobId}']").first).to_be_visible()
    assert all(url.startswith(f"{gateway.url}/") for url in asked)
    assert page.locator("[data-path='/'], [data-path^='/console']").count() == 0


@contextmanager
def portal(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_only_listed_origins_can_call_the_api(page, tmp_path):
    submit = """([url, token]) => fetch(url, {
        method: "POST",
        headers: {Authorization: `Bearer ${token}`, "Content-Type": "application/json", "Idempotency-Key": origin},
        body: '{"script": "true"}',
    }).then((response) => response.headers.get("Location"), (error) => error.name)"""
    with portal(tmp_path) as listed, portal(tmp_path) as other, running_gateway(cors_origins=[listed]) as gateway:
        api = gateway.client()
        answers = {}
        for origin in (listed, other):
            page.goto(origin)
            answers[origin] = page.evaluate(submit, [f"{gateway.url}{api.session}/jobs", api.token])
        [job] = api.jobs()
        assert answers[listed].endswith(f"/v1/jobs/{job['jobId']}")
        assert answers[other] == "TypeError"


def test_an_administrator_sees_and_ends_a_job_but_not_its_output(page, gateway, bob):
    job = bob.submit("echo secret; sleep 600")
    console = Console(page, gateway.client("local", scopes=[Scope.READ, Scope.ADMIN]))
    console.open(f"jobs?name={job['jobId']}")
    expect(page.locator("tbody tr")).to_contain_text("bob")
    page.locator(".row-link").click()
    expect(page.get_by_text("A job of bob")).to_be_visible()
    console.button("Terminate").click()
    console.confirm("Terminate")
    assert bob.wait(job)["jobState"] == "FAILED"
    assert "secret" not in page.content()
