"""Runs the named benchmarks, or all of them, one after the other. They need root, the labs, wrk and nginx."""

import subprocess
import sys

ALL = (
    "slurm",
    "local",
    "files",
    "scale",
    "routes",
    "schedulers",
    "jsdl",
    "machines",
    "tokens",
    "cli",
    "console",
    "fairness",
    "failover",
)

failed = []
for name in sys.argv[1:] or ALL:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
