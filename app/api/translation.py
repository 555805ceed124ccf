import asyncio

from fastapi import Response

from app.api.call import Call, answer
from app.api.documents import JSDL_BODIES, JSDL_JSON, XML, JsdlQuery, read_batch
from app.api.parameters import DRMS, JOB, DrmsName, JobId
from app.api.routing import new_router, operation
from app.services.access import own_job
from app.services.dry_run import dry_run
from app.services.jobs import shown_template
from app.translate import jsdl
from schemas.arrays import ArrayRequest
from schemas.drms import Translation
from schemas.errors import InvalidArgument
from schemas.identity import Scope
from schemas.template import JobTemplate

router = new_router("Documents")


class XmlResponse(Response):
    media_type = XML


@router.post(
    DRMS + "/translate",
    response_model=Translation,
    **operation(Scope.READ, bodies={"application/json": (JobTemplate, ArrayRequest), **JSDL_BODIES}, large=True),
)
async def translate_document(call: Call, drms: DrmsName, options: JsdlQuery) -> Response:
    """Try a template, an array request or JSDL without running it. Whatever would stop it is in `problems`."""
    site = call.gateway.site(drms)
    try:
        batch = await read_batch(call, site, options, None)
    except InvalidArgument as error:
        if error.status != 422 or not error.problems:
            raise
        return answer(Translation(count=0, is_array=False, templates=[], warnings=[], problems=error.problems))
    return await asyncio.to_thread(answer, await dry_run(call.gateway, call.caller, site, batch))


@router.get(JOB + "/template", response_model=JobTemplate, **operation(Scope.READ))
async def get_job_template(call: Call, job_id: JobId) -> Response:
    """Read a job's template as it was submitted, with credentials masked. `Accept` can ask for JSDL instead."""
    return await _document(call, job_id, "application/json")


@router.get(JOB + "/jsdl", response_class=XmlResponse, **operation(Scope.READ))
async def get_job_jsdl(call: Call, job_id: JobId) -> Response:
    """Read any job as JSDL, with credentials masked. `Accept: application/jsdl+json` gives its JSON form."""
    return await _document(call, job_id, XML)


async def _document(call: Call, job_id: str, default: str) -> Response:
    template = await shown_template(call.gateway, await own_job(call.gateway, call.caller, job_id))
    preferred = call.headers.get("accept", "").partition(",")[0].partition(";")[0].strip().lower()
    if preferred == JSDL_JSON:
        return Response((await asyncio.to_thread(jsdl.to_json, template)).to_json(), media_type=JSDL_JSON)
    if XML in (preferred, default) or preferred == "text/xml":
        return XmlResponse(await asyncio.to_thread(jsdl.to_xml, template))
    return answer(template)
