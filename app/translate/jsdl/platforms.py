"""JSDL's names for operating systems and processors, beside DRMAA's."""

from schemas.machines import CpuArchitecture as Cpu
from schemas.machines import OperatingSystem as System

# The first name of each is the one that we write.
_SYSTEMS = {
    System.AIX: "AIX",
    System.BSD: "BSDUNIX FreeBSD NetBSD OpenBSD",
    System.LINUX: "LINUX",
    System.HPUX: "HPUX",
    System.IRIX: "IRIX",
    System.MACOS: "MACOS",
    System.SUNOS: "SunOS Solaris",
    System.TRU64: "Tru64_UNIX",
    System.UNIXWARE: "SCO_UnixWare SCO_OpenServer",
    System.WIN: "WIN98 WIN95 Windows_R_Me",
    System.WINNT: "WINNT Windows_2000 Windows_XP",
    System.OTHER_OS: """other ATTUNIX DGUX DECNT OpenVMS MVS OS400 OS_2 JavaVM MSDOS WIN3x WINCE NCR3000
        NetWare OSF DC_OS Reliant_UNIX Sequent U6000 ASERIES TandemNSK TandemNT BS2000 Lynx XENIX VM
        Interactive_UNIX GNU_Hurd OS9 MACH_Kernel Inferno QNX EPOC IxWorks VxWorks MiNT BeOS HP_MPE NextStep
        PalmPilot Rhapsody Dedicated OS_390 VSE TPF Caldera_Open_UNIX z_OS""",
}
_PROCESSORS = {
    Cpu.X86: "x86 x86_32 i386 i686",
    Cpu.X64: "x86_64 x86-64 amd64",
    Cpu.IA64: "ia64",
    Cpu.PPC: "powerpc",
    Cpu.SPARC: "sparc",
    Cpu.PARISC: "parisc",
    Cpu.MIPS: "mips",
    Cpu.ARM: "arm",
    Cpu.OTHER_CPU: "other",
}
# JSDL names only the family of these.
FAMILY_OF = {
    Cpu.ARM64: Cpu.ARM,
    Cpu.PARISC64: Cpu.PARISC,
    Cpu.MIPS64: Cpu.MIPS,
    Cpu.PPC64: Cpu.PPC,
    Cpu.PPC64LE: Cpu.PPC,
    Cpu.SPARC64: Cpu.SPARC,
    Cpu.ALPHA: Cpu.OTHER_CPU,
    Cpu.CELL: Cpu.OTHER_CPU,
}

ANY_SYSTEM = {"unknown", "not_applicable"}
SYSTEM_BY_NAME = {name.lower(): key for key, names in _SYSTEMS.items() for name in [key, *names.split()]}
PROCESSOR_BY_NAME = {
    "aarch64": Cpu.ARM64,
    **{cpu.lower(): cpu for cpu in Cpu},
    **{name: cpu for cpu, names in _PROCESSORS.items() for name in names.split()},
}


def system_name(system: System) -> str:
    return _SYSTEMS[system].split()[0]


def processor_name(processor: Cpu) -> str:
    return _PROCESSORS[FAMILY_OF.get(processor, processor)].split()[0]
