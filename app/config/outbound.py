"""The `[outbound]` table."""

from pydantic import IPvAnyNetwork

from app.config.section import Section


class Outbound(Section):
    allow: list[IPvAnyNetwork] = []
    """The loopback, private or link-local networks that staging and webhooks may reach."""
