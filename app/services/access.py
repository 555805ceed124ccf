"""Finds a caller's own resources. Somebody else's are not found."""

from app.auth.caller import Caller
from app.gateway import Gateway
from app.ids import Kind
from app.store import arrays, jobs
from app.store.arrays import ArrayRow
from app.store.rows import JobRow
from app.store.tables import Session
from schemas.errors import DeniedByDrms, NotFound


def no_such_job(job_id: str) -> NotFound:
    return NotFound(f"You have no job {job_id!r}. Check the id; a job that was reaped is gone.")


def no_such_array(array_id: str) -> NotFound:
    return NotFound(f"You have no array {array_id!r}. Check the id; an array that was reaped is gone.")


def _reaches(caller: Caller, resource: JobRow | ArrayRow) -> bool:
    return resource.owner == caller.user or caller.oversees


async def own_job(gateway: Gateway, caller: Caller, job_id: str) -> JobRow:
    job = await gateway.db.peek(jobs.get_job, Kind.JOB.read(job_id))
    if job is None or not _reaches(caller, job):
        raise no_such_job(job_id)
    return job


async def own_array(gateway: Gateway, caller: Caller, array_id: str) -> ArrayRow:
    array = await gateway.db.peek(arrays.get_array, Kind.ARRAY.read(array_id))
    if array is None or not _reaches(caller, array) or array.building_at is not None:
        raise no_such_array(array_id)
    return array


def require_account(caller: Caller, resource: JobRow | ArrayRow | Session) -> None:
    """Before anything runs or is opened for a resource: the site may have mapped its user anew."""
    if resource.account != caller.account.name:
        raise DeniedByDrms(
            f"This was made under the account {resource.account}, and you now have {caller.account.name}. "
            "Use a new session."
        )
