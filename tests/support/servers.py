"""Small HTTP servers on loopback, and a reader of event streams."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def receiver(respond=lambda request: (200, {}), host="127.0.0.1"):
    """Keeps each request in `.requests`. `respond` gives the status and headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
            self.status, headers = respond(self)
            server.requests.append(self)
            self.send_response(self.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((host, 0), Handler) as server:
        server.requests, server.url = [], f"http://{host}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def listening(client, after=None, **params):
    """The stream's messages, each with its id."""

    def messages():
        event_id = None
        for line in response.iter_lines():
            if line.startswith("id: "):
                event_id = int(line[4:])
            elif line.startswith("data: "):
                yield {"id": event_id, **json.loads(line[6:])}

    headers = {} if after is None else {"Last-Event-ID": str(after)}
    with client.stream("GET", "/v1/events", params=params, headers=headers) as response:
        assert response.status_code == 200, response.read()
        assert response.headers["content-type"].startswith("text/event-stream")
        yield messages()


def until(messages, is_last):
    heard = []
    for message in messages:
        heard.append(message)
        if is_last(message):
            return heard
    raise AssertionError(f"the stream ended after {heard}")
