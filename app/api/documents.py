"""Reads the job documents that routes take, whatever their kind."""

import asyncio
from typing import Any, TypeVar

from pydantic import ValidationError

from app.api.call import LARGE_BODY, Call
from app.api.problems import invalid
from app.services.submission import Options
from app.translate.batch import Batch
from schemas.arrays import ArrayRequest
from schemas.base import Model
from schemas.template import JobTemplate

Document = TypeVar("Document", bound=Model)


def parse(model: type[Document], data: Any) -> Document:
    try:
        return model.model_validate(data, by_name=False)
    except ValidationError as error:
        raise invalid(error.errors(include_url=False, include_input=False), model) from None


async def read_batch(call: Call, model: type[JobTemplate] | type[ArrayRequest]) -> Batch:
    data = await call.json()
    large = len(await call.body()) > LARGE_BODY
    document = await asyncio.to_thread(parse, model, data) if large else parse(model, data)
    return Batch.of_job(document) if isinstance(document, JobTemplate) else Batch.of_array(document)


async def submit_options(call: Call) -> Options:
    return Options(await call.idempotency_key(), "respond-async" in call.headers.get("prefer", "").lower())
