"""How each route is guarded. It follows from the route's path, so that no route can forget it."""

import re
from typing import NamedTuple

from app.api.parameters import ARRAY, DRMS, JOB

ME = "/v1/me"
METRICS = "/metrics"

_CONTENT = re.compile(r"^/v1/events$|/files(/|$)|/std(out|err)$")
_OVERSEEN = {
    ("GET", "/v1/drms"),
    ("GET", DRMS + "/jobs"),
    ("GET", JOB),
    ("GET", ARRAY),
    ("GET", ARRAY + "/jobs"),
    ("POST", JOB + "/terminate"),
    ("POST", ARRAY + "/terminate"),
}
_QUERIES_BY_POST = ("/wait", "/translate", "/statuses", "/documents")


class Policy(NamedTuple):
    operation: str
    needs: frozenset[str] | None
    """The scopes, or None if it is public."""
    needs_account: bool
    overseen: bool
    """An administrator may use it, and on any user's jobs."""
    takes_tickets: bool
    is_stream: bool
    """It may stay open for long."""
    is_audited: bool
    is_metrics: bool


def policy_of(operation: str, method: str, path: str, needs: frozenset[str] | None) -> Policy:
    is_content = bool(_CONTENT.search(path))
    only_reads = method in ("GET", "HEAD") or path.endswith(_QUERIES_BY_POST)
    return Policy(
        operation,
        needs,
        needs_account=path != ME,
        overseen=(method, path) in _OVERSEEN,
        takes_tickets=is_content and only_reads,
        is_stream=is_content or path.endswith("/wait"),
        is_audited=is_content or not only_reads,
        is_metrics=path == METRICS,
    )
