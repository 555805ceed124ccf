"""The gateway's own host."""

import os
import platform
import socket

import psutil

from adapters.hardware import architecture, operating_system
from schemas.machines import MachineInfo, Version

HOST = socket.gethostname()
QUEUE = "default"


def describe_host(slots: int, used_slots: int | None) -> MachineInfo:
    threads = os.cpu_count() or 1
    cores = psutil.cpu_count(logical=False) or threads
    memory, available, *_ = psutil.virtual_memory()
    usage = {"usedMemory": (memory - available) // 1024} | ({} if used_slots is None else {"usedSlots": used_slots})
    return MachineInfo(
        name=HOST,
        available=True,
        cores_per_socket=cores,
        threads_per_core=max(threads // cores, 1),
        load=os.getloadavg()[0],
        phys_memory=memory // 1024,
        virt_memory=(memory + psutil.swap_memory().total) // 1024,
        machine_os=operating_system(platform.system()),
        machine_os_version=Version.parse(platform.release()),
        machine_arch=architecture(platform.machine()),
        attributes={"slots": slots, "queues": [QUEUE], "features": [], "gpus": 0, "state": "up", **usage},
    )
