import pytest

from tests.faults.rig import Witness, private_cluster
from tests.support.gateway import running_gateway


@pytest.fixture
def witness(scratch):
    found = Witness(scratch)
    yield found
    found.let_go()


@pytest.fixture
def cluster():
    with private_cluster() as running:
        yield running


@pytest.fixture
def gateway(cluster):
    """In place of the shared one: these tests break theirs."""
    with running_gateway({"slurm": cluster.table(), "local": {"adapter": "local"}}) as running:
        yield running


@pytest.fixture
def slurm(gateway):
    return gateway.client("slurm")
