"""Turns templates into the rows of new jobs, and stores those."""

import json
import socket
import time
from collections.abc import Sequence
from typing import NamedTuple

from app.auth.caller import Caller
from app.engine import lifecycle
from app.engine.site import Site
from app.ids import Kind
from app.store import changes, dependencies
from app.store.jobs import encode_pairs
from app.store.rows import own_folder, session_folder
from app.store.sql import Tx, Values
from app.store.tables import Phase, Session
from app.translate import rules
from app.translate.batch import Member
from app.translate.masking import masked_sweep_values
from app.translate.needs import shape_of, wallclock_limit
from app.translate.program import places_of
from schemas.errors import Finding, InvalidArgument, UnsupportedAttribute
from schemas.states import JobState, SubState
from schemas.template import Condition, JobTemplate

_USERS_TEXT = ("template", "labels", "job_name", "working_directory", "sweep_values")
_HOST = socket.gethostname()

Parents = Sequence[tuple[int, Condition]]


class Draft(NamedTuple):
    row: Values
    parents: Parents


class Drafter:
    """Drafts the jobs of one request."""

    def __init__(
        self, caller: Caller, site: Site, session: Session, array_id: int | None, throttled: bool = False
    ) -> None:
        self.shapes: dict[str, JobTemplate] = {}
        """A template of each shape that has been seen."""
        self.stored_bytes = 0
        self._caller = caller
        self._site = site
        self._session = session
        self._array_id = array_id
        self._throttled = throttled
        self._unsupported = site.unsupported_attributes()
        self._last: tuple[JobTemplate, Values, Parents] | None = None
        self._now = time.time()
        self._common: Values = {
            "owner": caller.user,
            "drms": site.name,
            "session_id": session.id,
            "lane": array_id or session.id,
            "unannounced": True,
            "submission_machine": _HOST,
            "submission_time": self._now,
        }
        if array_id:
            self._common |= {"array_id": array_id, "member_of": array_id}

    def draft(
        self,
        job_id: int,
        member: Member,
        own_template: bool = True,
        origin_id: int | None = None,
    ) -> Draft:
        """Raises for a template that breaks the rules."""
        template = member.template
        if not self._last or self._last[0] is not template:  # The members of a range all have the same.
            self._check(template, member.array_index)
            self.shapes.setdefault(shape_of(template), template)
            self._last = template, self._columns(template), parents_of(template)
        row = {"id": job_id, **self._last[1]}
        index = None
        if self._array_id:
            index = row["array_index"] = member.array_index
        if own_template:
            row["template"] = template.to_json()
        if member.sweep_values:
            row["sweep_values"] = json.dumps(masked_sweep_values(member.sweep_values, template))
        if template.working_directory:
            root = self._session.work_root
            folder = own_folder(root, origin_id or job_id, self._array_id, index)
            places = places_of(
                template, self._caller.account.home, session_folder(root, self._session.id), folder, index
            )
            row["working_directory"] = places.working
        self.stored_bytes += sum(len(row[name]) for name in _USERS_TEXT if name in row)
        return Draft(row, self._last[2])

    def _check(self, template: JobTemplate, index: int) -> None:
        refused = list(rules.unsupported(template, self._unsupported))
        if found := [*refused, *rules.faults(template, self._site.settings)]:
            if self._array_id:
                found = [Finding(path=f"{fault.path} of member {index}", message=fault.message) for fault in found]
            raise (UnsupportedAttribute if refused else InvalidArgument).of(found)

    def _columns(self, template: JobTemplate) -> Values:
        state = JobState.QUEUED_HELD if template.submit_as_hold else JobState.QUEUED
        stages_in, stages_out = _stages(template)
        phase = Phase.WAITING if template.dependencies else Phase.STAGE_IN if stages_in else Phase.READY
        row = {**self._common, "state": state, **lifecycle.entering(phase, state, self._throttled)}
        if phase == Phase.READY and self._site.outage:
            row |= lifecycle.because(SubState.DRMS_UNAVAILABLE, self._site.outage)
        row["history"] = changes.history_line(self._now, state)
        deadline = template.deadline_time and template.deadline_time.timestamp()
        optional = {
            "job_name": template.job_name,
            "labels": template.labels and encode_pairs(template.labels),
            "queue_name": template.queue_name,
            "deadline": deadline,
            "due_at": deadline,
            "wallclock_limit": wallclock_limit(template),
            "rerunnable": template.rerunnable,
            "stages_in": stages_in,
            "stages_out": stages_out,
            "reservation_id": template.reservation_id and Kind.RESERVATION.read(template.reservation_id),
        }
        return row | {name: value for name, value in optional.items() if value}


def _stages(template: JobTemplate) -> tuple[bool, bool]:
    """Whether there are files to see to before it runs, and after."""
    before, after = bool(template.stage_in_files or template.substitutions), bool(template.stage_out_files)
    for entry in template.staging or ():
        before = before or entry.source is not None or entry.content is not None
        after = after or entry.target is not None or bool(entry.delete_on_termination)
    return before, after


def parents_of(template: JobTemplate) -> Parents:
    parents: dict[tuple[int, Condition], None] = {}
    for wanted in template.dependencies or ():
        parent = Kind.JOB.read(wanted.job_id) if wanted.job_id else Kind.ARRAY.read(wanted.job_array_id or "")
        if not parent:
            raise _no_such_parent(wanted.job_id or wanted.job_array_id or "")
        parents[parent, wanted.condition] = None
    return list(parents)


def _no_such_parent(name: str) -> InvalidArgument:
    return InvalidArgument(f"dependencies: you have no job or array {name}. Check the id; it may have been reaped.")


def require_parents(tx: Tx, owner: str, parents: set[int]) -> None:
    if unknown := parents and parents - dependencies.owned_by(tx, owner, parents):
        raise _no_such_parent(f"{Kind.JOB.spell(min(unknown))} or {Kind.ARRAY.spell(min(unknown))}")


def store_drafts(tx: Tx, session: Session, drafts: Sequence[Draft]) -> None:
    waits = [
        {"parent_id": parent, "condition": condition, "job_id": draft.row["id"], "drms": session.drms}
        for draft in drafts
        for parent, condition in draft.parents
    ]
    require_parents(tx, session.owner, {parent for draft in drafts for parent, _ in draft.parents})
    changes.insert_jobs(tx, [draft.row for draft in drafts])
    dependencies.insert_dependencies(tx, waits)
