"""What docs/adapters.md says holds."""

import re
import tomllib

from tests.adapters.capabilities import PAGE, TABLE, current_table
from tests.support.client import body, outcome, stdout_of
from tests.support.gateway import Gateway


def example(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE.read_text(), re.DOTALL)[0]


def test_the_capability_table_is_current():
    assert TABLE.findall(PAGE.read_text()) == [current_table()], "run: python -m tests.adapters.capabilities"


def test_the_example_registers_from_another_package_and_runs_jobs(scratch):
    (scratch / "at_once.py").write_text(example("python"))
    ((group, entries),) = tomllib.loads(example("toml"))["project"]["entry-points"].items()
    ((name, target),) = entries.items()
    installed = scratch / "at_once-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: at-once\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\n{name} = {target}\n")

    gateway = Gateway(scratch, {"drms": {"other": {"adapter": name, "work_root": f"{scratch}/{{user}}"}}})
    gateway.env["PYTHONPATH"] += f":{scratch}"
    try:
        client = gateway.start().client()
        assert body(client.get(client.drms))["drmsName"] == "At once"
        job = client.run("echo hello; exit 3")
        assert (outcome(job), stdout_of(job)) == (("FAILED", "exit_status", 3, None), "hello\n")
        assert client.post(f"{client.session}/jobs", json={"script": "true", "submitAsHold": True}).status_code == 422
    finally:
        gateway.close()
