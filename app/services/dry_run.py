"""Says what a job document would become, and all that would stop it, without running anything."""

import asyncio
import itertools
from collections.abc import Iterator
from contextlib import contextmanager

from adapters.contract import Submission
from app.auth.caller import Caller
from app.engine.site import Site
from app.gateway import Gateway
from app.services.admission import admit, with_sample_task
from app.services.drafts import parents_of, require_parents
from app.services.submission import check_count
from app.translate import rules
from app.translate.batch import Batch, Member
from app.translate.masking import masked
from app.translate.needs import shape_of
from schemas.drms import NativeSubmission, Translation
from schemas.errors import DeniedByDrms, Finding, InvalidArgument, UnsupportedAttribute

MEMBERS_SHOWN = 100
_MEMBERS_CHECKED = 5000
_SHAPES_CHECKED = 100
_BYTES_CHECKED = 4 * 2**20


class _Problems:
    """Each once, however many members have it."""

    def __init__(self) -> None:
        self.found: dict[tuple[str | None, str], Finding] = {}

    def add(self, *findings: Finding) -> None:
        for finding in findings:
            self.found.setdefault((finding.path, finding.message), finding)

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except (InvalidArgument, UnsupportedAttribute, DeniedByDrms) as error:
            self.add(*(error.problems or [Finding(message=error.detail)]))


async def dry_run(gateway: Gateway, caller: Caller, site: Site, batch: Batch) -> Translation:
    problems = _Problems()
    if batch.count or not batch.problems:
        with problems.noted():
            check_count(gateway, batch.count)
    members = await asyncio.to_thread(_first_members, site, batch, problems)
    shapes = {shape_of(member.template): member for member in reversed(members)}
    native = None
    with problems.noted():
        parents = {parent for member in members for parent, _ in parents_of(member.template)}
        await gateway.db.read(require_parents, caller.user, parents)
    for member in sorted(shapes.values(), key=lambda member: member.array_index)[:_SHAPES_CHECKED]:
        with problems.noted():
            submission = await admit(gateway, caller, site, member.template)
            if not any(rules.faults(member.template, site.settings)):
                alike = members if member is members[0] else [member]
                shown = await asyncio.to_thread(_native, site, submission, batch, alike)
                native = shown if member is members[0] else native
    return Translation(
        count=batch.count,
        is_array=batch.is_array,
        templates=[masked(member.template) for member in members[:MEMBERS_SHOWN]],
        warnings=batch.warnings,
        problems=[*batch.problems, *problems.found.values()],
        native=native,
    )


def _first_members(site: Site, batch: Batch, problems: _Problems) -> list[Member]:
    members, size, unsupported = [], 0, site.unsupported_attributes()
    with problems.noted():
        for member in itertools.islice(batch.members(), _MEMBERS_CHECKED):
            members.append(member)
            problems.add(
                *rules.unsupported(member.template, unsupported), *rules.faults(member.template, site.settings)
            )
            if (size := size + len(member.template.to_json())) > _BYTES_CHECKED:
                break
    return members


def _native(site: Site, submission: Submission, batch: Batch, members: list[Member]) -> NativeSubmission:
    """The first group, as far as the members that are shown go."""
    shape = shape_of(members[0].template)
    for member in members[: 1 if submission.request.components else MEMBERS_SHOWN]:
        if shape_of(member.template) == shape and not any(rules.faults(member.template, site.settings)):
            with_sample_task(submission, site, member.template, member.array_index if batch.is_array else None)
    limit = batch.max_parallel if site.adapter.traits.throttles else None
    return site.adapter.native(submission._replace(max_parallel=limit))
