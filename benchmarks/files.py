"""1 GiB down, up and as a zip: throughput beside nginx, and the memory that each adds to the gateway."""

import os
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from benchmarks.report import ROUNDS, Report
from tests.support.client import body, eventually
from tests.support.gateway import running_gateway
from tests.support.labs import free_port

MIB = 2**20
SIZE = int(os.environ.get("FILE_MIB", 1024)) * MIB
NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log stderr;
events {{}}
http {{
    access_log off; sendfile on; client_max_body_size 0; client_body_buffer_size 1m;
    client_body_temp_path {folder}/t; proxy_temp_path {folder}/t; fastcgi_temp_path {folder}/t;
    uwsgi_temp_path {folder}/t; scgi_temp_path {folder}/t;
    server {{ listen 127.0.0.1:{port}; root {folder}; dav_methods PUT DELETE; }}
}}
"""


@contextmanager
def running_nginx(folder: Path) -> Iterator[str]:
    port = free_port()
    folder.mkdir()
    (folder / "conf").write_text(NGINX.format(folder=folder, port=port))

    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(["/usr/sbin/nginx", "-e", "stderr", "-c", folder / "conf"]) as nginx:
        try:
            eventually(listens, timeout=10)
            yield f"http://127.0.0.1:{port}"
        finally:
            nginx.terminate()


def curl(url: str, *options: str) -> tuple[float, int]:
    """MB/s, and the bytes that it moved."""
    command = ["curl", "-fsS", "--noproxy", "*", "-o", os.devnull, "-w", "%{size_download} %{size_upload}"]
    began = time.perf_counter()
    size = max(map(int, subprocess.check_output([*command, *options, url]).split()))
    return size / 1e6 / (time.perf_counter() - began), size


@contextmanager
def added_memory(report: Report, work: str, process: psutil.Process) -> Iterator[None]:
    before, samples, over = process.memory_info().rss, [], threading.Event()

    def sample() -> None:
        while not over.wait(0.01):
            samples.append(process.memory_info().rss)

    (sampler := threading.Thread(target=sample)).start()
    try:
        yield
    finally:
        over.set()
        sampler.join()
    report.add(f"{work}: peak memory added", "MB", "batchgate", (max([before, *samples]) - before) / 1e6)


if __name__ == "__main__":
    report = Report()
    with running_gateway() as gateway, running_nginx(gateway.folder / "nginx") as nginx:
        api, process = gateway.client(), psutil.Process(gateway.process.pid)
        files, token = f"{gateway.url}{api.session}/files", ("-H", f"Authorization: Bearer {api.token}")
        with (source := gateway.folder / "source").open("wb") as out:
            for _ in range(SIZE // MIB):
                out.write(os.urandom(MIB))
        for _ in range(ROUNDS):
            for name, path, options in (("up", "/f", ("-T", source)), ("down", "/f", ()), ("zip", "?archive=zip", ())):
                work = f"{SIZE // MIB:,} MiB {name}"
                os.sync()
                with added_memory(report, work, process):
                    rate, size = curl(files + path, *token, *options)
                assert size >= SIZE
                report.add(work, "MB/s", "batchgate", rate)
                if name != "zip":
                    os.sync()
                    report.add(work, "MB/s", "nginx", curl(nginx + path, *options)[0])
            body(api.delete(f"{files}/f"), 204)
            curl(f"{nginx}/f", "-X", "DELETE")
    report.print()
