"""From the names that systems give themselves to DRMAA's."""

from schemas.machines import CpuArchitecture, OperatingSystem

_ARCHITECTURES = {
    CpuArchitecture.X64: ("x86_64", "amd64"),
    CpuArchitecture.X86: ("x86", "i386", "i486", "i586", "i686", "intel"),
    CpuArchitecture.ARM64: ("aarch64", "arm64"),
    CpuArchitecture.ARM: ("arm", "armv6l", "armv7l", "arm7"),
    CpuArchitecture.PPC64LE: ("ppc64le",),
    CpuArchitecture.PPC64: ("ppc64",),
    CpuArchitecture.PPC: ("ppc",),
    CpuArchitecture.SPARC64: ("sparc64",),
    CpuArchitecture.IA64: ("ia64",),
}
_SYSTEMS = {
    OperatingSystem.LINUX: ("linux", "lx"),
    OperatingSystem.BSD: ("freebsd", "netbsd", "openbsd", "fbsd"),
    OperatingSystem.MACOS: ("darwin", "macos", "osx"),
    OperatingSystem.SUNOS: ("sunos", "solaris", "sol"),
    OperatingSystem.AIX: ("aix",),
    OperatingSystem.WINNT: ("windows", "win32"),
}


def architecture(name: str) -> CpuArchitecture:
    known = (kind for kind, names in _ARCHITECTURES.items() if name.lower() in names)
    return next(known, CpuArchitecture.OTHER_CPU)


def operating_system(name: str) -> OperatingSystem:
    known = (kind for kind, names in _SYSTEMS.items() if name.lower() in names)
    return next(known, OperatingSystem.OTHER_OS)
