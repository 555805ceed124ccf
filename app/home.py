"""The state folder. The command line imports this, so it imports nothing heavy."""

import os
from pathlib import Path

URL_FILE = "url"


def home_path() -> Path:
    if chosen := os.environ.get("BATCHGATE_HOME"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "batchgate"


def open_home() -> Path:
    """The state folder, created if need be, and closed to other accounts."""
    home = home_path()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if home.stat().st_mode & 0o077:
        home.chmod(0o700)
    return home
