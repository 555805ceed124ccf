"""What a DRMS offers."""

from contextlib import suppress

from app.engine.site import Site
from schemas.base import Model
from schemas.drms import ApplicationInfo, Capability, DrmsInfo, Health
from schemas.errors import TryLater
from schemas.machines import Version
from schemas.template import JobTemplate

_NEEDS = {
    Capability.CALLBACK: (),
    Capability.BULK_JOBS_MAXPARALLEL: (),
    Capability.JT_EMAIL: ("email", "emailOnTerminated"),
    Capability.JT_STAGING: ("stageInFiles", "stageOutFiles"),
    Capability.JT_DEADLINE: ("deadlineTime",),
    Capability.JT_MAXSLOTS: ("maxSlots",),
    Capability.JT_ACCOUNTINGID: ("accountingId",),
}
_RESERVING = (
    Capability.ADVANCE_RESERVATION,
    Capability.RESERVE_SLOTS,
    Capability.RT_STARTNOW,
    Capability.RT_DURATION,
    Capability.RT_MACHINEOS,
    Capability.RT_MACHINEARCH,
)
_EXTENSIONS = {
    "JobTemplate": "script application nodes slotsPerProcess exclusive labels dependencies staging substitutions "
    "requirements components nativeOptions",
    "JobInfo": "drms sessionName nativeId nativeState workingDirectory jobArrayId arrayIndex sweepValues labels "
    "confirmedAt retryOf",
    "ReservationTemplate": "requirements",
    "ReservationInfo": "reservationState annotation drms sessionName nativeId",
    "MachineInfo": "attributes",
    "QueueInfo": "attributes",
    "DrmaaNotification": "time drms jobSubState jobArrayId arrayIndex",
}


def attributes_of(model: type[Model]) -> list[str]:
    return sorted(field.alias or name for name, field in model.model_fields.items())


async def describe_drms(site: Site) -> DrmsInfo:
    version = None
    with suppress(TryLater):
        version = Version.parse((site.scheduler.last or await site.scheduler.get()).value.version)
    unsupported = site.unsupported_attributes()
    capabilities = [capability for capability, needs in _NEEDS.items() if not unsupported.keys() & needs]
    return DrmsInfo(
        name=site.name,
        adapter=site.settings.adapter,
        drms_name=site.adapter.traits.drms_name,
        version=version,
        drmaa_name="batchgate",
        drmaa_version=Version(major="2", minor="2"),
        capabilities=capabilities if site.why_no_reservations() else [*capabilities, *_RESERVING],
        job_categories=list(site.settings.categories),
        job_category_descriptions={
            name: category.description for name, category in site.settings.categories.items() if category.description
        },
        applications=[
            ApplicationInfo(name=application.name, version=application.version, description=application.description)
            for application in site.settings.applications
        ],
        supported_attributes=[name for name in attributes_of(JobTemplate) if name not in unsupported],
        unsupported_attributes=unsupported,
        extension_attributes={structure: names.split() for structure, names in _EXTENSIONS.items()},
        native_options=site.settings.native_options,
        accepting=site.accepting,
        health=Health(available=site.outage is None, confirmed_at=site.confirmed_at, detail=site.outage),
    )
