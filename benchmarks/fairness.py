"""One user's single job, alone and while another's sweep runs. It needs root and the labs' users."""

import time

from benchmarks.report import ROUNDS, Report
from tests.support.gateway import drms_table, running_gateway

SWEEP = 100_000

if __name__ == "__main__":
    report = Report()
    with running_gateway({"local": drms_table("local", slots=4)}) as gateway:
        alice, bob = gateway.client(user="alice"), gateway.client(user="bob")

        def measure(when: str) -> None:
            for _ in range(5 * ROUNDS):
                began = time.perf_counter()
                job = bob.submit(remoteCommand="/bin/true")
                report.add("A single job, until it is accepted", "ms", when, 1000 * (time.perf_counter() - began))
                assert bob.wait(job)["jobState"] == "DONE"
                report.add("A single job, until its result", "ms", when, 1000 * (time.perf_counter() - began))

        bob.run("true")
        measure("alone")
        sweep = alice.submit_array(jobTemplate={"script": "sleep 0.2"}, beginIndex=1, endIndex=SWEEP)
        measure(f"beside {SWEEP:,} jobs")
        assert alice.read(sweep)["counts"]["QUEUED"] > SWEEP / 2
    report.print()
