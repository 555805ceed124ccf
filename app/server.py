"""Serves the API."""

import copy
import logging
import resource
import signal
import socket
import ssl
import sys
from pathlib import Path
from typing import Any

import uvicorn
from uvicorn.config import LOGGING_CONFIG

from app.config.identity import is_loopback
from app.config.server import Server
from app.config.settings import FILE_NAME, load_settings
from app.gateway import prepare_state
from app.home import URL_FILE, SetupError, open_home


def serve(host: str, port: int, workers: int) -> None:
    """Raises SetupError."""
    home = open_home()
    settings = load_settings(home)
    server = settings.server
    if workers > 1 and settings.database_url is None:
        raise SetupError("Several workers need PostgreSQL. Set database_url, or leave out --workers.")
    check_exposure(host, server)
    certificate, key = tls_files(home, server)
    prepare_state(home, settings)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    scheme = "https" if certificate else "http"
    (home / URL_FILE).write_text(f"{scheme}://{f'[{reachable}]' if ':' in reachable else reachable}:{port}")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65536), most))  # Each parked client takes one.
    if not (sys.stdin and sys.stdin.isatty()):
        # Habit sends it after an edit, which the gateway notices by itself. SIG_IGN would pass on to jobs.
        signal.signal(signal.SIGHUP, lambda *_: None)
    uvicorn.run(
        "app.api.application:create_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        loop="uvloop",
        http="httptools",
        ws="none",
        lifespan="on",
        log_config=_logging(),
        access_log=False,
        server_header=False,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        ssl_ciphers="ECDHE+AESGCM:ECDHE+CHACHA20",
        proxy_headers=bool(server.proxies),
        forwarded_allow_ips=[str(network) for network in server.proxies],
        root_path=server.root_path,
        backlog=8192,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=2,
    )


def check_exposure(host: str, server: Server) -> None:
    """Tokens must not cross a network in the clear."""
    try:
        found = socket.getaddrinfo(host or None, 0, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError) as error:
        raise SetupError(f"Cannot find the address of {host!r}: {error}. Give --host an address.") from None
    if not (server.tls_certificate or server.proxies or all(is_loopback(str(entry[4][0])) for entry in found)):
        raise SetupError(
            f"Refusing to serve plain HTTP on {host!r}, beyond loopback. In the [server] table of {FILE_NAME}, set "
            "tls_certificate and tls_key, or list in proxies the address of the proxy in front that does TLS."
        )


def tls_files(home: Path, server: Server) -> tuple[str | None, str | None]:
    """The certificate and the key, once they have been seen to work."""
    certificate, key = (str(home / path) if path else None for path in (server.tls_certificate, server.tls_key))
    if certificate:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
        except OSError as error:
            raise SetupError(
                f"Cannot load the TLS certificate {certificate} with the key {key or 'in it'}: {error.strerror}. "
                "They must be a matching pair in PEM, with no passphrase, that the gateway's account can read."
            ) from None
    return certificate, key


def _is_news(record: logging.LogRecord) -> bool:
    """A download that must not go on is left unfinished on purpose."""
    return record.msg != "ASGI callable returned without completing response."


def _logging() -> dict[str, Any]:
    config = copy.deepcopy(LOGGING_CONFIG)
    config["loggers"]["uvicorn.error"]["filters"] = [_is_news]
    for name in ("app", "adapters"):
        config["loggers"][name] = {"handlers": ["default"], "level": "INFO", "propagate": False}
    return config
