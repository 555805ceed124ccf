"""One running gateway process: its store, its DRMSs and its background work."""

import multiprocessing
import os
import sys
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sqlalchemy import Engine

from adapters.tasks import Tasks, persevere
from app.auth.audit import AuditLog
from app.auth.authenticator import Authenticator
from app.auth.local import Keyring
from app.auth.reload import follow_files
from app.config.settings import Settings, SetupError
from app.engine.janitor import run_janitor
from app.engine.leadership import campaign
from app.engine.site import Site
from app.engine.workers import workers_for
from app.ids import IdSource
from app.store.connect import lock_sqlite, open_engine
from app.store.database import Database
from app.store.gateway import register_replica
from app.store.hub import Hub
from app.traffic import Tally
from schemas.errors import GatewayError, NotFound


@dataclass
class Gateway:
    home: Path
    settings: Settings
    db: Database
    hub: Hub
    ids: IdSource
    sites: dict[str, Site]
    authenticator: Authenticator
    audit: AuditLog
    traffic: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """By operation."""
    tasks: Tasks = field(default_factory=Tasks)
    """They are cancelled when the gateway stops."""

    def site(self, name: str) -> Site:
        if name not in self.sites:
            raise NotFound(f"There is no DRMS {name!r}. Choose one of: {', '.join(self.sites)}.")
        return self.sites[name]


def prepare_state(home: Path, settings: Settings) -> None:
    """Once for each `serve`, before any worker starts. Raises SetupError."""
    if settings.database_url is None and not lock_sqlite(home):
        raise SetupError(f"Another gateway is using {home}. Several replicas need PostgreSQL.")
    for name, drms in settings.drms.items():
        if drms.hint_dir and not os.access(drms.hint_dir, os.R_OK | os.W_OK):
            raise SetupError(f"The hint_dir of {name}, {drms.hint_dir}, must be a folder that the gateway owns.")
    Keyring(home)
    AuditLog(home / settings.server.audit_log)
    child = multiprocessing.get_context("fork").Process(
        target=_migrate, args=[open_engine(home, settings.database_url)]
    )
    child.start()
    child.join()
    if child.exitcode:
        sys.exit(1)


def _migrate(engine: Engine) -> None:
    """In a process of its own, since alembic would keep 10 MB for as long as the gateway runs."""
    from app.store.schema import migrate

    try:
        migrate(engine)
    except SetupError as error:
        sys.exit(f"Error: {error}")


@asynccontextmanager
async def run_gateway(home: Path, settings: Settings) -> AsyncIterator[Gateway]:
    hub = Hub()
    db = Database(open_engine(home, settings.database_url), hub)
    replica, last_id, statuses = await db.write(register_replica, settings.drms)
    sites = {status.name: Site(status, settings.drms[status.name], db) for status in statuses}
    authenticator, audit = Authenticator(home, settings), AuditLog(home / settings.server.audit_log)
    gateway = Gateway(home, settings, db, hub, IdSource(replica, last_id), sites, authenticator, audit)
    gateway.tasks.spawn(persevere(partial(follow_files, home, settings, authenticator)))
    if db.shared:
        from app.store.relay import relay_notices  # The driver takes memory that SQLite users can keep.

        gateway.tasks.spawn(relay_notices(db))
    gateway.tasks.spawn(persevere(partial(run_janitor, db, settings.retention)))
    for site in sites.values():
        gateway.tasks.spawn(persevere(partial(campaign, site, workers_for(site, settings))))
        gateway.tasks.spawn(_warm_up(site))
    try:
        yield gateway
    finally:
        gateway.tasks.cancel()
        await gateway.tasks.wait(2.5)
        db.close()


async def _warm_up(site: Site) -> None:
    """So that there is something to check jobs against, should the scheduler go away."""
    for cached in (site.scheduler, site.queues, site.machines):
        with suppress(GatewayError):
            await cached.get()
