"""TLS, proxies, and the parts of docker/ that can run outside a container."""

import os
import re
import shutil
import ssl
import subprocess
import tomllib
from contextlib import contextmanager, suppress

import httpx
import pytest

from app.config.server import Server
from app.home import SetupError
from app.server import check_exposure, tls_files
from tests.support.admin import audit_entries
from tests.support.client import body, eventually, path_of, stdout_of
from tests.support.gateway import BATCHGATE, Gateway, running_gateway
from tests.support.labs import ROOT, free_port, need_lab, need_lab_users, open_folder, unavailable


@contextmanager
def process(argv, **options):
    with subprocess.Popen(argv, stdin=subprocess.DEVNULL, **options) as started:
        try:
            yield started
        finally:
            started.terminate()


def answers(client):
    with suppress(httpx.TransportError):
        return client.get("/healthz").is_success


def need(program):
    return shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin") or unavailable(f"needs {program}")


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "0", "192.0.2.1"])
def test_plain_http_stays_on_loopback(host):
    with pytest.raises(SetupError, match="Refusing to serve plain HTTP"):
        check_exposure(host, Server())
    for told in (Server(proxies=["192.0.2.7"]), Server(tls_certificate="chain.pem")):
        check_exposure(host, told)


def test_tls(scratch):
    gateway = Gateway(scratch, {})
    certificate = (
        "req -x509 -newkey ed25519 -nodes -keyout key -out chain -subj /CN=a -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(["openssl", *certificate.split()], cwd=gateway.home, check=True, capture_output=True)
    with pytest.raises(SetupError, match="matching pair"):
        tls_files(gateway.home, Server(tls_certificate="chain", tls_key="chain"))
    (gateway.home / "batchgate.toml").write_text('[server]\ntls_certificate = "chain"\ntls_key = "key"\n')
    url, trust = f"https://127.0.0.1:{gateway.port}", ssl.create_default_context(cafile=gateway.home / "chain")
    with (
        process([*BATCHGATE, "serve", "--port", str(gateway.port)], env=gateway.env),
        httpx.Client(base_url=url, verify=trust, trust_env=False) as client,
    ):
        eventually(lambda: answers(client))
        body(client.get("/v1/me", headers={"Authorization": f"Bearer {gateway.token()}"}))
        assert (gateway.home / "url").read_text() == url
        with pytest.raises(httpx.TransportError):
            client.get(f"{gateway.url}/healthz")


def test_only_a_named_proxy_is_believed(site, client):
    client.post("/v1/jobs/forwarded/hold", headers={"X-Forwarded-For": "192.0.2.9"})
    assert [entry["address"] for entry in audit_entries(site) if entry.get("jobId") == "forwarded"] == ["127.0.0.1"]


def test_behind_nginx_as_the_install_page_has_it(scratch):
    (location,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.DOTALL)
    nginx, port = need("nginx"), free_port()
    with running_gateway(server={"proxies": ["127.0.0.1"], "metrics_networks": ["127.0.0.1"]}) as gateway:
        paths = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        server = f"server {{ listen 127.0.0.1:{port}; {location.replace('8000', str(gateway.port))} }}"
        (scratch / "conf").write_text(f"daemon off; pid pid; events {{}} http {{ access_log off; {paths} {server} }}")
        afar = httpx.HTTPTransport(local_address="127.0.0.9")
        with (
            process([nginx, "-p", scratch, "-c", "conf", "-e", "stderr"]),
            httpx.Client(base_url=f"http://127.0.0.1:{port}", transport=afar, timeout=60) as client,
        ):
            eventually(lambda: answers(client))
            assert client.get("/metrics", headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 401
            assert httpx.get(f"{gateway.url}/metrics", trust_env=False).status_code == 200
            client.headers["Authorization"] = f"Bearer {gateway.token()}"
            session = "/v1/drms/local/sessions/default"
            client.put(f"{session}/files/large", content=bytes(5 * 2**20)).raise_for_status()
            with client.stream("GET", "/v1/events") as events:
                body(client.post(f"{session}/jobs", json={"script": "true"}), 201, 202)
                assert any('"DONE"' in line for line in events.iter_lines())
        assert {entry["address"] for entry in audit_entries(gateway)} == {"127.0.0.9"}


def test_below_a_path_prefix():
    with running_gateway(server={"root_path": "/gate"}) as gateway:
        client = gateway.client()
        job = client.run("echo hello")
        for prefix in ("", "/gate"):
            url = body(client.post("/v1/tickets", json={"path": f"{prefix}{path_of(job)}/stdout"}), 201)["url"]
            assert url.startswith("/gate/v1/")
            assert httpx.get(gateway.url + url.removeprefix("/gate"), trust_env=False).text == "hello\n"


def test_the_trial_cluster_and_its_settings():
    need_lab("slurm")  # It has shown that Slurm is installed, and that this host's name is on loopback.
    need_lab_users()
    with open_folder() as folder:
        folder.chmod(0o755)
        settings = tomllib.loads((ROOT / "docker/trial.toml").read_text().replace("/srv/slurm", str(folder)))
        del settings["database_url"]
        env = {"PATH": "/usr/sbin:/usr/bin:/bin", "SLURM_CONF": f"{folder}/slurm.conf", "SLURM_PORT": str(free_port())}
        with process([ROOT / "docker/trial-slurm"], env=env | {"GATEWAY_UID": "0"}) as cluster:
            eventually(lambda: cluster.poll() is not None or (folder / "state/pid").exists())
            with running_gateway(database="postgresql", **settings) as gateway:
                assert stdout_of(gateway.client(user="alice").run("echo $SLURM_JOB_NUM_NODES", nodes=2)) == "2\n"
        assert cluster.returncode == 0


def test_the_unit_is_valid(tmp_path):
    unit = tmp_path / "batchgate.service"
    unit.write_text((ROOT / "docker" / unit.name).read_text().replace("/opt/batchgate/bin/batchgate", "/bin/true"))
    if not shutil.which("systemd-analyze"):
        pytest.skip("needs systemd-analyze")
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert done.returncode == 0 and unit.name not in done.stderr, done.stderr
