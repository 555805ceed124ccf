import pytest

from tests.support.gateway import running_gateway
from tests.support.storage import running_storage


@pytest.fixture(scope="session")
def staging_gateway():
    """It may call loopback, and soon gives up."""
    settings = {"outbound": {"allow": ["127.0.0.1"]}, "staging": {"retry_seconds": 0.4}}
    with running_gateway(limits={"upload_bytes": 10**7}, **settings) as gateway:
        yield gateway


@pytest.fixture
def user(staging_gateway):
    client = staging_gateway.client()
    yield client
    client.close()


@pytest.fixture
def storage():
    with running_storage() as running:
        yield running
