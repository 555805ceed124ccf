"""The `[server]` table."""

from typing import Annotated, Self

from pydantic import IPvAnyNetwork, StringConstraints, model_validator

from app.config.section import Section


class Server(Section):
    """Relative paths start in the state folder."""

    tls_certificate: str | None = None
    tls_key: str | None = None
    proxies: list[IPvAnyNetwork] = []
    """The proxies in front, which do TLS, and whose `X-Forwarded-For` is believed."""
    root_path: Annotated[str, StringConstraints(pattern=r"^(/[A-Za-z0-9._~-]+)*$")] = ""
    """The prefix that a proxy takes off each path."""
    metrics_networks: list[IPvAnyNetwork] = []
    """From where `/metrics` may be read without a token."""
    audit_log: str = "audit.log"

    @model_validator(mode="after")
    def _key_has_certificate(self) -> Self:
        if self.tls_key and not self.tls_certificate:
            raise ValueError("tls_key needs tls_certificate")
        return self
