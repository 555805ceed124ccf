"""Serves the API."""

import copy
import resource
from typing import Any

import uvicorn
from uvicorn.config import LOGGING_CONFIG

from app.config.settings import SetupError, load_settings
from app.gateway import prepare_state
from app.home import URL_FILE, open_home


def serve(host: str, port: int, workers: int) -> None:
    """Raises SetupError."""
    home = open_home()
    settings = load_settings(home)
    if workers > 1 and settings.database_url is None:
        raise SetupError("Several workers need PostgreSQL. Set database_url, or leave out --workers.")
    prepare_state(home, settings)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    (home / URL_FILE).write_text(f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{port}")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65536), most))  # Each parked client takes one.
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
        proxy_headers=False,
        backlog=8192,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=2,
    )


def _logging() -> dict[str, Any]:
    config = copy.deepcopy(LOGGING_CONFIG)
    for name in ("app", "adapters"):
        config["loggers"][name] = {"handlers": ["default"], "level": "INFO", "propagate": False}
    return config
