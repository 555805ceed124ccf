"""Takes a new array: checks it, stores it, and waits a little for the scheduler's word."""

import asyncio
import itertools
import time
from collections.abc import Sequence
from contextlib import suppress

from adapters.contract import Submission
from app.auth.caller import Caller
from app.engine.handover import refusal_of
from app.engine.janitor import discard_array
from app.engine.site import Site
from app.engine.term import JOBS_PER_WRITE
from app.gateway import Gateway
from app.services.admission import admit, with_sample_task
from app.services.drafts import Draft, Drafter, store_drafts
from app.services.sessions import destroyed
from app.services.submission import PATIENCE, Options, check_batch, check_intake
from app.store import arrays, changes, jobs, keys, sessions, work
from app.store.rows import JobRow
from app.store.sql import Tx
from app.store.tables import Phase, Session
from app.translate.batch import Batch
from schemas.errors import GatewayError, Gone, TooLarge, TryLater
from schemas.states import HELD, LIVE, SubState
from schemas.template import JobTemplate

MAX_TEMPLATE_BYTES = 256 * 2**20
MAX_LINKS = 2_000_000
_FED_GRADUALLY = 10_000
_LARGE_TEMPLATE = 200_000
_SHAPES_TRIED = 32
_UNSENT = (Phase.READY, Phase.SUBMITTING)


async def submit_array(
    gateway: Gateway, caller: Caller, session: Session, batch: Batch, options: Options
) -> tuple[int, bool]:
    """The array's id, and whether the scheduler has as much of it as it gets for now."""
    site = gateway.site(session.drms)
    while True:
        if not (array_id := await gateway.db.peek(keys.earlier_resource, options.key)):
            check_batch(gateway, batch)
            await check_intake(gateway, caller, site, session, batch.count)
            array_id = await _ArrayBuilder(gateway, caller, site, session, batch).store(options)
        if (confirmed := await _confirm_array(gateway, site, array_id, options)) is not None:
            return array_id, confirmed


class _ArrayBuilder:
    """Stores an array a part at a time, so that other requests get their turn, and opens it with the last."""

    def __init__(self, gateway: Gateway, caller: Caller, site: Site, session: Session, batch: Batch) -> None:
        self._gateway, self._caller, self._site, self._session, self._batch = (
            gateway,
            caller,
            site,
            session,
            batch,
        )
        self._id, *job_ids = gateway.ids.take(batch.count + 1)
        self._members = zip(job_ids, batch.members(), strict=False)
        throttled = bool(batch.max_parallel) or batch.count > _FED_GRADUALLY
        self._drafter = Drafter(caller, site, session, self._id, throttled)
        self._phases: set[Phase] = set()
        self._links = 0
        self._admitted = self._tried = 0
        self._untried: list[Submission] = []
        self._large: list[JobTemplate] = []
        """Those whose script may be too long for the scheduler."""

    async def store(self, options: Options) -> int:
        db = self._gateway.db
        writing: asyncio.Future[int] | None = None
        try:
            for at in range(0, self._batch.count, JOBS_PER_WRITE):
                drafts = await asyncio.to_thread(self._draft_part) if self._batch.count > 20 else self._draft_part()
                await self._admit_new()
                if writing:
                    await writing
                last = at + JOBS_PER_WRITE >= self._batch.count
                writing = asyncio.ensure_future(db.write(self._store_part, drafts, at == 0, options if last else None))
            assert writing
            array_id = await writing
        except GatewayError:
            if writing:
                await asyncio.gather(writing, return_exceptions=True)
                await self._discard()
            raise
        if array_id != self._id:  # A twin of this request came first.
            await self._discard()
        return array_id

    async def _discard(self) -> None:
        if await self._gateway.db.write(arrays.mark_building, self._id, 0):
            await discard_array(self._gateway.db, self._id)

    def _draft_part(self) -> list[Draft]:
        own = self._batch.shared is None
        drafts = []
        for job_id, member in itertools.islice(self._members, JOBS_PER_WRITE):
            drafts.append(draft := self._drafter.draft(job_id, member, own_template=own))
            if len(draft.row.get("template", "")) > _LARGE_TEMPLATE:
                self._large.append(member.template)
            self._phases.add(draft.row["phase"])
            self._links += len(draft.parents) + len(member.template.labels or ())
            if self._drafter.stored_bytes > MAX_TEMPLATE_BYTES or self._links > MAX_LINKS:
                raise TooLarge(
                    f"The members together have over {MAX_TEMPLATE_BYTES} bytes of templates or "
                    f"{MAX_LINKS} dependencies and labels. Upload what they share, or split the array."
                )
        return drafts

    async def _admit_new(self) -> None:
        """With one shape the first group decides for all. With several, the scheduler is asked beforehand."""
        site, shapes, large = self._site, self._drafter.shapes, self._large
        for template in [*itertools.islice(shapes.values(), self._admitted, None), *large]:
            sample = with_sample_task(await admit(self._gateway, self._caller, site, template), site, template, 1)
            site.adapter.native(sample)
            if len(self._untried) + self._tried < _SHAPES_TRIED:
                self._untried.append(sample)
            await asyncio.sleep(0)
        self._admitted, self._large = len(shapes), []
        while len(shapes) > 1 and self._untried and not site.outage:
            self._tried += 1
            with suppress(TryLater, TimeoutError):
                await asyncio.wait_for(site.adapter.check(self._untried.pop()), 2)

    def _store_part(self, tx: Tx, drafts: Sequence[Draft], first: bool, options: Options | None) -> int:
        session, batch, now = self._session, self._batch, time.time()
        if first:
            template = batch.shared.to_json() if batch.shared else None
            columns = {
                "id": self._id,
                "session_id": session.id,
                "max_parallel": batch.max_parallel,
                "template": template,
            }
            arrays.insert_array(tx, columns | {"building_at": now, "reaped_failures": 0, "submission_time": now})
        if earlier := options and keys.earlier_resource(tx, options.key):
            return earlier
        if not sessions.is_open(tx, session.id):
            raise destroyed()
        if not arrays.mark_building(tx, self._id, None if options else now):
            raise TryLater("Storing the array took too long, and nothing of it is kept. Submit it again.")
        store_drafts(tx, session, drafts)
        if options:
            keys.remember(tx, options.key, self._id)
            changes.wake_engine(tx, session.drms, self._id, self._phases)
        return self._id


async def _confirm_array(gateway: Gateway, site: Site, array_id: int, options: Options) -> bool | None:
    db, until = gateway.db, time.monotonic() + PATIENCE
    with gateway.hub.listen(array_id) as bell:
        while progress := await db.peek(_array_progress, site.name, array_id):
            first, unsent, gradual = progress
            if first.native_id and (gradual or not unsent) and not options.respond_async:
                return True
            if refusal := refusal_of(first):
                if not await db.peek(arrays.has_member, array_id, LIVE):
                    await db.write(keys.forget, options.key, array_id)
                    await discard_array(db, array_id)
                    raise refusal
            elif options.respond_async or site.outage or not unsent or first.sub_state == SubState.POLICY:
                break
            if gateway.hub.closing or not await bell.wait(until - time.monotonic()):
                break
    if progress:
        with suppress(TryLater):
            await db.write(_announce_first_part, array_id)
        return bool(progress[0].native_id) and not options.respond_async
    if options.key and not await db.peek(keys.earlier_resource, options.key):
        return None
    raise Gone("This request made an array before, which has since been reaped. For a new one, use a new key.")


def _array_progress(tx: Tx, drms: str, array_id: int) -> tuple[JobRow, bool, bool] | None:
    """Its first member, whether any are yet to be sent, and whether it is fed in gradually."""
    ids = arrays.member_ids(tx, array_id, most=1)
    first = jobs.get_job(tx, ids[0]) if ids else None
    if not (first and (array := arrays.get_array(tx, array_id))):
        return None
    gradual = bool(array.max_parallel) or bool(arrays.member_ids(tx, array_id, most=1, skip=_FED_GRADUALLY))
    stays = array.max_parallel and first.state in HELD
    return first, not stays and bool(work.ids_in_lane(tx, drms, _UNSENT, array_id, most=1)), gradual


def _announce_first_part(tx: Tx, array_id: int) -> None:
    """The others are announced as they move on."""
    changes.amend(tx, arrays.member_ids(tx, array_id, most=JOBS_PER_WRITE), changes.announce)
