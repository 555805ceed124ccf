"""What a site's administrator does to a gateway."""

import json
import subprocess

import tomli_w

from tests.support.gateway import BATCHGATE


def command(home_env, *arguments):
    return subprocess.run([*BATCHGATE, *map(str, arguments)], env=home_env, capture_output=True, text=True, timeout=150)


def reconfigure(gateway, **changes):
    gateway.settings |= changes
    (gateway.home / "batchgate.toml").write_text(tomli_w.dumps(gateway.settings))


def audit_entries(gateway):
    return [json.loads(line) for line in (gateway.home / "audit.log").read_text().splitlines()]


def ask(client, token, path="/v1/me"):
    """With another token than the client's own."""
    return client.get(path, headers={"Authorization": f"Bearer {token}"})
