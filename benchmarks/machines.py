"""How fast 5,000 machines are listed and filtered, through a real gateway whose scontrol replays their description.

python -m benchmarks.machines
"""

import time

from adapters.runner import DEFAULT_PATH
from benchmarks.report import Report
from tests.support.client import Client, body, eventually
from tests.support.gateway import running_gateway
from tests.support.labs import open_folder

COUNT = 5000
REQUESTS = 30
NODE = (
    "NodeName=n{number:04} Arch=x86_64 CoresPerSocket=32  CPUAlloc={used} CPUEfctv=128 CPUTot=128 CPULoad={used}.07 "
    "AvailableFeatures=ib,rack{rack},{kind} ActiveFeatures=ib,rack{rack},{kind} Gres={gres} NodeAddr=n{number:04} "
    "Version=22.05.8 OS=Linux 6.1.0-18-amd64 #1 SMP  RealMemory={memory} AllocMem=0 FreeMem=23165 Sockets=2 Boards=1 "
    "State=MIXED ThreadsPerCore=2 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A Partitions=batch,long  "
    "BootTime=1798887003 CfgTRES=cpu=128,mem={memory}M,billing=128 AllocTRES= CapWatts=n/a CurrentWatts=0\n"
)
SCONTROL = """#!/bin/sh
case $* in
*node) cat "$0.nodes" ;;
*config) printf 'MaxArraySize = 1001\\nMaxJobCount = 10000\\n' ;;
esac
"""
# Each with the number of machines that meet it.
EXPRESSIONS = {
    "": COUNT,
    "attributes.gpus > 0 && physMemory >= 4000000": COUNT // 10,
    '"ib" in attributes.features && load < 1000': COUNT,
    'attributes.features.exists(f, f.startsWith("gp"))': COUNT // 10,
    'name.matches("^n0[0-9]+$")': 1000,
}


def node(number: int) -> str:
    kind, gres, memory = ("cpu", "(null)", 256_000) if number % 10 else ("gpu", "gpu:a100:4(S:0-1)", 512_000)
    return NODE.format(number=number, used=number % 128, rack=number // 40, kind=kind, gres=gres, memory=memory)


def milliseconds(api: Client, expression: str, expected: int) -> float:
    began = time.perf_counter()
    response = api.get(f"{api.drms}/machines", params={"requirements": expression})
    took = time.perf_counter() - began
    assert len(body(response)["items"]) == expected
    return took * 1000


if __name__ == "__main__":
    report = Report()
    with open_folder() as folder:
        (folder / "scontrol.nodes").write_text("".join(map(node, range(COUNT))))
        for name, text in (("scontrol", SCONTROL), ("squeue", "#!/bin/sh\n")):
            (folder / name).write_text(text)
            (folder / name).chmod(0o755)
        with running_gateway({"big": {"adapter": "slurm", "env": {"PATH": f"{folder}:{DEFAULT_PATH}"}}}) as gateway:
            api = gateway.client()
            eventually(lambda: api.get(f"{api.drms}/machines", params={"requirements": "true"}).is_success)
            for expression, expected in EXPRESSIONS.items():
                for number in range(1, REQUESTS + 1):
                    # Padding makes it a new expression, which no kept answer serves.
                    took = milliseconds(api, expression and expression + " " * number, expected)
                    report.add(f"{COUNT:,} machines, {expression or 'unfiltered'}", "ms", "batchgate", took)
    report.print()
