"""Unix accounts."""

import os
import pwd
import threading
from typing import NamedTuple

from cachetools import TTLCache, cached

from schemas.errors import DeniedByDrms


class Account(NamedTuple):
    name: str
    uid: int
    gid: int
    groups: tuple[int, ...]
    home: str
    shell: str


@cached(TTLCache(10_000, ttl=60), lock=threading.Lock())
def find_account(name: str) -> Account:
    try:
        entry = pwd.getpwnam(name)
    except (KeyError, ValueError):
        raise DeniedByDrms(f"There is no account {name!r} on the gateway's host. Ask the site for one.") from None
    groups = tuple(os.getgrouplist(name, entry.pw_gid))
    return Account(entry.pw_name, entry.pw_uid, entry.pw_gid, groups, entry.pw_dir, entry.pw_shell or "/bin/sh")


def own_account() -> Account:
    """The account that this process runs as."""
    return find_account(pwd.getpwuid(os.geteuid()).pw_name)
