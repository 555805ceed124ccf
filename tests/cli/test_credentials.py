import os
import shutil
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from jose import jwt

from app.cli.credentials import discover_token, reason_to_withhold
from tests.cli.proxy import proxy
from tests.support.gateway import Gateway
from tests.support.labs import OWN_ACCOUNT, free_port, need_lab_users


def test_without_a_gateway_the_remedy_is_named(bare):
    assert "batchgate serve" in bare("jobs", status=69).stderr
    assert "BATCHGATE_URL" in bare("jobs", env={"BATCHGATE_URL": "gateway:8000"}, status=65).stderr
    assert not (bare.folder / "state").exists()


def test_the_own_gateway_gets_a_minted_token_and_no_discovered_one(bare, gateway):
    env = {"BATCHGATE_HOME": str(gateway.home)}
    assert bare.json("whoami", env=env | {"BEARER_TOKEN": "for-another-service"})["user"] == OWN_ACCOUNT
    assert bare.json("whoami", env=env | {"BATCHGATE_URL": f"http://localhost:{gateway.port}/"})["user"] == OWN_ACCOUNT


def test_a_minted_token_goes_to_no_other_address_and_through_no_proxy(bare, gateway):
    env = {"BATCHGATE_HOME": str(gateway.home)}
    with proxy(gateway.url) as (url, seen):
        assert "no token" in bare("whoami", env=env | {"BATCHGATE_URL": url}, status=77).stderr
        bare("whoami", env=env | {"http_proxy": url, "no_proxy": ""})
    assert seen == []


def test_a_minted_token_does_not_go_to_whoever_took_the_port(bare):
    need_lab_users()
    port = free_port()
    (bare.folder / "state").mkdir()
    (bare.folder / "state/url").write_text(f"http://127.0.0.1:{port}")
    script = f"""import os, pwd, select, socket, sys
os.setuid(pwd.getpwnam("bob").pw_uid)
listener = socket.create_server(("127.0.0.1", {port}))
print("listening", flush=True)
print("called" if listener in select.select([listener, sys.stdin], [], [])[0] else "left alone")"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert "not running" in bare("jobs", env={"BATCHGATE_PATIENCE": "0"}, status=69).stderr
        assert other.communicate()[0] == b"left alone\n"


def test_a_certificate_is_checked_except_at_the_own_gateway(bare):
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out cert"
    )
    subprocess.run([*request.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=bare.folder, check=True)
    server = {"tls_certificate": str(bare.folder / "cert"), "tls_key": str(bare.folder / "key")}
    gateway = Gateway(bare.folder, {"server": server})
    gateway.url = gateway.url.replace("http:", "https:")
    with closing(gateway):
        gateway.start()
        bare("whoami", env={"BATCHGATE_HOME": str(gateway.home)})
        named = {"BATCHGATE_URL": gateway.url, "BATCHGATE_TOKEN": gateway.token(), "BATCHGATE_PATIENCE": "0"}
        assert "certificate" in bare("whoami", env=named, status=69).stderr
        bare("whoami", env=named | {"SSL_CERT_FILE": server["tls_certificate"]})


def test_a_discovered_token_is_used_for_the_named_gateway(bare, gateway, local):
    (bare.folder / f"bt_u{os.geteuid()}").write_text(f"\ufeff{local.token}\r\n")
    assert bare.json("whoami", env={"BATCHGATE_URL": gateway.url})["user"] == local.user
    said = bare("whoami", env={"BATCHGATE_URL": gateway.url, "BATCHGATE_TOKEN": "Bearer sécret"}, status=77).stderr
    assert "BATCHGATE_TOKEN" in said and "sécret" not in said


def test_the_order_of_discovery(tmp_path, monkeypatch):
    usual, named = tmp_path / f"bt_u{os.geteuid()}", tmp_path / "named"
    for name, value in {"XDG_RUNTIME_DIR": tmp_path, "BEARER_TOKEN_FILE": named, "BEARER_TOKEN": " "}.items():
        monkeypatch.setenv(name, str(value))
    assert discover_token() is None
    usual.write_text("3\n")
    assert discover_token()[0] == "3"
    named.write_text("2\n")
    assert discover_token()[0] == "2"
    monkeypatch.setenv("BEARER_TOKEN", "1")
    assert discover_token()[0] == "1"


def test_a_token_file_of_somebody_elses_is_not_discovered(bare, gateway, local):
    need_lab_users()
    planted = bare.folder / f"bt_u{os.geteuid()}"
    planted.write_text(local.token)
    shutil.chown(planted, "bob")
    assert "no token" in bare("whoami", env={"BATCHGATE_URL": gateway.url}, status=77).stderr


@pytest.mark.parametrize(
    ("audience", "url", "sent"),
    [
        ("https://gateway.example.org", "https://gateway.example.org/hpc", True),
        (["other", "gateway.example.org:443"], "https://gateway.example.org", True),
        ("https://wlcg.cern.ch/jwt/v1/any", "https://gateway.example.org", True),
        ("https://gateway.example.org", "http://127.0.0.1:8000", True),
        ("https://gateway.example.org", "http://gateway.example.org", False),
        ("https://gateway.example.org:8443", "https://gateway.example.org", False),
        ("https://storage.example.org", "https://gateway.example.org", False),
        ("https://gateway.example.org.example.net", "https://gateway.example.org", False),
        ("batchgate", "https://gateway.example.org", False),
    ],
)
def test_a_discovered_token_goes_only_to_its_audience(audience, url, sent):
    assert (reason_to_withhold(jwt.encode({"aud": audience}, "key"), httpx.URL(url)) is None) == sent
