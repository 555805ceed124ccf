import pytest

from tests.console.browser import Console, chromium
from tests.support.client import PATIENCE


# No wider: while Playwright runs, it holds the thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """A test fails if its page throws, breaks the content security policy or calls on another host."""
    faults = []

    def on_message(message):
        if message.type == "warning" or "Content Security Policy" in message.text or "Trusted" in message.text:
            faults.append(message.text)

    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", on_message)
        context.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
        yield context.new_page()
    assert not faults


@pytest.fixture
def console(page, local):
    return Console(page, local)
