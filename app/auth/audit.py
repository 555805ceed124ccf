"""The audit log: a line of JSON for each change, each read of a file, and each refusal."""

import json
import logging
import os
from datetime import UTC, datetime
from pathlib import Path

from app.auth.bucket import Bucket
from app.home import SetupError

log = logging.getLogger(__name__)

_REFUSALS_A_SECOND = 2
_REFUSALS_AT_ONCE = 1000


class AuditLog:
    def __init__(self, path: Path) -> None:
        """Raises SetupError."""
        self._path = path
        self._refusals = {known: Bucket(_REFUSALS_A_SECOND, _REFUSALS_AT_ONCE) for known in (True, False)}
        self._left_out = 0
        self._complaints = Bucket(1 / 60, 1)
        self.failures = 0
        try:
            self._append(b"")
        except OSError as error:
            raise SetupError(f"Cannot write the audit log {path}: {error.strerror}. Set server.audit_log.") from None

    def record(self, entry: dict[str, object]) -> None:
        known = {name: value for name, value in entry.items() if value is not None}
        line = json.dumps({"time": datetime.now(UTC).isoformat(timespec="milliseconds")} | known)
        try:
            self._append(f"{line}\n".encode())
        except OSError as error:
            self.failures += 1
            if self._complaints.take():
                log.error("Cannot write the audit log %s: %s", self._path, error.strerror)

    def record_refusal(self, entry: dict[str, object]) -> None:
        """Anybody can cause one, so only so many are written, lest they fill the disk.

        Those of strangers do not crowd out those of users.
        """
        if self._refusals[bool(entry.get("user"))].take():
            self.record(entry | {"refusalsLeftOut": self._left_out or None})
            self._left_out = 0
        else:
            self._left_out += 1

    def _append(self, line: bytes) -> None:
        """Opening it each time costs microseconds, and lets it be rotated and shared by workers."""
        descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, line)
        finally:
            os.close(descriptor)
