"""The documents about a caller. They are apart from the scopes, which the command line loads without pydantic."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from schemas.base import ONE_LINE, Model
from schemas.identity import Scope


class Me(Model):
    user: str
    """Owns your sessions and jobs."""
    issuer: str
    subject: str
    account: str | None = None
    """The Unix account that runs your jobs. Without one, every other call is refused."""
    shares_account: bool
    """Whether other users run under the account too, and so can reach your files from their jobs."""
    scopes: list[Scope]
    expires_at: datetime
    explanation: str
    """How you came by the account, or why you have none."""


class TicketRequest(Model):
    path: Annotated[str, StringConstraints(pattern=ONE_LINE, max_length=16_000), Field(examples=["/v1/events"])]
    """Of an event stream, a file, a folder or a log, percent-encoded and with its query."""


class Ticket(Model):
    url: str
    """Relative to the gateway's origin. It needs no token, and serves only this path and query."""
    expires_at: datetime
    """Until when it can be opened. Once open, it lasts for as long as your token does."""


class SignInRequest(Model):
    code: Annotated[str, StringConstraints(max_length=4000)]
    """From the link that `batchgate token USER --link` prints."""


class SignIn(Model):
    token: str
