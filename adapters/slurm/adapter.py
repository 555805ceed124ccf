import asyncio
import grp
import re
import secrets
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from adapters.accounts import Account, find_account
from adapters.contract import Context, JobRef, Observation, SchedulerInfo, Submission, Traits
from adapters.launch.script import Dialect, shell_source
from adapters.runner import Overrides, parsed
from adapters.slurm import commands, jobs, nodes
from adapters.slurm.reservations import SlurmReservations
from adapters.words import parts
from schemas.drms import NativeSubmission
from schemas.errors import DrmCommunication, GatewayError, InvalidArgument
from schemas.machines import MachineInfo, QueueInfo
from schemas.states import Action

_FILTERS = ("SQUEUE_", "SACCT_", "SCANCEL_", "SCONTROL_")


class SlurmAdapter(SlurmReservations):
    traits = Traits(
        drms_name="Slurm",
        dialect=Dialect(
            task="${SLURM_ARRAY_TASK_ID:-1}",
            native_id="${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}",
            placement="$SLURMD_NODENAME $SLURM_CPUS_ON_NODE $SLURM_JOB_PARTITION",
            # Some releases of srun do not inherit it by themselves.
            setup='[ -z "$SLURM_CPUS_PER_TASK" ] || export SRUN_CPUS_PER_TASK="$SLURM_CPUS_PER_TASK"',
            component_launcher=shell_source("component.sh", __package__),
        ),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._settings: dict[str, str] = {}
        # Variables that would filter or reshape the answers are dropped.
        self._query_env: Overrides = {name: None for name in self.runner.env if name.startswith(_FILTERS)} | {
            "LC_ALL": "C",
            "SLURM_TIME_FORMAT": "%s",
        }

    async def ask(self, argv: Sequence[str], account: Account | None = None, env: Overrides | None = None) -> str:
        """Run one of Slurm's commands in a fixed locale, and raise its failure as a typed error."""
        asker = account or self.context.observer
        result = await self.runner.run(argv, asker, env={**self._query_env, **(env or {})})
        if result.status:
            raise commands.failure(argv[0], result)
        return result.text

    async def describe(self) -> SchedulerInfo:
        settings = nodes.parse_settings(await self.ask(["scontrol", "show", "config"]))
        if not (settings.get("MaxArraySize", "") + settings.get("MaxJobCount", "")).isdigit():
            raise DrmCommunication("scontrol did not show Slurm's configuration.")
        self._settings = settings
        tuning = dict(re.findall(r"(\w+)=([0-9]+)", settings.get("SchedulerParameters", "")))
        highest_index = int(settings["MaxArraySize"]) - 1
        booted = settings.get("BOOT_TIME", "")
        return SchedulerInfo(
            version=settings.get("SLURM_VERSION", ""),
            max_group_size=max(min(highest_index, int(tuning.get("max_array_tasks", highest_index))), 1),
            max_script_bytes=int(tuning.get("max_script_size", 4 * 2**20)),
            max_jobs=int(settings["MaxJobCount"]),
            started_at=float(booted) + 1 if booted.isdigit() else None,  # It is cut to whole seconds.
        )

    def native(self, submission: Submission) -> NativeSubmission:
        request = commands.with_own_memory(submission.request, self._settings)
        argv = commands.sbatch_argv(submission._replace(request=request), time.time())
        return NativeSubmission(command=argv, input=submission.script.text())

    async def submit(self, submission: Submission) -> list[str]:
        return commands.parse_submitted(await self._sbatch(submission), submission.script.size)

    async def check(self, submission: Submission) -> None:
        await self._sbatch(submission, "--test-only")

    async def _sbatch(self, submission: Submission, *options: str) -> str:
        # Not through ask: the job inherits this environment.
        native = self.native(submission)
        argv = [native.command[0], *options, *native.command[1:]]
        result = await self.runner.run(argv, submission.account, input=native.input.encode())
        if result.status:
            raise commands.failure("sbatch", result)
        return result.text

    async def list_jobs(self, accounts: Sequence[str]) -> list[Observation]:
        if not await self._hides_jobs():
            return await self._squeue()
        listings = await asyncio.gather(*(self._squeue(f"--user={name}", asker=name) for name in accounts))
        return [job for listing in listings for job in listing]

    async def look_up(self, refs: Sequence[JobRef]) -> list[Observation]:
        # The controller filters by one id or one user; for two ids it sends the whole queue.
        numbers = {ref.native_id.partition("_")[0] for ref in refs}
        accounts = {ref.account for ref in refs}
        if len(accounts) > 1:
            return await self.list_jobs(sorted(accounts))
        account = accounts.pop()
        asker = account if await self._hides_jobs() else None
        if len(numbers) > 1:
            return await self._squeue(f"--user={account}", asker=asker)
        try:
            return await self._squeue(f"--jobs={refs[0].native_id if len(refs) == 1 else numbers.pop()}", asker)
        except InvalidArgument as error:
            if "Invalid job id" in error.detail:
                return []
            raise

    async def _hides_jobs(self) -> bool:
        if not self._settings:
            await self.describe()
        return "jobs" in self._settings.get("PrivateData", "") and self.context.operator is None

    async def _squeue(self, only: str | None = None, asker: str | None = None) -> list[Observation]:
        secret = secrets.token_urlsafe(6)
        argv = [
            "squeue",
            "--all",
            "--noheader",
            "--array",
            "--states=all",
            "--sort=i",
            *([only] if only else []),
        ]
        account = find_account(asker) if asker else None
        output = await self.ask(argv, account, {"SQUEUE_FORMAT2": jobs.queue_format(secret)})
        return await parsed(partial(jobs.parse_queue, secret=secret), output)

    async def recall(self, refs: Sequence[JobRef]) -> list[Observation]:
        if self._settings.get("AccountingStorageType") != "accounting_storage/slurmdbd":
            return []
        numbers = defaultdict(set)
        for ref in refs:
            numbers[ref.account].add(ref.native_id.partition("_")[0])
        found, release = [], nodes.release_of(self._settings.get("SLURM_VERSION", ""))
        for account, own in numbers.items():
            argv = ["sacct", "-nPXD", f"--format={jobs.ACCOUNTING_FIELDS}", f"--user={account}"]
            for part in parts(sorted(own)):
                output = await self.ask([*argv, f"--jobs={','.join(part)}"], find_account(account))
                found += jobs.parse_accounting(output, release)
        return found

    async def control(self, action: Action, account: Account, refs: Sequence[JobRef]) -> None:
        operator = self.context.operator
        by_command = defaultdict(list)
        for ref in refs:
            by_command[_control_command(action, ref, operator is not None)].append(ref.native_id)
        errors = []
        for command, ids in by_command.items():
            actor = operator if command[-1] in ("suspend", "resume") and operator else account
            for part in parts(commands.job_words(ids)):
                try:
                    await self.ask([*command, *part], actor)
                    if "--full" in command:  # That misses the steps on a heterogeneous job's other components.
                        with suppress(InvalidArgument):
                            await self.ask(["scancel", command[-1], *part], actor)
                except GatewayError as error:  # It may concern one job only.
                    if isinstance(error, DrmCommunication):
                        raise
                    errors.append(error)
        if errors:
            raise errors[0]

    async def machines(self) -> list[MachineInfo]:
        output = await self.ask(["scontrol", "--all", "--oneliner", "show", "node"])
        return await parsed(nodes.parse_machines, output)

    async def queues(self) -> list[QueueInfo]:
        return nodes.parse_queues(await self.ask(["scontrol", "--all", "--oneliner", "show", "partition"]))

    async def may_use(self, account: Account, queue: QueueInfo) -> bool:
        groups = queue.attributes.get("allowedGroups")
        if not isinstance(groups, list) or account.uid == 0:
            return True
        for name in groups:
            with suppress(KeyError):
                if grp.getgrnam(name).gr_gid in account.groups:
                    return True
        return False


def _control_command(action: Action, job: JobRef, as_operator: bool) -> tuple[str, ...]:
    """Owners may not suspend, but they may send the signals."""
    if action == Action.TERMINATE:
        return ("scancel",)
    if action == Action.SUSPEND and not as_operator:
        return ("scancel", "--full", "--signal=STOP")
    if action == Action.RESUME and job.native_state == "STOPPED":
        return ("scancel", "--full", "--signal=CONT")
    return ("scontrol", "uhold" if action == Action.HOLD else action.value)
