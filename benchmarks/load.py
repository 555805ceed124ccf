"""Load generators that cost far less than the servers that they drive. All of them stay on loopback."""

import asyncio
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import uvloop

_UNITS = {"us": 0.001, "ms": 1, "s": 1000}
_RANDOM_PATHS = """
local requests = {}
function init(args)
    for path in io.lines(args[1]) do requests[#requests + 1] = wrk.format("GET", path) end
end
function request() return requests[math.random(#requests)] end
"""


class Server(NamedTuple):
    port: int
    headers: Mapping[str, str]

    def request(self, path: str, document: Any = None) -> bytes:
        body = b"" if document is None else json.dumps(document).encode()
        headers = {"Host": "127.0.0.1", **self.headers}
        if body:
            headers |= {"Content-Type": "application/json", "Content-Length": str(len(body))}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\n{lines}\r\n".encode() + body

    def send(self, requests: Iterable[bytes], connections: int = 1) -> tuple[float, list[bytes]]:
        """The seconds that it took, and the bodies. Each answer must be a 200 or a 201."""
        waiting, bodies = iter(requests), []

        async def converse() -> None:
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**22)
            for request in waiting:
                writer.write(request)
                head = await reader.readuntil(b"\r\n\r\n")
                length = re.search(rb"(?i)content-length: *(\d+)", head)
                bodies.append(await reader.readexactly(int(length[1])) if length else b"")
                if head[9:12] not in (b"200", b"201"):
                    raise RuntimeError(head + bodies[-1][:500])
            writer.close()

        async def converse_all() -> float:
            began = time.perf_counter()
            await asyncio.gather(*(converse() for _ in range(connections)))
            return time.perf_counter() - began

        return uvloop.run(converse_all()), bodies

    def read_at_random(self, paths: Sequence[str], seconds: int = 5) -> tuple[float, float, int]:
        """With wrk, at 32 connections: reads a second, the 99th percentile in ms, and the number of reads."""
        with tempfile.NamedTemporaryFile("w") as script, tempfile.NamedTemporaryFile("w") as listed:
            print(_RANDOM_PATHS, file=script, flush=True)
            print(*paths, sep="\n", file=listed, flush=True)
            headers = [word for name, value in self.headers.items() for word in ("-H", f"{name}: {value}")]
            command = ["wrk", "-t1", "-c32", f"-d{seconds}s", "--latency", "-s", script.name, *headers]
            url = f"http://127.0.0.1:{self.port}"
            output = subprocess.check_output([*command, url, "--", listed.name], text=True)
        found = re.search(r"99% +([\d.]+)(\w+).*?(\d+) requests in.*Requests/sec: +([\d.]+)", output, re.DOTALL)
        if not found or "Non-2xx" in output:
            raise RuntimeError(output)
        return float(found[4]), float(found[1]) * _UNITS[found[2]], int(found[3])


def gateway_server(gateway: Any, user: str | None = None) -> Server:
    return Server(gateway.port, {"Authorization": f"Bearer {gateway.token(user)}"})
