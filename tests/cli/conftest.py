import pytest

from tests.cli.terminal import Terminal


@pytest.fixture
def bare(tmp_path):
    """The command line with no settings."""
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.close()


@pytest.fixture
def cli(bare, gateway, local):
    """In the session of the `local` client."""
    session = local.session.rpartition("/")[2]
    bare.env |= {"BATCHGATE_URL": gateway.url, "BATCHGATE_TOKEN": local.token, "BATCHGATE_SESSION": session}
    return bare
