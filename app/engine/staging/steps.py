"""Carries out one step, at most once."""

import secrets
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing, suppress
from importlib.resources import files
from typing import NamedTuple

import httpx

from adapters.runner import Result, Stream
from app.engine.staging import web
from app.engine.staging.plan import Step, Verb
from app.engine.staging.tokens import replace_tokens
from app.files.place import Place, complaint
from app.files.reading import reading
from app.files.writing import RECEIVE_SEALED
from app.translate.masking import masked_location
from schemas.errors import GatewayError, InvalidArgument, NotFound, TooLarge, TryLater
from schemas.template import CreationFlag

_SCRIPT = RECEIVE_SEALED + files(__package__).joinpath("step.sh").read_text()
_FUNCTIONS = {
    Verb.COPY: "copy",
    Verb.WRITE: "receive",
    Verb.GET: "receive",
    Verb.SUBSTITUTE: "receive",
    Verb.PUT: "send",
    Verb.MAKE_EXECUTABLE: "make_executable",
    Verb.DELETE: "delete",
}
_NO_SOURCE, _EMPTY_SOURCE, _REFUSED = 3, 4, 5
_PATIENCE = 24 * 3600  # cp says nothing while it works.


class Missing(TryLater):
    """The source is not there, or not yet."""


class Empty(TryLater):
    pass


class Circumstances(NamedTuple):
    mark: str
    is_input: bool
    folder: str = ""
    """To be made first."""
    needs_content: bool = False


class Mover:
    def __init__(self, client: httpx.AsyncClient, most_bytes: int) -> None:
        self._client = client
        self._most_bytes = most_bytes

    async def carry_out(self, mark: Place, step: Step, how: Circumstances) -> None:
        """Raises TryLater for what may pass. An error gives only the cause: `describe` says of what."""
        seal = secrets.token_hex(16)
        source = "" if step.verb in (Verb.WRITE, Verb.GET) else step.source
        destination = "" if step.verb is Verb.PUT else step.destination
        flag = step.flag or ""
        if step.flag == CreationFlag.DONT_OVERWRITE:
            flag = "keep" if how.is_input else "refuse"
        arguments = (_FUNCTIONS[step.verb], source, destination, flag, seal, how.folder, "1" * how.needs_content)
        async with mark.shell(_SCRIPT, *arguments) as stream:
            stream.patience = _PATIENCE
            if await stream.read_line() == "go":
                with suppress(BrokenPipeError):  # The result tells why.
                    await self._play_our_part(step, mark._replace(path=step.file), stream)
                    await stream.write(seal.encode())
            if (result := await stream.finish()).status:
                raise _error(result)

    async def _play_our_part(self, step: Step, file: Place, stream: Stream) -> None:
        if step.verb is Verb.WRITE:
            await stream.write(step.source.encode())
        elif step.verb is Verb.PUT:
            only_new = step.flag == CreationFlag.DONT_OVERWRITE
            await web.put(self._client, step.destination, step.headers or {}, file, only_new)
        elif step.verb is Verb.GET:
            await self._pour(web.get(self._client, step.source, step.headers or {}), stream)
        else:
            await self._pour(_substituted(file, step.tokens or {}), stream)

    async def _pour(self, chunks: AsyncGenerator[bytes, None], stream: Stream) -> None:
        size = 0
        async with aclosing(chunks):
            async for chunk in chunks:
                if (size := size + len(chunk)) > self._most_bytes:
                    raise TooLarge(f"It is over the site's limit of {self._most_bytes} bytes.")
                await stream.write(chunk)


async def _substituted(file: Place, tokens: Mapping[str, str]) -> AsyncGenerator[bytes, None]:
    async with reading(file) as reader:
        chunks = reader.chunks(0, (await reader.open()).size)
        async for chunk in replace_tokens(chunks, tokens):
            yield chunk


def _error(result: Result) -> GatewayError:
    kind, cause = complaint(result)
    if result.status == _NO_SOURCE and kind is NotFound:
        return Missing("It does not exist.")
    if result.status == _EMPTY_SOURCE:
        return Empty("It is still empty.")
    return (InvalidArgument if result.status == _REFUSED else kind)(f"{cause}.")


def describe(step: Step) -> str:
    """What could not be done, to follow "Cannot"."""
    match step.verb:
        case Verb.COPY | Verb.GET | Verb.PUT:
            return f"copy {masked_location(step.source)} to {masked_location(step.destination)}"
        case Verb.WRITE:
            return f"write {step.file}"
        case Verb.SUBSTITUTE:
            return f"replace the tokens in {step.file}"
        case Verb.MAKE_EXECUTABLE:
            return f"make {step.file} executable"
        case Verb.DELETE:
            return f"delete {step.file}"
