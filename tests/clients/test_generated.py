"""Clients that standard generators make from openapi.yaml, type-checked and run with the examples."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.labs import ROOT, unavailable

EXAMPLES = ROOT / "examples"
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
SORTED = "apple\nfig\npear\n"

MYPY = """
[mypy]
strict = True
warn_redundant_casts = False
cache_dir = /dev/null

# The same for every API, and the generator's own to mend.
[mypy-batchgate_client.client]
disable_error_code = arg-type
"""
MORE_PYTHON = """
import io, os
from batchgate_client import AuthenticatedClient
from batchgate_client.api.arrays import submit_array, wait_for_array, list_array_jobs
from batchgate_client.api.files import get_job_stdout
from batchgate_client.api.jobs import get_job
from batchgate_client.models import ArrayInfo, ArrayWait, JobInfoPage, Problem
from batchgate_client.types import File

client = AuthenticatedClient(os.environ["BATCHGATE_URL"], os.environ["BATCHGATE_TOKEN"])
jsdl = b"<JobDescription><Application><POSIXApplication><Executable>echo</Executable><Argument>from JSDL</Argument>"
jsdl += b"</POSIXApplication></Application></JobDescription>"
array = submit_array.sync("local", "default", client=client, body=File(io.BytesIO(jsdl)))
assert isinstance(array, ArrayInfo), array
wait = wait_for_array.sync(array.job_array_id, client=client, timeout=90)
assert isinstance(wait, ArrayWait) and wait.array.counts.done == 1, wait
members = list_array_jobs.sync(array.job_array_id, client=client)
assert isinstance(members, JobInfoPage), members
problem = get_job.sync("unknown", client=client)
assert isinstance(problem, Problem)
print(problem.status, get_job_stdout.sync(members.items[0].job_id, client=client), end="")
"""
MORE_TYPESCRIPT = """
import type { components } from "./api.js";
type Schemas = components["schemas"];

export const withDefaults: [Schemas["Dependency"], Schemas["WaitRequest"]] = [{ jobId: "j" }, {}];
// @ts-expect-error
export const wrongLimit: Schemas["JobTemplate"] = { resourceLimits: { WALLTIME: 60 } };
// @ts-expect-error
export const wrongState: Schemas["JobInfo"]["jobState"] = "FINISHED";
"""


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program, path=PATH)]:
        unavailable(f"needs {' and '.join(missing)}")


@pytest.fixture
def run(gateway, local):
    env = os.environ | {"BATCHGATE_URL": gateway.url, "BATCHGATE_TOKEN": local.token, "PATH": PATH}

    def output(folder, *argv):
        result = subprocess.run(argv, cwd=folder, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
        return result.stdout

    return output


def copy_of(example, folder):
    shutil.copy(ROOT / "openapi.yaml", folder)
    made = shutil.ignore_patterns("node_modules", "dist", "api.ts", "batchgate_client")
    return shutil.copytree(EXAMPLES / example, folder / "examples" / example, ignore=made)


def test_python(run, tmp_path):
    need("openapi-python-client")
    folder = copy_of("python", tmp_path)
    example = (folder / "job.py").read_text()
    generate = next(line for line in example.splitlines() if line.startswith("openapi-python-client"))
    run(folder, *generate.split(), "--fail-on-warning")
    (folder / "more.py").write_text(MORE_PYTHON)
    (folder / "mypy.ini").write_text(MYPY)
    run(folder, sys.executable, "-m", "mypy", ".")
    assert run(folder, sys.executable, "job.py") == SORTED
    assert run(folder, sys.executable, "more.py") == "404 from JSDL\n"


def test_typescript(run, tmp_path):
    need("node", "npm")
    if not (packages := EXAMPLES / "typescript/node_modules").exists():
        unavailable("needs `npm ci --prefix examples/typescript`")
    folder = copy_of("typescript", tmp_path)
    (folder / "node_modules").symlink_to(packages)
    (folder / "more.ts").write_text(MORE_TYPESCRIPT)
    run(folder, "npm", "--no-update-notifier", "run", "generate")
    assert run(folder, "npm", "--no-update-notifier", "--silent", "start") == SORTED


def test_curl(run):
    need("curl", "jq")
    assert run(EXAMPLES, "./curl.sh") == SORTED
