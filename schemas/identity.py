"""Who is calling, and what they may do."""

from enum import StrEnum


class Scope(StrEnum):
    READ = "compute.read"
    CREATE = "compute.create"
    MODIFY = "compute.modify"
    CANCEL = "compute.cancel"
    RESERVE = "reserve"
    ADMIN = "admin"


DEFAULT_SCOPES = (Scope.READ, Scope.CREATE, Scope.MODIFY, Scope.CANCEL)
