"""Pastes the `sh` blocks of a page into one shell, in the project's folder after `make run`, with .venv/bin in PATH.

A `text` block that follows one holds lines that it must print, in that order; `...` stands for any text.
A line `<!-- not run: REASON -->` right above a block leaves it out.
"""

import re
import shlex
import subprocess

import pytest

from tests.cli.terminal import bare_environment
from tests.support.gateway import BATCHGATE, running_gateway
from tests.support.labs import ROOT

PAGES = ["README.md", "docs/first-steps.md"]

BLOCK = re.compile(
    r"(^<!-- not run: .*? -->\n)?^```(?:sh|bash)\n(?s:(.*?))^```\n(?:\n```text\n(?s:(.*?))^```\n)?", re.M
)
SEPARATOR = "--- end of a block ---"


def paste(page, gateway, folder):
    """Asserts that each command succeeds and prints what the page says."""
    page = page.replace("127.0.0.1:8000", f"127.0.0.1:{gateway.port}")
    blocks = [(commands, shown) for skipped, commands, shown in BLOCK.findall(page) if not skipped]
    assert blocks, "the page has no commands"
    script = "".join(f"{commands}echo '{SEPARATOR}'\n" for commands, _ in blocks)
    env = bare_environment(folder) | {"BATCHGATE_HOME": str(gateway.home), "TMPDIR": str(folder)}
    env["PATH"] = f"{folder}/.venv/bin:{env['PATH']}"
    result = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", f"exec 2>&1\n{script}"],
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    )
    assert result.returncode == 0, result.stdout
    for (commands, shown), output in zip(blocks, result.stdout.split(SEPARATOR)[:-1], strict=True):
        lines = iter(output.splitlines())
        for expected in shown.splitlines():
            pattern = ".*".join(map(re.escape, expected.split("...")))
            assert any(re.fullmatch(pattern, line) for line in lines), f"{commands}lacks {expected!r}:\n{output}"


@pytest.fixture(scope="module")
def fresh_gateway():
    with running_gateway() as gateway:
        yield gateway


@pytest.fixture
def project(tmp_path):
    programs = tmp_path / ".venv/bin"
    programs.mkdir(parents=True)
    (programs / "activate").write_text(f"PATH={shlex.quote(str(programs))}:$PATH\n")
    (programs / "batchgate").write_text(f'#!/bin/sh\nexec {shlex.join(BATCHGATE)} "$@"\n')
    (programs / "batchgate").chmod(0o755)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    return tmp_path


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_of_a_page(page, fresh_gateway, project):
    paste((ROOT / page).read_text(), fresh_gateway, project)


@pytest.mark.parametrize("page", ["```sh\nfalse\ntrue\n```\n", "```sh\necho b\necho a\n```\n\n```text\na\nb\n```\n"])
def test_a_wrong_page_is_noticed(page, fresh_gateway, project):
    with pytest.raises(AssertionError):
        paste(page, fresh_gateway, project)
