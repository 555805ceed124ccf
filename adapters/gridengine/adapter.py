import grp
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from cachetools import TTLCache

from adapters.accounts import Account
from adapters.contract import Adapter, Context, JobRef, Observation, SchedulerInfo, Submission, Traits
from adapters.gridengine import cluster, commands, jobs
from adapters.gridengine.accounting import parse_accounting
from adapters.gridengine.client import Client
from adapters.gridengine.listing import Listing, number_of
from adapters.gridengine.output import NO_QUEUE, failure
from adapters.gridengine.reservations import GridEngineReservations
from adapters.launch.script import Dialect
from adapters.runner import Result
from adapters.words import parts
from schemas.drms import NativeSubmission
from schemas.errors import DeniedByDrms, DrmCommunication, GatewayError, InvalidArgument
from schemas.machines import MachineInfo, QueueInfo
from schemas.states import Action

_CONTROL = {
    Action.HOLD: ["qhold"],
    Action.RELEASE: ["qrls"],
    Action.SUSPEND: ["qmod", "-sj"],
    Action.RESUME: ["qmod", "-usj"],
    Action.TERMINATE: ["qdel"],
}
_GONE = re.compile(r"does not exist|do not exist|invalid queue or job|already in deletion")
_TAKEN = re.compile(r"offers only [ghq]c:|offers only q.:slots|reserved")
_HOST_IS_DOWN = re.compile(r"requests unknown resource \((\w+_(free|used)|\w*load_\w+)\)")
_FEW_SCANS = 4
_UNLIMITED = 1_000_000

# Outside an array, SGE_TASK_ID is "undefined". A script that could not even write its record parks itself,
# because accounting may come too late to tell it from a job that was deleted while it waited.
_SETUP = (
    "_bg_index=${SGE_TASK_ID#undefined} _bg_slots=$NSLOTS; [ ${NHOSTS:-1} = 1 ] || _bg_slots=; "
    f"trap '[ -e \"$_bg_record\" ] || exit {jobs.PARKING_STATUS}' EXIT"
)


class GridEngineAdapter(GridEngineReservations, Adapter):
    traits = Traits(
        drms_name="Grid Engine",
        dialect=Dialect(
            task="${_bg_index:-1}",
            native_id="$JOB_ID${_bg_index:+.$_bg_index}",
            placement="$HOSTNAME $_bg_slots $QUEUE",
            reserved_statuses=(99, jobs.PARKING_STATUS),
            setup=_SETUP,
        ),
        always_recall=False,  # qacct reads all of the cluster's history, and may be 15 s behind.
    )
    options = commands.GridEngineOptions

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.client = Client(context)
        self.settings = commands.GridEngineOptions(**context.options)
        self._queues: dict[str, cluster.Queue] = {}
        self._access_lists: dict[str, set[str]] = {}
        self._recent: TTLCache[tuple[str, ...], str] = TTLCache(10_000, ttl=60)
        self._listing = Listing(self.client, context.instance)

    async def _setting(self, *argv: str) -> str:
        """For what rarely changes."""
        if (output := self._recent.get(argv)) is None:
            output = self._recent[argv] = await self.client.read(argv, str, nothing="defined")
        return output

    async def describe(self) -> SchedulerInfo:
        settings = await self.client.read(["qconf", "-sconf"], str)
        limits = dict(re.findall(r"^(max_\w+) +([0-9]+)", settings, re.MULTILINE))
        if not limits.keys() >= {"max_aj_tasks", "max_jobs"}:
            raise DrmCommunication("qconf did not show Grid Engine's configuration.")
        version = re.search(r"^\S+ ([0-9]+\.\S+).*\nusage:", await self._setting("qstat", "-help"), re.MULTILINE)
        return SchedulerInfo(
            version=version[1] if version else "",
            max_group_size=int(limits["max_aj_tasks"]) or _UNLIMITED,
            max_script_bytes=4 * 2**20,  # Ours: it has no limit, but each task reads the whole script.
            max_jobs=int(limits["max_jobs"]) or _UNLIMITED,
        )

    def native(self, submission: Submission) -> NativeSubmission:
        argv = commands.qsub_argv(submission, self.settings, [queue.wallclock for queue in self._queues.values()])
        return NativeSubmission(command=argv, input=submission.script.text())

    async def submit(self, submission: Submission) -> list[str]:
        result = await self._qsub(submission)
        if result.status and NO_QUEUE in result.words:
            await self.check(submission)  # It says why, and passes if that may change.
            result = await self._qsub(submission, "-w", "n")
        if result.status:
            raise failure("qsub", result)
        return commands.parse_submitted(result.text, submission.script.size)

    async def check(self, submission: Submission) -> None:
        """Grid Engine also finds no queue for a job that merely has to wait for reserved slots, or for a host."""
        result = await self._qsub(submission, "-w", "v")
        reasons = result.stderr.decode(errors="replace")
        if not result.status or _HOST_IS_DOWN.search(reasons):
            return
        if not (_TAKEN.search(reasons) and await self.reservation_ids()):
            raise failure("qsub", result)

    async def _qsub(self, submission: Submission, *options: str) -> Result:
        request = submission.request
        if request.wallclock:
            await self._known_queues()
        together = request.slots > 1 and (request.nodes == 1 or request.slots_per_process > 1)
        if together and commands.environment_of(request, self.settings) == self.settings.parallel_environment:
            await self._need_one_host(self.settings.parallel_environment)
        native = self.native(submission)
        return await self.client.run([*native.command, *options], submission.account, native.input)

    async def _need_one_host(self, environment: str) -> None:
        shown = await self.client.read(["qconf", "-sp", environment], str, nothing="is not a parallel")
        if shown and "$pe_slots" not in shown:
            raise InvalidArgument(
                f"The parallel environment {environment} may spread a job over hosts in any way. "
                "Leave nodes and slotsPerProcess out."
            )

    async def list_jobs(self, accounts: Sequence[str]) -> list[Observation]:
        return await self._listing.everything()

    async def look_up(self, refs: Sequence[JobRef]) -> list[Observation]:
        return await self._listing.only(refs)

    async def recall(self, refs: Sequence[JobRef]) -> list[Observation]:
        found = await self.look_up(refs)  # It may only have lost its tag.
        listed = {job.native_id for job in found}
        scans = [[number] for number in {number_of(ref) for ref in refs if ref.native_id not in listed}]
        if len(scans) > _FEW_SCANS:
            scans = [[f"*.{self.context.instance}*", "-b", commands.date_time(self._listing.horizon(), "start")]]
        for scan in scans:
            queues = await self._known_queues()
            with suppress(GatewayError):  # It also fails if it has no record yet.
                parse = partial(parse_accounting, instance=self.context.instance, queues=queues)
                found += await self.client.read(["qacct", "-j", *scan], parse)
        return found

    async def _known_queues(self) -> dict[str, cluster.Queue]:
        self._queues = self._queues or await self.client.queues()
        return self._queues

    async def control(self, action: Action, account: Account, refs: Sequence[JobRef]) -> None:
        """The exit status does not tell whether anything changed, and a job that has ended is no error."""
        for part in parts(commands.job_words(ref.native_id for ref in refs)):
            result = await self.client.run([*_CONTROL[action], *part], account)
            if result.status:
                error = failure(_CONTROL[action][0], result)
                if isinstance(error, DeniedByDrms) or not _GONE.search(result.text):
                    raise error
        if action == Action.RELEASE and any(ref.native_id in self._listing.system_holds for ref in refs):
            raise DeniedByDrms("The site's operators hold the job, and only they can release it. Ask them.")

    async def machines(self) -> list[MachineInfo]:
        groups = re.findall(r"^@\S+$", await self._setting("qconf", "-shgrpl"), re.MULTILINE)
        members = {group: set((await self._setting("qconf", "-shgrp_resolved", group)).split()) for group in groups}
        return await self.client.read(["qhost", "-xml", "-q", "-F"], lambda text: cluster.parse_machines(text, members))

    async def queues(self) -> list[QueueInfo]:
        queues = await self.client.queues()
        if lists := sorted({name for queue in queues.values() for name in queue.allowed + queue.denied}):
            self._access_lists = await self.client.read(["qconf", "-su", ",".join(lists)], cluster.parse_access_lists)
        self._queues = queues
        return await self.client.read(["qstat", "-xml", "-g", "c"], partial(cluster.queue_infos, queues=queues))

    async def may_use(self, account: Account, queue: QueueInfo) -> bool:
        """Whether supplementary groups count depends on the release, so here they only ever let somebody in."""

        def is_in(lists: Sequence[str], groups: Sequence[int]) -> bool:
            spellings = {account.name}
            for gid in groups:
                with suppress(KeyError):
                    spellings.add(f"@{grp.getgrgid(gid).gr_name}")
            return any(spellings & self._access_lists.get(name, set()) for name in lists)

        rules = self._queues.get(queue.name, cluster.Queue(queue.name))
        if rules.denied and is_in(rules.denied, [account.gid]):
            return False
        return not rules.allowed or is_in(rules.allowed, account.groups)
