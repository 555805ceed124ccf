"""`batchgate.toml`."""

import tomllib
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, StringConstraints, ValidationError, model_validator

from app.config.drms import DrmsSettings
from app.config.identity import Access, Issuer
from app.config.limits import Limits, Retention
from app.config.outbound import Outbound
from app.config.section import Section
from app.config.server import Server
from app.config.staging import StagingSettings
from app.home import SetupError as SetupError

FILE_NAME = "batchgate.toml"

DrmsName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$")]


class Settings(Section):
    database_url: str | None = None
    """A PostgreSQL URL. The default is SQLite in the state folder."""
    cors_origins: list[str] = []
    """The web origins whose pages may call the API."""
    drms: dict[DrmsName, DrmsSettings] = Field(default_factory=lambda: {"local": DrmsSettings(adapter="local")})
    limits: Limits = Limits()
    retention: Retention = Retention()
    outbound: Outbound = Outbound()
    staging: StagingSettings = StagingSettings()
    server: Server = Server()
    issuers: list[Issuer] = []
    access: Access = Access()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.issuers and "drms" not in self.model_fields_set:
            raise ValueError("a file that lists issuers must list its DRMSs, lest outsiders run jobs on this host")
        if len({issuer.issuer for issuer in self.issuers}) < len(self.issuers):
            raise ValueError("an issuer is listed twice: merge its tables")
        return self


def load_settings(home: Path) -> Settings:
    path = home / FILE_NAME
    try:
        return Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {})
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8, which TOML requires. Save it as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise SetupError(f"{path}: {error}") from None
    except ValidationError as error:
        faults = (
            (f"{'.'.join(map(str, fault['loc']))}: " if fault["loc"] else "")
            + ("unknown key" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, "))
            for fault in error.errors()
        )
        raise SetupError(f"{path}: {'; '.join(faults)}") from None
