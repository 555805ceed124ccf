"""The state folder. The command line imports this, so it imports nothing heavy."""

import os
from collections.abc import Callable
from pathlib import Path

URL_FILE = "url"


class SetupError(Exception):
    """The gateway cannot start, and the message says how to mend that."""


def home_path() -> Path:
    if chosen := os.environ.get("BATCHGATE_HOME"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "batchgate"


def open_home(root_may_visit: bool = False) -> Path:
    """The state folder, created if need be, and closed to other accounts. Raises SetupError."""
    home = home_path()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = home.stat()
        # Whoever owns it could swap the key, and files made by another account would lock the gateway out.
        if status.st_uid != os.geteuid() and not (root_may_visit and os.geteuid() == 0):
            raise SetupError(f"{home} belongs to another account, of uid {status.st_uid}. Run this as that account.")
        if status.st_mode & 0o077:
            home.chmod(0o700)
    except OSError as error:
        raise SetupError(f"Cannot use {home} as the state folder: {error.strerror}. Set BATCHGATE_HOME.") from None
    return home


def stamp_of(path: Path) -> tuple[int, ...] | None:
    """Changes whenever the file does. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


def write_whole(path: Path, text: str, publish: Callable[[Path, Path], None] = os.replace) -> None:
    """Write a private file that nobody ever sees in part."""
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}")
    try:
        with open(draft, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            if os.geteuid() == 0:  # It is for the folder's owner.
                os.fchown(file.fileno(), path.parent.stat().st_uid, -1)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)
