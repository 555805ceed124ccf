import os

import hypothesis
import pytest

from tests.support.gateway import drms_table, running_gateway
from tests.support.labs import PROBES, need_lab, need_lab_users, open_folder, running_labs

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

ADAPTERS = ["local", *PROBES]
CATALOGUE = {
    "categories": {
        "wrapped": {"environment": {"FROM": "category"}, "prologue": "export P=1", "launcher": ["env", "L=1"]}
    },
    "applications": [
        {"name": "Echo", "version": "2", "command": "echo", "args": ["two"]},
        {"name": "Echo", "version": "1", "command": "echo", "args": ["one"]},
    ],
}


def chosen_adapters():
    """TEST_ADAPTERS=local,slurm narrows the conformance suite."""
    return [name for name in ADAPTERS if name in os.environ.get("TEST_ADAPTERS", name).split(",")]


@pytest.fixture(scope="session")
def gateway():
    """One gateway for most tests, with a DRMS for each adapter whose scheduler runs, named after it."""
    names = ["local", *(name for name in running_labs() if name in chosen_adapters())]
    with open_folder() as hints:
        tables = {name: drms_table(name, hint_dir=str(hints), **CATALOGUE) for name in names}
        del tables["local"]["hint_dir"]
        with running_gateway(tables) as running:
            yield running


@pytest.fixture(params=chosen_adapters())
def adapter(request):
    if request.param != "local":
        need_lab(request.param)
    return request.param


@pytest.fixture
def api(gateway, adapter):
    """A client in a fresh session, once for each adapter."""
    client = gateway.client(adapter)
    yield client
    client.close()


@pytest.fixture
def local(gateway):
    client = gateway.client("local")
    yield client
    client.close()


@pytest.fixture
def slurm(gateway):
    need_lab("slurm")
    if "slurm" not in chosen_adapters():
        pytest.skip("TEST_ADAPTERS leaves Slurm out")
    client = gateway.client("slurm")
    yield client
    client.close()


@pytest.fixture
def bob(gateway):
    """A second user, on `local`."""
    need_lab_users()
    client = gateway.client("local", user="bob")
    yield client
    client.close()


@pytest.fixture
def scratch():
    """A folder that jobs can write to."""
    with open_folder() as folder:
        yield folder
