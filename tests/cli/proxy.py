"""A faulty network in front of a gateway."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


@contextmanager
def proxy(target, fault=lambda request: None):
    """Gives its URL and the requests that it has seen.

    `fault` sees each request. It gives `lose` to drop the answer, `cut` to drop half of it, `busy` for a 503, or None.
    """
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            seen.append(self)
            content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if (what := fault(self)) == "busy":
                return self.send_error(503)
            answer = upstream.request(self.command, self.path, headers=dict(self.headers), content=content)
            if what != "lose":
                with suppress(ConnectionError):
                    self.send_response(answer.status_code)
                    for name in answer.headers.keys() & {"content-type", "content-range", "etag"}:
                        self.send_header(name, answer.headers[name])
                    self.send_header("Content-Length", len(answer.content))
                    self.end_headers()
                    self.wfile.write(answer.content[: len(answer.content) // 2 if what == "cut" else None])
            return None

        do_GET = do_POST = do_PUT = do_DELETE = forward

        def log_message(self, *_):
            pass

    with (
        httpx.Client(base_url=target, verify=False, trust_env=False, timeout=120) as upstream,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
    ):
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()
