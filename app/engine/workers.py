"""What the leader of a DRMS runs."""

from functools import partial

from app.config.settings import Settings
from app.engine.controller import run_controller
from app.engine.dependencies import run_dependencies
from app.engine.dispatcher import Dispatcher
from app.engine.hints import watch_hints
from app.engine.leadership import Worker
from app.engine.notifier import run_notifier
from app.engine.reconciler import Reconciler
from app.engine.reservations import run_reservations
from app.engine.site import Site
from app.engine.staging.stager import run_staging


def workers_for(site: Site, settings: Settings) -> list[Worker]:
    workers: list[Worker] = [
        lambda term: Reconciler(term).run(),
        lambda term: Dispatcher(term).run(),
        run_controller,
        run_dependencies,
        run_reservations,
        partial(run_staging, settings),
        partial(run_notifier, settings.outbound),
    ]
    return [*workers, watch_hints] if site.hints else workers
