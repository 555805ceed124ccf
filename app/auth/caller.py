"""From what a token proves to who is calling."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # It loads pydantic, and the command line imports this to sign a token.
    from adapters.accounts import Account

LOCAL_ISSUER = "batchgate"


class Proof(NamedTuple):
    """What a verified token says, as far as the site's rules care. It holds no secret."""

    issuer: str
    subject: str
    scopes: list[str]
    claims: dict[str, list[str]]
    expires_at: float
    key_id: str = ""

    @property
    def is_local(self) -> bool:
        return self.issuer == LOCAL_ISSUER

    @property
    def user(self) -> str:
        """An issuer's URL has a colon, which no local subject has, and no `#`: so no two users are spelt alike."""
        return self.subject if self.is_local else f"{self.issuer}#{self.subject}"


class Caller(NamedTuple):
    user: str
    """Owns sessions and jobs."""
    account: "Account"
    """Runs them."""
    scopes: frozenset[str]
    expires_at: float
    shares_account: bool = False
    """Whether other users may run under the same account."""
    oversees: bool = False
    """An administrator, on one of the few routes that reach other users' jobs."""
