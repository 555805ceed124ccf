"""The package works away from its checkout."""

import subprocess
import sys

import pytest

from tests.support import gateway as gateways
from tests.support.client import stdout_of
from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import ROOT, running_labs


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_gateway_runs_jobs(source, tmp_path, monkeypatch):
    pip = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
    only_ours = ["--no-deps", "--no-build-isolation", "--no-index"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", *only_ours, "--wheel-dir", tmp_path, ROOT], check=True)
    elif not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    package = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    site = tmp_path / "site"
    subprocess.run([*pip, "install", *only_ours, "--target", site, package], check=True)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(gateways, "ROOT", site)
    monkeypatch.setattr(gateways, "BATCHGATE", [site / "bin/batchgate"])
    assert (site / "app/store/alembic/env.py").exists()
    names = ["local", *({"slurm"} & running_labs().keys())]
    with running_gateway({name: drms_table(name) for name in names}) as gateway:
        for name in names:
            assert stdout_of(gateway.client(name).run("echo installed")) == "installed\n"
        assert [gateway.client().get(page).status_code for page in ("/", "/docs")] == [200, 200]
