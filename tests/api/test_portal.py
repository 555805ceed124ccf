import os
import subprocess
import sys

from tests.support.labs import ROOT


def test_the_portal_example_tells_the_whole_story_on_slurm(gateway, slurm):
    env = os.environ | {"BATCHGATE_URL": gateway.url, "BATCHGATE_TOKEN": slurm.token}
    lines = subprocess.check_output([sys.executable, ROOT / "examples/portal.py", "slurm", "15"], env=env, text=True)
    assert "{'DONE': 13, 'FAILED': 2}" in lines
    assert lines.endswith(f"{{'DONE': 15}}\nmerging\nmerge: DONE\ntotal: {3 * sum(range(16))}\n")
