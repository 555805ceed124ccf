"""A `[drms.NAME]` table."""

from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, PositiveFloat, PositiveInt, StringConstraints, model_validator

from adapters.accounts import Account
from adapters.registry import adapter_class
from app.config.catalogue import Catalogue
from app.config.section import Section
from schemas.base import ONE_LINE
from schemas.template import VariableName

Folder = Annotated[str, StringConstraints(pattern=r"^(/|\{home\})[^\x00-\x1f]*$")]


class ReservationCaps(Section):
    max_slots: PositiveInt | None = None
    """The most slots in one reservation."""
    max_duration: PositiveInt = 7 * 86_400
    """The most seconds that one may last."""
    max_advance: PositiveInt = 366 * 86_400
    """The most seconds from now to its start."""
    max_per_user: PositiveInt = 32
    """How many a user may have at once."""


class DrmsSettings(Catalogue):
    model_config = ConfigDict(extra="allow")  # The rest is for the adapter, which refuses what it does not know.

    adapter: str
    env: dict[VariableName, Annotated[str, StringConstraints(pattern=ONE_LINE)]] = {}
    """For the scheduler's commands, PATH included."""
    work_root: Folder = "{home}/batchgate"
    """Holds job and session folders, and is shared with the nodes. `{home}` and `{user}` are the owner's."""
    hint_dir: Annotated[str, StringConstraints(pattern="^/")] | None = None
    """A shared folder of mode 1733, owned by the gateway, in which jobs say that they started or ended."""
    operator_account: str | None = None
    """Does what owners may not, such as suspending and reserving on Slurm."""
    native_options: list[str] = []
    """The keys that users may set in `nativeOptions`."""
    prologue: str | None = None
    """Shell text that runs before every program, such as `. /etc/profile`."""
    command_timeout: PositiveFloat = 30
    """Seconds after which a scheduler's command is killed."""
    poll_interval: PositiveFloat = 10
    """The most seconds between two listings of the queue while jobs are live."""
    record_grace: PositiveFloat = 90
    """Seconds to wait for a late exit record or for accounting, before an outcome counts as unknown."""
    job_table_share: Annotated[float, Field(gt=0, le=1)] = 0.5
    """How much of the scheduler's job table the gateway may fill."""
    reservations: ReservationCaps = ReservationCaps()

    @property
    def options(self) -> dict[str, Any]:
        return self.model_extra or {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        adapter = adapter_class(self.adapter)
        known = adapter.options.model_fields
        if unknown := sorted(set(self.options) - set(known)):
            keys = ", ".join(sorted([*type(self).model_fields, *known]))
            raise ValueError(f"unknown key {unknown[0]!r}: the {self.adapter} adapter takes {keys}")
        adapter.options(**self.options)
        for application in self.applications:
            if application.job_category not in (None, *self.categories):
                raise ValueError(f"{application.name} names the unknown category {application.job_category!r}")
        with_options = [name for name, category in self.categories.items() if category.native_options]
        if with_options and (reason := adapter.traits.unsupported.get("nativeOptions")):
            raise ValueError(f"the category {with_options[0]!r} has native_options. {reason}")
        return self

    def work_root_of(self, account: Account) -> str:
        return self.work_root.replace("{user}", account.name).replace("{home}", account.home).rstrip("/")
