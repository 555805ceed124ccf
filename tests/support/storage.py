"""An object store on loopback, for staging."""

import threading
from collections import defaultdict, deque
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STALL = "stall"
"""Send half of the object, and wait for `release`."""
CUT = "cut"
"""Send half of the object, and hang up."""
PAGE = "page"
"""Store nothing, and show a web page."""


class Storage(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.objects = {}
        self.faults = defaultdict(deque)
        """For a path, what its next requests get: a status, a URL to be redirected to, STALL, CUT or PAGE."""
        self.requests = []
        self.release = threading.Event()

    def seen(self, path):
        """The headers of each request for it."""
        return [headers for target, headers in self.requests if target.partition("?")[0] == path]


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def _serve(self):
        storage, path = self.server, self.path.partition("?")[0]
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        storage.requests.append((self.path, self.headers))
        fault = storage.faults[path].popleft() if storage.faults[path] else None
        content = storage.objects.get(path)
        if fault in (STALL, CUT):
            if self.command == "GET":
                self._answer(200, content[: len(content) // 2], length=len(content))
            if fault == STALL:
                storage.release.wait()
        elif fault == PAGE:
            self._answer(200, b"<h1>Sign in</h1>", headers={"Content-Type": "text/html"})
        elif isinstance(fault, str):
            self._answer(307, headers={"Location": fault})
        elif fault:
            self._answer(fault)
        elif self.command == "GET":
            self._answer(404 if content is None else 200, content or b"")
        elif "Content-Length" not in self.headers:
            self._answer(411)
        elif content is not None and self.headers["If-None-Match"] == "*":
            self._answer(412)
        else:
            storage.objects[path] = sent
            self._answer(201)

    do_GET = do_PUT = _serve

    def _answer(self, status, content=b"", length=None, headers=None):
        self.send_response(status)
        self.send_header("Content-Length", length or len(content))
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def running_storage():
    with Storage() as storage:
        threading.Thread(target=storage.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield storage
        finally:
            storage.release.set()
            storage.shutdown()
