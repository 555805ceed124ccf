"""The local executor beside xargs."""

import os
import subprocess
import time

from benchmarks.report import ROUNDS, Report
from tests.support.gateway import drms_table, running_gateway

COUNT = 1000
CORES = len(os.sched_getaffinity(0))
WORK = f"{COUNT:,} /bin/true jobs, from submit to the last result"
BY_HAND = 'mkdir "$1" && /bin/true >"$1/stdout" 2>"$1/stderr"'

if __name__ == "__main__":
    report = Report()
    with running_gateway({"local": drms_table("local", slots=CORES)}) as gateway:
        api = gateway.client()
        api.run("true")
        for number in range(ROUNDS):
            began = time.perf_counter()
            array = api.submit_array(jobTemplate={"remoteCommand": "/bin/true"}, beginIndex=1, endIndex=COUNT)
            assert api.wait(array)["counts"] == {"DONE": COUNT}
            report.add(WORK, "s", "batchgate", time.perf_counter() - began)

            folders = "\n".join(f"{gateway.folder}/{number}-{index}" for index in range(COUNT))
            began = time.perf_counter()
            subprocess.run(
                ["xargs", f"-P{CORES}", "-n1", "sh", "-c", BY_HAND, "sh"], input=folders, text=True, check=True
            )
            report.add(WORK, "s", "xargs", time.perf_counter() - began)
    report.print()
