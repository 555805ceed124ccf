import re
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from pydantic import NonNegativeInt

from adapters.accounts import Account
from adapters.contract import Adapter, Context, JobRef, Observation, Options, SchedulerInfo, Submission, Traits
from adapters.htcondor import commands, jobs, machines
from adapters.launch.spool import discard_script, save_script
from adapters.runner import Runner, parsed
from adapters.words import parts
from schemas.drms import NativeSubmission
from schemas.errors import DeniedByDrms, DrmCommunication, GatewayError, InvalidArgument
from schemas.machines import MachineInfo, QueueInfo
from schemas.states import Action

_JOBS_PER_COMMAND = 500
_MAX_SCRIPT_BYTES = 16 * 2**20
_LIMITS = ("$INT(MAX_JOBS_PER_SUBMISSION)", "$INT(MAX_JOBS_PER_OWNER)", "$INT(MAX_JOBS_SUBMITTED)")
_ENV = {
    "LC_ALL": "C",
    # A factory makes its jobs later, and until then they would seem to be gone.
    "_CONDOR_SUBMIT_FACTORY_JOBS_BY_DEFAULT": "false",
}
# The schedd tests the constraint and acts in one step, so a hold cannot hit a job that has just started.
_CONTROL = {
    Action.HOLD: ("condor_hold", f"JobStatus == {jobs.IDLE}"),
    Action.RELEASE: ("condor_release", f"JobStatus == {jobs.HELD}"),
    Action.SUSPEND: ("condor_suspend", f"JobStatus == {jobs.RUNNING}"),
    Action.RESUME: ("condor_continue", f"JobStatus == {jobs.SUSPENDED}"),
    Action.TERMINATE: ("condor_rm", f"JobStatus != {jobs.REMOVED}"),
}


class HTCondorOptions(Options):
    kill_wait: NonNegativeInt = 30
    """Seconds from SIGTERM to SIGKILL when a job is removed or evicted, if its machine allows that many."""


class HTCondorAdapter(Adapter):
    traits = Traits(
        drms_name="HTCondor",
        dialect=commands.DIALECT,
        unsupported={
            "queueName": "HTCondor has no named queues.",
            "exclusive": "HTCondor has no portable way to ask for a whole machine.",
            "emailOnStarted": "Not every release of HTCondor can send mail when a job starts.",
        },
        throttles=False,
        spans_hosts=False,
        suspends_while_starting=False,  # The status would change, and the job go on.
        always_recall=False,
    )
    options = HTCondorOptions

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._kill_wait = HTCondorOptions(**context.options).kill_wait
        self._files = Runner(timeout=self.runner.timeout)  # A hung home folder must not block the queries.

    async def _ask(self, argv: Sequence[str]) -> str:
        result = await self.runner.run(argv, self.context.observer, env=_ENV)
        if result.status:
            raise DrmCommunication(f"HTCondor did not answer: {result.words}")
        return result.text

    async def describe(self) -> SchedulerInfo:
        version = re.search(r"\$CondorVersion: (\S+)", await self._ask(["condor_version"]))
        settings = await self._ask(["condor_config_val", "-subsystem", "SCHEDD", "-macro", *_LIMITS])
        limits = [int(limit) for limit in re.findall(r"^[0-9]+$", settings, re.MULTILINE)]
        if not version or len(limits) != len(_LIMITS):
            raise DrmCommunication("HTCondor did not show its version and its limits.")
        return SchedulerInfo(version[1], max(min(limits), 1), _MAX_SCRIPT_BYTES, max_jobs=min(limits[1:]))

    def native(self, submission: Submission) -> NativeSubmission:
        description = commands.submit_description(submission, self._kill_wait)
        return NativeSubmission(command=["condor_submit", "-terse", "-"], input=description)

    async def submit(self, submission: Submission) -> list[str]:
        native = self.native(submission)
        await save_script(self._files, submission.account, submission.script)
        try:
            output = await self._condor_submit(native.command, native.input, submission.account)
        except (InvalidArgument, DeniedByDrms):  # No job is left whose reaping would remove it.
            with suppress(GatewayError):
                await discard_script(self._files, submission.account, submission.script)
            raise
        return commands.parse_submitted(output, submission.script.size)

    async def check(self, submission: Submission) -> None:
        argv = ["condor_submit", "-dry-run", "/dev/null", "-"]
        await self._condor_submit(argv, self.native(submission).input, submission.account)

    async def _condor_submit(self, argv: Sequence[str], description: str, account: Account) -> str:
        result = await self.runner.run(argv, account, input=description.encode(), env=_ENV)
        if result.status:
            raise commands.submit_failure(result)
        return result.text

    async def list_jobs(self, accounts: Sequence[str]) -> list[Observation]:
        return await self._jobs("condor_q", "-allusers")

    async def look_up(self, refs: Sequence[JobRef]) -> list[Observation]:
        if len(refs) > _JOBS_PER_COMMAND:
            return await self.list_jobs([])
        return await self._jobs("condor_q", "-allusers", "-constraint", _naming(refs))

    async def recall(self, refs: Sequence[JobRef]) -> list[Observation]:
        found = []
        for part in parts(refs, _JOBS_PER_COMMAND):  # The newest come first, and -match ends the search.
            found += await self._jobs("condor_history", "-match", str(len(part)), "-constraint", _naming(part))
        return found

    async def _jobs(self, *argv: str) -> list[Observation]:
        output = await self._ask([*argv, "-json", "-attributes", jobs.ATTRIBUTES])
        return await parsed(partial(jobs.parse_jobs, now=time.time()), output)

    async def control(self, action: Action, account: Account, refs: Sequence[JobRef]) -> None:
        command, condition = _CONTROL[action]
        for part in parts(refs, _JOBS_PER_COMMAND):
            argv = [command, "-constraint", f"{condition} && {_naming(part)}"]
            if error := commands.control_failure(await self.runner.run(argv, account, env=_ENV)):
                raise error

    async def machines(self) -> list[MachineInfo]:
        output = await self._ask(["condor_status", "-json", "-attributes", machines.ATTRIBUTES])
        return await parsed(machines.parse_machines, output)

    async def queues(self) -> list[QueueInfo]:
        return []


def _naming(refs: Sequence[JobRef]) -> str:
    return commands.constraint(ref.native_id for ref in refs)
