"""The guard on requests to users' URLs. Only this test's own loopback servers are ever connected to."""

import asyncio
import ssl
import subprocess

import httpx
import pytest

from app.config.outbound import Outbound
from app.config.settings import SetupError, load_settings
from app.outbound import Blocked, is_allowed, open_client, why_unreachable
from tests.support.servers import receiver


def fetch(url, allow, names, times=1, ca_file=None):
    async def resolve(host):
        return names[host].pop(0) if host in names else [host]

    async def get():
        async with open_client(Outbound(allow=allow, ca_file=ca_file), resolve) as client:
            return [await client.get(url, follow_redirects=True) for _ in range(times)]

    return asyncio.run(get())


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 :: ::1 fe80::1 fc00::1 "  # noqa: SIM905
    "fec0::1 ::ffff:127.0.0.1 64:ff9b::a00:1 2002:a00:1::".split(),
)
def test_inner_addresses_are_not_public(address):
    assert not is_allowed(address, Outbound())


def test_public_and_allowed_addresses_pass():
    assert all(is_allowed(address, Outbound()) for address in ("9.9.9.9", "2620:fe::fe", "64:ff9b::909:909"))
    assert is_allowed("::ffff:10.1.2.3", Outbound(allow=["10.0.0.0/8"]))


def test_a_name_is_judged_by_the_address_of_each_connection():
    with receiver() as server:
        url = f"http://portal.test:{server.server_port}/"
        with pytest.raises(Blocked):
            fetch(url, ["127.0.0.1"], {"portal.test": [["127.0.0.2", "127.0.0.1"], ["127.0.0.2"]]}, times=2)
    assert [request.headers["host"] for request in server.requests] == [f"portal.test:{server.server_port}"]


def test_a_redirect_is_checked_too():
    with receiver(host="127.0.0.2") as inner, receiver(lambda _: (302, {"Location": inner.url})) as outer:
        with pytest.raises(Blocked):
            fetch(outer.url, ["127.0.0.1"], {})
        assert (len(outer.requests), inner.requests) == (1, [])
        assert fetch(outer.url, ["127.0.0.0/8"], {})[0].status_code == 200


def test_one_users_cookies_are_not_sent_for_the_next():
    with receiver(lambda _: (200, {"Set-Cookie": "login=alice"})) as server:
        fetch(server.url, ["127.0.0.1"], {}, times=2)
    assert [request.headers["cookie"] for request in server.requests] == [None, None]


@pytest.fixture
def secure_url(tmp_path, monkeypatch):
    """Of a server whose certificate is `ours.pem` in the state folder."""
    monkeypatch.setenv("BATCHGATE_HOME", str(tmp_path))
    for name in ("ours", "other"):
        command = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} "
        command += f"-addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.pem"
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ours.pem", tmp_path / "ours.key")
    with receiver(lambda _: (200, {"Content-Length": "0"})) as server:
        accept = server.get_request
        server.get_request = lambda: (tls.wrap_socket(accept()[0], server_side=True), ("", 0))
        yield server.url.replace("http", "https")


def test_the_sites_authorities_are_trusted_besides_the_systems(secure_url, tmp_path, monkeypatch):
    assert fetch(secure_url, ["127.0.0.1"], {}, ca_file="ours.pem")[0].is_success
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ours.pem"))
    assert fetch(secure_url, ["127.0.0.1"], {}, ca_file="other.pem")[0].is_success


@pytest.mark.parametrize(
    ("host", "ca_file", "words"), [("127.0.0.1", None, "outbound.ca_file"), ("portal.test", "ours.pem", "mismatch")]
)
def test_a_refused_certificate_is_explained(secure_url, host, ca_file, words):
    with pytest.raises(httpx.ConnectError) as caught:
        fetch(secure_url.replace("127.0.0.1", host), ["127.0.0.1"], {"portal.test": [["127.0.0.1"]]}, ca_file=ca_file)
    assert words in why_unreachable(caught.value)


@pytest.mark.parametrize(("name", "words"), [("absent", "No such file"), ("batchgate.toml", "no certificates")])
def test_a_bad_ca_file_stops_the_start(tmp_path, name, words):
    (tmp_path / "batchgate.toml").write_text(f'outbound.ca_file = "{tmp_path / name}"')
    with pytest.raises(SetupError, match=f"{name}: .*{words}"):
        load_settings(tmp_path)
