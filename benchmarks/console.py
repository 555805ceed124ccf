"""How soon the console shows a session of 100,000 jobs, and how it answers while an array of 5,000 runs.

python -m benchmarks.console [JOBS [TASKS]]
"""

import sys
import time

from playwright.sync_api import Browser, Page

from benchmarks.report import ROUNDS, Report
from tests.console.browser import Console, chromium
from tests.support.client import Client
from tests.support.gateway import drms_table, running_gateway

figures = Report()
# The time, from the start of navigation, of the frame that follows the first row.
NOTE_FIRST_ROW = """window.firstRow = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (!document.querySelector("tbody .row-link")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, {childList: true, subtree: true}))"""
NOTE_FRAMES = """() => {
    window.gaps = [];
    let last = performance.now();
    const frame = () => {
        gaps.push(performance.now() - last);
        last = performance.now();
        requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
}"""
NEXT_PAINT = "() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))"


def report(name: str, milliseconds: list[float]) -> None:
    for value in milliseconds:
        figures.add(name, "ms", "batchgate", value)


def first_view(browser: Browser, api: Client, place: str) -> float:
    """In a new profile, so that nothing is cached."""
    with browser.new_context() as context:
        context.add_init_script(f"sessionStorage['batchgate-token'] = '{api.token}'; {NOTE_FIRST_ROW}")
        page = context.new_page()
        page.goto(f"{api.base_url}/{place}", wait_until="commit")
        return float(page.evaluate("firstRow"))


def key_to_paint(page: Page, key: str) -> float:
    began = time.perf_counter()
    page.keyboard.press(key)
    page.evaluate(NEXT_PAINT)
    return (time.perf_counter() - began) * 1000


def watch_array(browser: Browser, api: Client, tasks: int) -> None:
    with browser.new_context() as context:
        page = context.new_page()
        console = Console(page, api)
        array = api.submit_array(jobTemplate={"remoteCommand": "true"}, beginIndex=1, endIndex=tasks)
        began = time.perf_counter()
        console.show(array)
        page.locator(".task-grid a").first.focus()
        report(f"Grid of {tasks:,} running tasks shown", [(time.perf_counter() - began) * 1000])
        page.evaluate(NOTE_FRAMES)
        keys = []
        while api.read(array)["counts"].keys() & {"QUEUED", "RUNNING"}:
            keys.append(key_to_paint(page, "ArrowRight"))
            time.sleep(0.25)
        ended = time.perf_counter()
        gaps = page.evaluate("gaps")
        page.locator(".task-grid a:not([data-tone=good])").first.wait_for(state="detached")
        report("From its end to a grid that is all done", [(time.perf_counter() - ended) * 1000])
        report("From a key to the next paint", keys)
        report("Between frames", gaps)


def main(jobs: int = 100_000, tasks: int = 5000) -> None:
    with running_gateway({"local": drms_table("local", slots=2)}) as gateway, chromium() as browser:
        api = gateway.client()
        held = api.submit_array(
            jobTemplate={"remoteCommand": "true", "submitAsHold": True}, beginIndex=1, endIndex=jobs
        )
        api.act(held, "terminate")
        while api.read(held)["counts"] != {"FAILED": jobs}:
            time.sleep(1)
        for name, place in {"all sessions": "", "the session": f"#/local/jobs?session={api.session_name}"}.items():
            report(f"First view of {name}, {jobs:,} jobs", [first_view(browser, api, place) for _ in range(ROUNDS)])
        watch_array(browser, api, tasks)
    figures.print()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
