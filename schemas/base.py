"""The base model and the value types that all documents share."""

from datetime import UTC, datetime
from typing import Annotated, Generic, TypeVar

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, Strict, StringConstraints
from pydantic.alias_generators import to_camel

# No operating system or database interface carries NUL.
NO_NUL = r"^[^\x00]*$"
ONE_LINE = r"^[^\x00-\x1f\x7f]*$"
MAX_COUNT = 2**31 - 1
MAX_AMOUNT = 2**50


def _in_utc(instant: datetime) -> datetime:
    if not 1970 < instant.year < 3000:
        raise ValueError("give an RFC 3339 instant between the years 1971 and 2999")
    return instant.astimezone(UTC)


Text = Annotated[str, StringConstraints(pattern=NO_NUL)]
Path = Annotated[str, StringConstraints(pattern=NO_NUL, min_length=1, max_length=4000)]
Name = Annotated[str, StringConstraints(pattern=ONE_LINE, min_length=1, max_length=255)]
Flag = Annotated[bool, Strict()]
Count = Annotated[int, Field(strict=True, ge=1, le=MAX_COUNT)]
Amount = Annotated[int, Field(strict=True, ge=1, le=MAX_AMOUNT)]
Instant = Annotated[AwareDatetime, AfterValidator(_in_utc)]


class Model(BaseModel):
    """A JSON document: camelCase keys, none unknown, and an absent key for UNSET."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        use_attribute_docstrings=True,
    )

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)


Item = TypeVar("Item")


class Page(Model, Generic[Item]):
    items: list[Item]
    next: str | None = None
    """Pass it as `cursor` for the next page. Absent on the last page."""


class Snapshot(Page[Item], Generic[Item]):
    as_of: datetime
    """When the scheduler said this. Answers come from a short cache."""
