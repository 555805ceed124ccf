"""Paths and parameters that several routes share."""

from typing import Annotated

from fastapi import Path, Query

from schemas.jobs import MAX_WAIT, JobFilter, Paging
from schemas.states import Until

DRMS = "/v1/drms/{drms}"
SESSION = DRMS + "/sessions/{sessionName}"
JOB = "/v1/jobs/{jobId}"
ARRAY = "/v1/arrays/{jobArrayId}"

DrmsName = Annotated[str, Path(description="One of the gateway's DRMSs.", examples=["local"])]
SessionName = Annotated[
    str, Path(alias="sessionName", description="`default` is created on first use.", examples=["default"])
]
JobId = Annotated[str, Path(alias="jobId")]
ArrayId = Annotated[str, Path(alias="jobArrayId")]
Pages = Annotated[Paging, Query()]
Filter = Annotated[JobFilter, Query()]
WaitUntil = Annotated[Until, Query(description="A wait for the start also ends when the job does.")]
WaitTimeout = Annotated[float, Query(ge=0, le=MAX_WAIT, description="Seconds.")]
