import io
import re
import zipfile

from playwright.sync_api import expect

from tests.console.browser import Console
from tests.support.client import body, path_of
from tests.support.gateway import running_gateway

MARKUP = "<img src=x onerror=alert(1)>"


def until_exists(path):
    return f"until [ -e {path} ]; do sleep 0.05; done"


def test_a_job_from_the_form_to_its_end_with_no_reload(console, scratch):
    page = console.page
    console.open_in_session("submit")
    page.evaluate("window.sameDocument = true")
    page.get_by_label("Name", exact=True).fill("wing")
    page.get_by_label("Script").fill(
        f"echo 42 > lift.txt\necho one\n{until_exists(scratch / 'go')}\necho two\nsleep 600"
    )
    page.get_by_label("Time limit").fill("1:30:00")
    expect(page.get_by_text("Ready: 1 job")).to_be_visible()
    console.button("Submit").click()

    console.expect_state("Running")
    expect(page.get_by_role("log")).to_have_text("one")
    (scratch / "go").touch()
    expect(page.get_by_role("log")).to_have_text("one two")

    console.button("Terminate").click()
    console.confirm("Terminate")
    console.expect_state("Failed")
    expect(page.locator(".timeline strong").last).to_have_text("Failed")
    saved = console.download("Download lift.txt")
    assert (saved.suggested_filename, saved.path().read_text()) == ("lift.txt", "42\n")
    assert page.evaluate("window.sameDocument")
    [job] = console.api.jobs()
    assert (job["jobName"], job["jobSubState"]) == ("wing", "terminated")
    assert body(console.api.get(f"{path_of(job)}/template"))["resourceLimits"] == {"WALLCLOCK_TIME": 5400}


def test_the_list_is_live_and_keeps_the_focus(console):
    page, api = console.page, console.api
    console.open_in_session("jobs")
    expect(page.get_by_text("No jobs yet")).to_be_visible()
    held = api.submit("true", jobName="first", submitAsHold=True)
    page.get_by_role("link", name="first", exact=True).focus()
    api.submit("exit 3", jobName="second", labels={"case": "b"})
    api.act(held, "release")
    expect(page.locator("tbody tr")).to_have_text(
        [re.compile("second.*Failed.*Exit status 3"), re.compile("first.*Done")]
    )
    expect(page.get_by_role("link", name="first", exact=True)).to_be_focused()

    console.choose("Done")
    expect(page.locator(".row-link")).to_have_text(["first"])
    page.reload()
    expect(page.get_by_role("radio", name="Done")).to_be_checked()
    page.get_by_label("Label").fill("case=b")
    expect(page.get_by_text("No job matches")).to_be_visible()
    console.choose("All")
    expect(page.locator(".row-link")).to_have_text(["second"])
    console.open("jobs?state=FAILED")
    expect(page.get_by_role("radio", name="Failed")).to_be_checked()
    page.get_by_role("combobox", name="Session").select_option(api.session_name)
    page.get_by_role("link", name="New job").click()
    expect(page).to_have_url(re.compile(rf"submit\?session={api.session_name}$"))


def test_a_long_list_comes_in_pages(console):
    unreadable = {"script": "true", "submitAsHold": True, "jobName": " \u202e "}
    console.api.submit_array(jobTemplate=unreadable, beginIndex=1, endIndex=52)
    console.open_in_session("jobs")
    expect(console.page.locator(".row-link")).to_have_count(50)
    console.button("Older").click()
    expect(console.page.locator(".row-link")).to_have_text(["Task 2", "Task 1"])


def test_a_job_says_why_it_waits_or_failed_and_can_be_retried(console):
    page = console.page
    job = console.api.submit("echo out; echo broken >&2; exit 3", submitAsHold=True)
    console.show(job)
    expect(page.locator("main .notice")).to_contain_text("Held by you")
    console.button("Release").click()
    expect(page.get_by_role("alert")).to_contain_text("The program exited with status 3.")
    expect(page.get_by_role("log")).to_have_text("out")
    page.reload()
    expect(page.get_by_role("log")).to_have_text("broken")
    page.get_by_role("link", name="Edit as a new job").click()
    expect(page.get_by_label("Job document")).to_have_value(re.compile("echo broken"))
    expect(page.get_by_role("combobox", name="Session")).to_have_value(console.api.session_name)
    page.go_back()
    console.button("Retry").click()
    expect(page.locator(".facts")).to_contain_text(f"Retry of{job['jobId']}")
    console.expect_state("Failed")
    console.button("Delete").click()
    console.confirm("Delete")
    expect(page.get_by_role("heading", name="Jobs", exact=True)).to_be_visible()
    assert [left["jobId"] for left in console.api.jobs()] == [job["jobId"]]


def test_markup_stays_text(console):
    page = console.page
    script = f"echo '{MARKUP}' | tee '{MARKUP}'; printf '10%%\\r\\033[31m100%%\\033[0m\\r\\n'"
    console.api.run(script, jobName=MARKUP, labels={"note": MARKUP})
    console.open_in_session("jobs")
    page.get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator(".chip")).to_have_text(f"note={MARKUP}")
    expect(page.get_by_role("log")).to_have_text(f"{MARKUP} 100%")
    assert console.download(f"Download {MARKUP}").path().read_text() == f"{MARKUP}\n"
    assert page.locator("main img").count() == 0


def test_only_the_end_of_a_long_log_is_held(console, scratch):
    log = console.page.get_by_role("log")
    console.show(console.api.submit(f"echo start; {until_exists(scratch / 'go')}; seq 1000000"))
    expect(log).to_have_text("start")
    (scratch / "go").touch()
    expect(log).to_contain_text("999999 1000000")
    expect(console.page.get_by_text("the end of a longer log")).to_be_visible()
    assert len(log.text_content()) < 500_000
    assert console.download("Download the log").path().read_text().count("\n") == 1_000_001


def test_files_go_up_and_come_down(console, tmp_path):
    page, api, name = console.page, console.api, "maß #1 50%?.csv"
    body(api.put(f"{api.session}/files/in/old.txt", content=b"old"), 201)
    console.open(f"sessions/{api.session_name}")
    console.button("in").click()
    console.pick_file("Upload", name, b"\xff\x00")
    assert console.download(f"Download {name}").path().read_bytes() == b"\xff\x00"
    console.pick_file("Upload", name, b"newer")
    console.confirm("Replace")
    expect(page.locator("tbody tr").first).to_contain_text("5 B")
    console.button("Delete old.txt").click()
    console.confirm("Delete")
    expect(page.locator(".row-link")).to_have_text([name])
    archive = zipfile.ZipFile(io.BytesIO(console.download("Zip").path().read_bytes()))
    assert [archive.read(entry) for entry in archive.namelist() if entry.endswith(name)] == [b"newer"]
    console.drop(".files", tmp_path)
    expect(page.locator("#toasts")).to_contain_text(f"{tmp_path.name} is a folder")


def test_an_array_fills_its_grid(console, scratch):
    page = console.page
    template = {"script": f"[ $BATCHGATE_INDEX != 4 ] || [ -e {scratch}/mended ]", "submitAsHold": True}
    console.api.submit_array(jobTemplate=template, beginIndex=2, endIndex=12, step=2)
    console.open_in_session("arrays")
    expect(page.get_by_role("link", name="New array")).to_have_attribute("href", re.compile(console.api.session_name))
    page.get_by_role("link", name="Array of 6 tasks").click()
    expect(page.locator(".task-grid [data-tone=paused]")).to_have_count(6)
    console.button("Release").click()
    expect(page.locator(".task-grid [data-tone=good]")).to_have_count(5)
    console.expect_state("1 failed")

    page.locator(".task-grid a").first.focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".grid-caption")).to_contain_text("Task 4 · Failed")
    (scratch / "mended").touch()
    console.button("Retry failed").click()
    expect(page.locator(".task-grid [data-tone=good]")).to_have_count(6)
    page.locator(".task-grid a").nth(1).press("Enter")
    expect(page.locator(".facts")).to_contain_text("Retry of")


def test_the_page_catches_up_after_a_restart(page, scratch):
    with running_gateway() as gateway:
        console = Console(page, gateway.client())
        console.show(console.api.submit(f"echo before; {until_exists(scratch / 'go')}; echo after"))
        expect(page.get_by_role("log")).to_have_text("before")
        console.expect_state("Running")
        gateway.stop()
        expect(page.locator(".connection")).to_have_text("Reconnecting")
        expect(page.get_by_text("This may be out of date").first).to_be_visible()
        console.expect_state("Running")
        (scratch / "go").touch()
        gateway.start()
        console.expect_state("Done")
        expect(page.get_by_role("log")).to_have_text("before after")
