"""The `[outbound]` table."""

import ssl
from functools import cached_property
from typing import Self

from pydantic import IPvAnyNetwork, model_validator

from app.config.identity import load_authorities
from app.config.section import Section
from app.home import home_path


class Outbound(Section):
    allow: list[IPvAnyNetwork] = []
    """The loopback, private or link-local networks that staging and webhooks may reach."""
    ca_file: str | None = None
    """Certificate authorities to trust besides the system's."""

    @cached_property
    def trust(self) -> ssl.SSLContext:
        if not self.ca_file:
            return ssl.create_default_context()
        trust = load_authorities(home_path() / self.ca_file)
        trust.load_default_certs()
        return trust

    @model_validator(mode="after")
    def _can_be_loaded(self) -> Self:
        if self.ca_file:
            _ = self.trust  # A bad file stops the start, and not each job.
        return self
