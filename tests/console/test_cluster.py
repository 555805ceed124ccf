from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from schemas.identity import DEFAULT_SCOPES, Scope
from tests.console.browser import Console
from tests.support.client import body
from tests.support.gateway import running_gateway
from tests.support.labs import need_lab


def test_machines_are_listed_and_filtered(page, slurm):
    Console(page, slurm).open("machines")
    names = page.locator(".machines tbody strong")
    expect(names).to_have_text(["n1", "n2", "n3"])
    expect(page.get_by_role("meter", name="Load")).to_have_count(3)
    page.get_by_label("Filter machines").fill("GPU")
    expect(names).to_have_text(["n3"])
    page.get_by_label("Cluster").select_option("local")
    expect(names).to_have_text([body(slurm.get("/v1/drms/local/machines"))["items"][0]["name"]])


def test_reservations_lie_on_the_timeline(page):
    with running_gateway() as gateway:
        console = Console(page, gateway.client(scopes=[*DEFAULT_SCOPES, Scope.RESERVE]))
        start = datetime.now(UTC) + timedelta(hours=6)
        later = {"reservationName": "later", "startTime": start.isoformat(), "duration": 7200}
        body(console.api.post(f"{console.api.session}/reservations", json=later), 201)
        console.open("reservations")
        console.button("New reservation").click()
        page.get_by_label("Name").fill("course")
        page.get_by_label("Length").fill("1h")
        console.confirm("Reserve")
        expect(page.locator(".lane > .line")).to_have_text(["course", "later"])
        first, second = (bar.bounding_box() for bar in page.locator(".bar").all())
        assert first["x"] + first["width"] < second["x"]
        assert round(second["width"] / first["width"]) == 2

        console.button("Terminate later").click()
        console.confirm("Terminate")
        expect(page.locator(".lane > .line")).to_have_text(["course"])
        page.get_by_role("link", name="Use").click()
        page.get_by_label("Script").fill("true")
        console.button("Submit").click()
        console.expect_state("Done")
        expect(page.locator(".code").last).to_contain_text("reservationId")


def test_sessions_are_made_and_destroyed(console):
    page, name = console.page, f"{console.api.session_name} é?#%"
    console.open("sessions")
    console.button("New session").click()
    page.get_by_label("Name").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    console.button("Destroy").click()
    console.confirm("Destroy")
    expect(page.get_by_role("heading", level=1)).to_have_text("Sessions")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Not found")
    for place, title in {"nowhere": "No such page", "jobs/j1": "Not found", "arrays/a1": "Not found"}.items():
        page.evaluate("document.title = ''")
        console.open(place)
        expect(page).to_have_title(f"{title} · batchgate")
        expect(page.get_by_role("heading", level=1)).to_have_text(title)


def test_every_page_fits_a_phone(console):
    page, api, name = console.page, console.api, "long" * 60
    page.set_viewport_size({"width": 360, "height": 700})
    job = api.run(f"echo {name} | tee {name}; exit 1", jobName=name, labels={"a": name})
    array = api.submit_array(jobTemplate={"script": "true", "jobName": name}, beginIndex=1, endIndex=3)
    places = [f"jobs/{job['jobId']}", f"arrays/{array['jobArrayId']}", f"submit?from={job['jobId']}"]
    for place in [*places, "jobs", "arrays", "sessions", "submit", "machines", "reservations"]:
        page.evaluate("document.querySelector('main').replaceChildren()")
        console.open(place)
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        expect(page.locator(".loading")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, place
        cut_off = "(cards) => cards.filter((card) => card.scrollWidth > card.clientWidth).length"
        assert page.locator(".card").evaluate_all(cut_off) == 0, place


def test_the_theme_follows_the_system_until_it_is_chosen(console):
    def is_dark():
        colour = console.page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").partition(",")[0]) < 128

    assert not is_dark()
    console.page.emulate_media(color_scheme="dark")
    assert is_dark()
    console.button("Switch between light and dark").click()
    console.page.reload()
    assert not is_dark()


def test_a_job_from_elsewhere_is_listed_without_a_link(page, slurm):
    lab, name = need_lab("slurm"), slurm.session_name
    native_id = lab.run("sbatch", "--parsable", "--hold", f"--job-name={name}", "--wrap=true", user=slurm.user).strip()
    try:
        Console(page, slurm).open(f"jobs?name={name}")
        expect(page.locator("tbody tr")).to_contain_text(f"{native_id} · submitted elsewhere")
        assert page.locator("tbody a").count() == 0
    finally:
        lab.run("scancel", native_id)
