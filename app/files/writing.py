"""Writes a file whole or not at all."""

import secrets
from collections.abc import AsyncIterable
from contextlib import suppress

from app.files.entries import DESCRIBE, parse_entries
from app.files.place import Place
from schemas.files import FileInfo

_CLOSE_PATIENCE = 600  # NFS writes all that it has cached when a file is closed.

# Input also ends when the gateway dies, so only the seal after the last byte shows that all has come.
RECEIVE_SEALED = """
receive_sealed() {
    (set -C && exec cat >"$1") && [ "$(tail -c ${#2} -- "$1")" = "$2" ] && truncate -s -${#2} -- "$1"
}
"""

_WRITE = rf"""{RECEIVE_SEALED}
umask 077
[ ! -d "$1" ] || {{ echo "Is a directory" >&2 && exit 1; }}
[ -d "${{1%/*}}/" ] || mkdir -p -- "${{1%/*}}" || exit
part=${{1%/*}}/.batchgate-$2.part
trap 'rm -f -- "$part"' EXIT
trap 'exit 1' TERM PIPE
receive_sealed "$part" "$2" || exit
if [ -e "$1" ] || [ -L "$1" ]; then printf old; else printf new; fi
if [ -f "$1" ]; then chmod --reference="$1" -- "$part" || exit; fi
if [ -n "$3" ]; then chmod u+x -- "$part" || exit; fi
mv -fT -- "$part" "$1" || exit
trap - EXIT
exec find "$1" {DESCRIBE}
"""


async def write_file(place: Place, chunks: AsyncIterable[bytes], executable: bool = False) -> tuple[FileInfo, bool]:
    """Returns the file, and whether it is new. One that is replaced keeps its mode."""
    seal = secrets.token_hex(16)
    async with place.shell(_WRITE, seal, "x" if executable else "") as stream:
        with suppress(BrokenPipeError):  # The result tells why.
            async for chunk in chunks:
                await stream.write(chunk)
            await stream.write(seal.encode())
        stream.patience = _CLOSE_PATIENCE
        result = await stream.finish()
    if result.status:
        raise place.failure("write", result)
    return next(parse_entries(result.stdout[3:])), result.stdout.startswith(b"new")
