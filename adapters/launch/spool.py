"""Keeps a group's script in its owner's work root, for schedulers that have no private place for it."""

import asyncio
import io
import tarfile
from collections.abc import Sequence

from adapters.accounts import Account
from adapters.launch.script import LaunchScript
from adapters.runner import Runner
from schemas.errors import DrmCommunication, TryLater

_UNPACK = 'umask 077 && mkdir -p "$0" && cd "$0" && exec tar -xmf -'
_SUFFIX = ".launch"


def script_path(script: LaunchScript, job_id: str) -> str:
    """Beside the job's record, with which it is removed."""
    return f"{script.work_root}/records/{job_id}{_SUFFIX}"


async def save_script(runner: Runner, account: Account, script: LaunchScript) -> None:
    """Replaces what an earlier submit of the same jobs left."""
    archive = await asyncio.to_thread(_archive, script.text().encode(), script.job_ids)
    try:
        result = await runner.run(["/bin/sh", "-c", _UNPACK, f"{script.work_root}/records"], account, input=archive)
    except DrmCommunication as error:  # The scheduler has not been asked, so there is no doubt.
        raise TryLater(f"Cannot save the job's script in {script.work_root}: {error.detail}") from error
    if result.status:
        raise TryLater(f"Cannot save the job's script in {script.work_root}: {result.words}")


async def discard_script(runner: Runner, account: Account, script: LaunchScript) -> None:
    paths = "\0".join(script_path(script, job_id) for job_id in script.job_ids)
    await runner.run(["xargs", "-0", "rm", "-f", "--"], account, input=paths.encode())


def _archive(text: bytes, job_ids: Sequence[str]) -> bytes:
    """One file with a hard link for each job, so that it goes with the last of them. tar makes all in one process."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for at, job_id in enumerate(job_ids):
            entry = tarfile.TarInfo(job_id + _SUFFIX)
            entry.mode = 0o600
            if at:
                entry.type, entry.linkname = tarfile.LNKTYPE, job_ids[0] + _SUFFIX
            else:
                entry.size = len(text)
            archive.addfile(entry, None if at else io.BytesIO(text))
    return packed.getvalue()
