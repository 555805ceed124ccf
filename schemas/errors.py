"""DRMAA's exceptions, and the problem document that carries them."""

from collections.abc import Sequence

from pydantic import ConfigDict

from schemas.base import Model


class Finding(Model):
    """One thing that is wrong with a document, or worth a warning."""

    message: str
    path: str | None = None
    """The attribute, parameter or XML element that it concerns."""
    line: int | None = None
    name: str | None = None
    """What to pass as `ignore` to waive it, where that is possible."""


class Problem(Model):
    """An error, as in RFC 9457."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "type": "about:blank",
                    "title": "Conflict",
                    "status": 409,
                    "code": "InvalidState",
                    "detail": "The job is RUNNING, and hold needs it to be QUEUED or REQUEUED.",
                }
            ]
        }
    )

    type: str
    title: str
    status: int
    code: str
    """The DRMAA exception without its suffix, such as `InvalidArgument`."""
    detail: str
    """The cause and the remedy."""
    problems: list[Finding] | None = None
    """Every fault that was found in a document."""


class GatewayError(Exception):
    code = "Internal"
    status = 500
    retry_after: int | None = None

    def __init__(self, detail: str, problems: Sequence[Finding] = ()) -> None:
        super().__init__(detail)
        self.detail = detail
        self.problems = list(problems)

    @classmethod
    def of(cls, problems: Sequence[Finding]) -> "GatewayError":
        """One error for all that is wrong with a document."""
        shown = [f"{found.path}: {found.message}" if found.path else found.message for found in problems[:5]]
        if len(problems) > len(shown):
            shown.append(f"And {len(problems) - len(shown)} more.")
        return cls(" ".join(shown), problems[:100])


class InvalidArgument(GatewayError):
    code = "InvalidArgument"
    status = 422


class Unparsable(InvalidArgument):
    status = 400


class NotFound(InvalidArgument):
    status = 404


class NameTaken(InvalidArgument):
    status = 409


class Gone(InvalidArgument):
    status = 410


class TooLarge(InvalidArgument):
    status = 413


class InvalidSession(GatewayError):
    code = "InvalidSession"
    status = 404


class InvalidState(GatewayError):
    code = "InvalidState"
    status = 409


class UnsupportedAttribute(GatewayError):
    code = "UnsupportedAttribute"
    status = 422


class UnsupportedOperation(GatewayError):
    code = "UnsupportedOperation"
    status = 422


class DeniedByDrms(GatewayError):
    code = "DeniedByDrms"
    status = 403


class Unauthenticated(DeniedByDrms):
    status = 401


class TryLater(GatewayError):
    code = "TryLater"
    status = 503
    retry_after = 2


class TooManyRequests(TryLater):
    status = 429
    retry_after = 1


class DrmCommunication(TryLater):
    """The scheduler gave no usable answer, so what was asked of it may or may not have happened."""

    code = "DrmCommunication"


class OutOfResource(TryLater):
    code = "OutOfResource"
