"""A real job, sent the way that users' jobs go, by a gateway of its own, and reaped afterwards."""

import asyncio
import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from adapters.accounts import Account
from app.auth.caller import Caller
from app.config.settings import Settings
from app.engine.site import Site
from app.gateway import Gateway, run_gateway
from app.home import SetupError
from app.ids import Kind
from app.services import control, reaping, sessions, submission, waits
from app.services.access import own_job
from app.store.connect import open_engine
from app.store.schema import migrate
from app.translate.batch import Batch
from schemas.errors import InvalidState
from schemas.identity import DEFAULT_SCOPES
from schemas.jobs import JobInfo
from schemas.sessions import DEFAULT_SESSION
from schemas.states import Action, JobState, Until
from schemas.template import JobTemplate

_TIME_TO_END = 30


@asynccontextmanager
async def trial_gateway(settings: Settings) -> AsyncIterator[Gateway]:
    """It has its own store and tags, so it does not disturb the gateway that serves."""
    with tempfile.TemporaryDirectory(prefix="batchgate-doctor-") as folder:
        migrate(open_engine(Path(folder), None))
        async with run_gateway(Path(folder), settings) as gateway:
            yield gateway


async def run_trial_job(gateway: Gateway, site: Site, account: Account, patience: float) -> str:
    caller = Caller(account.name, account, frozenset(DEFAULT_SCOPES), expires_at=float("inf"))
    session = await sessions.own_session(gateway, caller, site.name, DEFAULT_SESSION)
    word = secrets.token_hex(8)
    template = JobTemplate(script=f'echo "{word} $(id -u)"', job_name="batchgate-doctor")
    job, _ = await submission.submit_job(gateway, caller, session, Batch.of_job(template), submission.Options())
    job_id = Kind.JOB.spell(job.id)
    try:
        waited = await waits.wait_for_job(gateway, caller, job_id, Until.TERMINATED, patience)
        if waited.timed_out:
            raise SetupError(
                f"After {patience:g} s it is still {_state_of(waited.job)} "
                "See to the scheduler's queue, or allow more time with --timeout."
            )
        output = await site.files.run(["cat", f"{waited.job.working_directory}/stdout"], account)
        if waited.job.job_state != JobState.DONE or f"{word} {account.uid}" not in output.text.splitlines():
            raise SetupError(
                f"It ended as {_state_of(waited.job)} Its output here is: {output.words}. "
                f"Check that {account.name} has the same uid on the nodes, and that they share {session.work_root}."
            )
        return f"{waited.job.native_id} ran as {account.name}, and its output was read back"
    finally:
        await asyncio.shield(_clear_away(gateway, caller, job_id))


def _state_of(job: JobInfo) -> str:
    return f"{job.job_state}{f' ({job.job_sub_state})' if job.job_sub_state else ''}. {job.annotation or ''}".strip()


async def _clear_away(gateway: Gateway, caller: Caller, job_id: str) -> None:
    job = await own_job(gateway, caller, job_id)
    with suppress(InvalidState):
        await control.control_job(gateway, job, Action.TERMINATE)
    if not (await waits.wait_for_job(gateway, caller, job_id, Until.TERMINATED, _TIME_TO_END)).timed_out:
        await reaping.reap_job(gateway, caller, job)
