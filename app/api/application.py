"""The ASGI application."""

import asyncio
import ctypes
import gc
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from types import FrameType
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

from app.api import (
    arrays,
    bes,
    console,
    drms,
    events,
    files,
    health,
    identity,
    jobs,
    logs,
    monitoring,
    reservations,
    sessions,
    translation,
)
from app.api.openapi import describe_api
from app.api.problems import answer_with_problems
from app.config.settings import Settings, load_settings
from app.gateway import Gateway, run_gateway
from app.home import open_home

# Routes are tried in order, so the busiest come first.
_RESOURCES = (
    jobs,
    arrays,
    sessions,
    logs,
    files,
    drms,
    monitoring,
    reservations,
    events,
    translation,
    bes,
    health,
    identity,
    console,
)
_MALLOC_ARENA_MAX = -8
_DESCRIPTION = """Jobs on HPC batch systems, with the meaning of DRMAA v2 and the shape of OGSA-BES.

An attribute that is not set is absent. Instants are RFC 3339, spans are seconds, and memory is in KiB.
Errors are RFC 9457 problem documents, whose `code` is the DRMAA exception."""


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or load_settings(open_home())

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
        _keep_descriptors_from_jobs()
        _tune_interpreter()
        async with run_gateway(open_home(), settings) as gateway:
            _wake_clients_on_shutdown(gateway)
            yield {"gateway": gateway}

    app: FastAPI = FastAPIOffline(
        title="batchgate",
        version="1",
        description=_DESCRIPTION,
        routes=[route for resource in _RESOURCES for route in resource.router.routes],
        lifespan=lifespan,
        redoc_url=None,
        redirect_slashes=False,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.openapi = cache(lambda: describe_api(app))  # type: ignore[method-assign]
    answer_with_problems(app)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=[
                "Location",
                "Retry-After",
                "Content-Range",
                "Content-Disposition",
                "Accept-Ranges",
                "ETag",
            ],
        )
    return app


def _keep_descriptors_from_jobs() -> None:
    """A local job must not inherit the listening socket, or anything else that we were started with."""
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if descriptor > 2:
            with suppress(OSError):
                os.set_inheritable(descriptor, False)


def _wake_clients_on_shutdown(gateway: Gateway) -> None:
    """uvicorn waits for open requests before it ends the lifespan, so parked clients must hear of it first."""
    loop = asyncio.get_running_loop()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGINT)}

    def handle(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(gateway.hub.close)
        if callable(handler := handlers[signal.Signals(number)]):
            handler(number, frame)

    for number in handlers:
        signal.signal(number, handle)


def _tune_interpreter() -> None:
    with suppress(AttributeError):  # glibc would keep a heap for each thread, though only one runs at a time.
        ctypes.CDLL(None).mallopt(_MALLOC_ARENA_MAX, 1)
    gc.freeze()  # What exists now lives for ever, and need not be walked by each collection.
    gc.set_threshold(20_000, 1, 200)  # Rare, yet none has so many young objects that it stalls the loop.
    sys.setswitchinterval(0.001)  # A busy thread then keeps the event loop waiting no longer than this.
