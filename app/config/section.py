from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A table of `batchgate.toml`. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
