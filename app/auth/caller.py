from typing import NamedTuple

from adapters.accounts import Account


class Caller(NamedTuple):
    user: str
    """Owns sessions and jobs."""
    account: Account
    """Runs them."""
    scopes: frozenset[str]
    expires_at: float
    shares_account: bool = False
    """Whether other users may run under the same account."""
