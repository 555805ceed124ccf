"""One DRMS, as every replica knows it."""

import time
from collections.abc import Iterable, Sequence

from adapters.accounts import Account
from adapters.contract import Context, Observation, Request, Submission
from adapters.launch.records import read_records
from adapters.launch.script import LaunchScript
from adapters.registry import adapter_class
from adapters.reservations import Reserved, Reserving
from adapters.runner import Runner
from app.config.drms import DrmsSettings
from app.engine.cache import Cached, Dated
from app.store.database import Database
from app.store.rows import JobRow
from app.store.tables import Drms, Phase
from app.translate.hosts import Survey
from app.translate.inventory import Inventory
from schemas.errors import UnsupportedOperation
from schemas.machines import MachineInfo
from schemas.template import Component

_ROOT_CHECK_LASTS = 300
_NO_RESERVATIONS = "This scheduler has no advance reservations."


class Site:
    def __init__(self, status: Drms, settings: DrmsSettings, db: Database) -> None:
        self.name = status.name
        self.instance = status.instance
        self.settings = settings
        self.db = db
        self.accepting = status.accepting
        self.outage = status.outage
        """What went wrong, for as long as the scheduler does not answer."""
        self.confirmed_at = status.confirmed_at
        """When the last whole listing was taken."""

        self.runner = Runner(settings.env, settings.command_timeout)
        """For the scheduler's commands."""
        self.files = Runner(timeout=settings.command_timeout)
        """For users' files. It is a runner of its own, so that a hung scheduler does not block them."""
        context = Context(self.runner, self.instance, settings.options, settings.operator_account)
        self.adapter = adapter_class(settings.adapter)(context)
        self.hints = f"{settings.hint_dir}/{self.instance}." if settings.hint_dir else ""
        """How the paths of our hint files start."""

        self.scheduler = Cached(self.adapter.describe, 300)
        self.machines = Cached(self.adapter.machines, 10)
        self.queues = Cached(self.adapter.queues, 10)
        self.listing: Cached[list[Observation]] = Cached(lambda: self.adapter.list_jobs([]), settings.poll_interval)
        """The whole queue. The leader's reconciler keeps it fresh while jobs are live."""
        self.reservations: Cached[list[Reserved]] = Cached(lambda: self.reserving().reservations(), 10)
        self.reservation_prefix = f"bg-{self.instance}-"
        """How the native names of our reservations start."""
        self.inventory = Inventory()
        self._roots_checked: dict[tuple[str, str], float] = {}

    def follow(self, status: Drms) -> None:
        self.accepting, self.outage, self.confirmed_at = status.accepting, status.outage, status.confirmed_at

    def confirmation_of(self, job: JobRow) -> float:
        """When the scheduler last confirmed a job's state, or 0. A listing confirms all jobs that it has."""
        listed = job.phase == Phase.SUBMITTED and not job.missing
        return max(job.confirmed_at or 0, (listed and self.confirmed_at) or 0)

    def unsupported_attributes(self) -> dict[str, str]:
        reasons = dict(self.adapter.traits.unsupported)
        if not self.adapter.traits.dialect.component_launcher:
            reasons["components"] = "This scheduler has no heterogeneous jobs."
        if not isinstance(self.adapter, Reserving):
            reasons["reservationId"] = _NO_RESERVATIONS
        return reasons

    def reserving(self) -> Reserving:
        if not isinstance(self.adapter, Reserving):
            raise UnsupportedOperation(_NO_RESERVATIONS)
        return self.adapter

    def why_no_reservations(self) -> str | None:
        return self.adapter.why_no_reservations() if isinstance(self.adapter, Reserving) else _NO_RESERVATIONS

    async def survey(self, parts: Iterable[Component], machines: Sequence[MachineInfo]) -> Survey:
        expressions = [part.requirements for part in parts if part.requirements]
        return Survey(machines, {text: await self.inventory.meeting(text, machines) for text in expressions})

    async def foreign_reservations(self, max_age: float | None = None) -> Dated[list[Reserved]]:
        """Those that were not made through this gateway."""
        existing, at = await self.reservations.get(max_age)
        return Dated([other for other in existing if not other.name.startswith(self.reservation_prefix)], at)

    def new_submission(self, tag: str, account: Account, work_root: str, request: Request) -> Submission:
        """A group with no tasks yet."""
        script = LaunchScript(self.adapter.traits.dialect, tag, work_root, self.hints, request.rerunnable)
        return Submission(tag, account, request, script)

    async def check_work_root(self, account: Account, work_root: str) -> None:
        """Create it as its owner. This also shows whether we can act as that account at all."""
        if time.time() - self._roots_checked.get((account.name, work_root), 0) > _ROOT_CHECK_LASTS:
            await read_records(self.files, account, work_root, [])
            self._roots_checked[account.name, work_root] = time.time()
