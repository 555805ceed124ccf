"""Machines and queues."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from schemas.base import Model, Name, Text

Attributes = dict[str, bool | int | float | str | list[str]]


class OperatingSystem(StrEnum):
    AIX = "AIX"
    BSD = "BSD"
    LINUX = "LINUX"
    HPUX = "HPUX"
    IRIX = "IRIX"
    MACOS = "MACOS"
    SUNOS = "SUNOS"
    TRU64 = "TRU64"
    UNIXWARE = "UNIXWARE"
    WIN = "WIN"
    WINNT = "WINNT"
    OTHER_OS = "OTHER_OS"


class CpuArchitecture(StrEnum):
    ALPHA = "ALPHA"
    ARM = "ARM"
    ARM64 = "ARM64"
    CELL = "CELL"
    PARISC = "PARISC"
    PARISC64 = "PARISC64"
    X86 = "X86"
    X64 = "X64"
    IA64 = "IA64"
    MIPS = "MIPS"
    MIPS64 = "MIPS64"
    PPC = "PPC"
    PPC64 = "PPC64"
    PPC64LE = "PPC64LE"
    SPARC = "SPARC"
    SPARC64 = "SPARC64"
    OTHER_CPU = "OTHER_CPU"


class Version(Model):
    major: str
    minor: str

    @classmethod
    def parse(cls, text: str) -> "Version":
        major, _, minor = text.partition(".")
        return cls(major=major, minor=minor)


class SlotInfo(Model):
    machine_name: str
    slots: int | None = None


class MachineInfo(Model):
    name: str
    available: bool
    """Whether it can run jobs now."""
    sockets: int = 1
    cores_per_socket: int = 1
    threads_per_core: int = 1
    load: float | None = None
    """The one-minute load average, not normalised."""
    phys_memory: int | None = None
    """KiB."""
    virt_memory: int | None = None
    """KiB, with swap."""
    machine_os: Annotated[OperatingSystem | None, Field(alias="machineOS")] = None
    machine_os_version: Annotated[Version | None, Field(alias="machineOSVersion")] = None
    machine_arch: CpuArchitecture | None = None
    attributes: Attributes = Field(default_factory=dict)
    """What else the scheduler knows, such as `slots`, `features`, `gpus`, `queues` and `state`."""


class MachineFilter(Model):
    name: list[Text] | None = None
    """Only these."""
    requirements: Text | None = None
    """A CEL expression over MachineInfo, such as `attributes.gpus > 0`."""
    limit: Annotated[int, Field(ge=1, le=1000)] | None = None
    """Without it, all machines come in one answer."""
    cursor: Name | None = None
    """The `next` of the page before."""


class QueueInfo(Model):
    name: str
    attributes: Attributes = Field(default_factory=dict)
    """What the scheduler knows, such as `default`, `maxWallclockTime` and `waitingJobs`."""
