"""System calls that `os` lacks in Pythons that are built for old systems, such as conda's."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)
_MFD_CLOEXEC = 1
_SYS_PIDFD_OPEN = 434


def _checked(descriptor: int) -> int:
    if descriptor < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return descriptor


def open_memory_file() -> int:
    return _checked(_libc.memfd_create(b"batchgate", _MFD_CLOEXEC))


def open_process(pid: int) -> int:
    """A descriptor that becomes readable when the process ends, even if it is not our child."""
    return _checked(_libc.syscall(_SYS_PIDFD_OPEN, pid, 0))
