"""Reads the job documents that routes take, whatever their kind."""

import asyncio
import re
from collections.abc import Callable, Iterator
from email.message import Message
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import Query
from pydantic import ValidationError

from app.api.call import Call
from app.api.problems import invalid
from app.engine.site import Site
from app.services.submission import Options
from app.translate import jsdl
from app.translate.batch import Batch, Member
from schemas.arrays import ArrayRequest
from schemas.base import Model
from schemas.errors import InvalidArgument, Unparsable
from schemas.jsdl import JobDefinition, JsdlOptions
from schemas.template import JobTemplate

XML = "application/xml"
JSDL_JSON = "application/jsdl+json"
JSDL_BODIES: dict[str, type[Model] | None] = {XML: None, "text/xml": None, JSDL_JSON: JobDefinition}

Native = type[JobTemplate] | type[ArrayRequest]
Document = TypeVar("Document", bound=Model)
JsdlQuery = Annotated[JsdlOptions, Query()]

_QUICK_JSDL = 16 * 1024
_QUICK_JSON = 32 * 1024
_SWEEP = re.compile(rb"sweep|\0|\\u", re.IGNORECASE)


async def read_batch(call: Call, site: Site, options: JsdlOptions, native: Native | None) -> Batch:
    """JSON is read as `native`, or with None as whichever it looks like."""
    body, (kind, charset) = await call.body(), _content_type(call)
    work: Callable[[], Batch]
    if kind.endswith(("/xml", "+xml")):
        work = partial(jsdl.from_xml, body, options, site.settings, charset)
    elif kind == JSDL_JSON:
        work = partial(jsdl.from_json, await call.json(), options, site.settings)
    else:
        if body.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"<":
            raise Unparsable(f"The body is not JSON. Send JSDL with `Content-Type: {XML}`.")
        if given := [name for name in JsdlOptions.model_fields if getattr(options, name) is not None]:
            name = JsdlOptions.model_fields[given[0]].alias
            raise InvalidArgument(f"The parameter {name} is for JSDL. A template has attributes instead.")
        work = partial(_native_batch, await call.json(), native)
        return await asyncio.to_thread(work) if len(body) > _QUICK_JSON else work()
    # Even a small document can have costly XPath, if it has or may hide a sweep.
    return await asyncio.to_thread(work) if len(body) > _QUICK_JSDL or _SWEEP.search(body) else work()


def _content_type(call: Call) -> tuple[str, str | None]:
    text = call.headers.get("content-type", "")
    if ";" not in text:
        return text.strip().lower(), None
    header = Message()
    header["content-type"] = text
    return header.get_content_type(), header.get_content_charset()


def _native_batch(data: Any, model: Native | None) -> Batch:
    is_array = isinstance(data, dict) and bool(data.keys() & {"jobTemplate", "jobTemplates"})
    if model is JobTemplate and is_array:
        raise InvalidArgument("This is an array request. Post it to the session's arrays, or post the template alone.")
    model = model or (ArrayRequest if is_array else JobTemplate)
    if model is JobTemplate:
        return Batch.of_job(_parsed(JobTemplate, data))
    if not (is_array and isinstance(listed := data.get("jobTemplates"), list)):
        return Batch.of_range(_parsed(ArrayRequest, data))
    request = _parsed(ArrayRequest, data | {"jobTemplates": listed[:1]})

    def members() -> Iterator[Member]:
        """One at a time: all at once would take gigabytes, and keep every other thread waiting."""
        for at, template in enumerate(listed):
            yield Member(at + 1, _parsed(JobTemplate, template, "jobTemplates", at))

    return Batch(len(listed), members, is_array=True, max_parallel=request.max_parallel)


def _parsed(model: type[Document], data: Any, *place: str | int) -> Document:
    try:
        return model.model_validate(data, by_name=False)
    except ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)[:200]
        raise invalid([{**fault, "loc": (*place, *fault["loc"])} for fault in faults], model) from None


async def submit_options(call: Call) -> Options:
    return Options(await call.idempotency_key(), "respond-async" in call.headers.get("prefer", "").lower())
