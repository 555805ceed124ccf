"""Runs every command and file operation, as a given account and in a clean environment."""

import asyncio
import os
import shlex
import shutil
import signal
from asyncio.subprocess import Process
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager, suppress
from functools import cache
from typing import NamedTuple, TypeVar

from adapters.accounts import Account
from adapters.linux import open_memory_file
from adapters.pipes import CHUNK, Pipes
from adapters.tasks import Tasks
from schemas.errors import DrmCommunication, TooManyRequests, TryLater

DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin"
MAX_OUTPUT = 512 * 2**20
MAX_STREAMS = 256
"""For each account."""

_WAIT_FOR_STREAM = 5
_GRACE = 2
_PARSED_AT_ONCE = 50_000
# sudo drops the environment, and anybody can read argv, so it travels as the first line of input.
_RESTORE_ENVIRONMENT = 'IFS= read -r line; eval "$line"; exec "$@"'

Overrides = Mapping[str, str | None]
Parsed = TypeVar("Parsed")


class Result(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def text(self) -> str:
        return self.stdout.decode(errors="replace")

    @property
    def words(self) -> str:
        """What the command had to say, on one line."""
        said = (self.stderr or self.stdout)[-2000:].decode(errors="replace").replace("\0", "")
        return " ".join(said.split()) or f"exit status {self.status}"


async def parsed(parse: Callable[[str], Parsed], output: str) -> Parsed:
    """A long output is parsed in a thread, so that the event loop goes on."""
    return parse(output) if len(output) < _PARSED_AT_ONCE else await asyncio.to_thread(parse, output)


class Stream(Pipes):
    process: Process

    def __init__(self, stdin: int, stdout: int, errors: int, patience: float) -> None:
        super().__init__(stdin, stdout, patience)
        self._errors = errors

    async def finish(self) -> Result:
        """End its input, and wait for the little that it still has to say."""
        self.end_input()
        said = await self.read_exactly(CHUNK)
        try:
            status = await asyncio.wait_for(self.process.wait(), self.patience)
        except TimeoutError:
            raise TryLater(f"A file operation did not end within {self.patience:g} s. Try again.") from None
        return Result(status, said, os.pread(self._errors, CHUNK, 0))


class _Command(NamedTuple):
    argv: list[str]
    env: dict[str, str]
    preamble: bytes = b""


class Runner:
    def __init__(self, env: Mapping[str, str] | None = None, timeout: float = 30, concurrency: int = 16) -> None:
        self.env = {"PATH": DEFAULT_PATH, **(env or {})}
        self.timeout = timeout
        self._turns = asyncio.Semaphore(concurrency)
        self._streams: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(MAX_STREAMS))
        self._leaving = Tasks()

    async def run(
        self,
        argv: Sequence[str],
        account: Account,
        *,
        input: bytes = b"",
        env: Overrides | None = None,
        timeout: float | None = None,
    ) -> Result:
        """Run a command to its end. An override of None removes a variable."""
        timeout = timeout or self.timeout
        command = self._command(argv, account, env, timeout)
        async with self._turns:
            with (
                _memory_file(command.preamble + input) as stdin,
                _memory_file() as out,
                _memory_file() as err,
            ):
                process = await _start(command, stdin, out, err)
                try:
                    async with asyncio.timeout(timeout):
                        status = await process.wait()
                except TimeoutError:
                    raise DrmCommunication(f"{argv[0]} did not finish within {timeout:g} s.") from None
                finally:
                    _kill(process)
                return Result(status, _contents(out), _contents(err))

    @asynccontextmanager
    async def stream(self, argv: Sequence[str], account: Account) -> AsyncIterator[Stream]:
        """A command on pipes, for as long as it makes progress. It should tidy up and end when they close."""
        command, turns = self._command(argv, account), self._streams[account.name]
        try:
            async with asyncio.timeout(_WAIT_FOR_STREAM):
                await turns.acquire()
        except TimeoutError:
            raise TooManyRequests(f"Your account has {MAX_STREAMS} files or logs open. Close some, or wait.") from None
        with ExitStack() as ours:
            ours.callback(turns.release)
            errors = ours.enter_context(_memory_file())
            (stdin, feed), (drain, stdout) = os.pipe(), os.pipe()
            stream = ours.enter_context(closing(Stream(feed, drain, errors, self.timeout)))
            try:
                stream.process = await _start(command, stdin, stdout, errors)
            finally:
                os.close(stdin)
                os.close(stdout)
            try:
                with suppress(BrokenPipeError):
                    await stream.write(command.preamble)
                yield stream
            finally:
                if stream.process.returncode is None:
                    self._leaving.spawn(self._see_off(stream.process, account))

    async def _see_off(self, process: Process, account: Account) -> None:
        """Closed pipes do not end a command that is stuck, as on a FIFO that took a file's place."""
        for name in ("TERM", "KILL"):
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), _GRACE)
                return
            # As its own account, which also works through sudo.
            await self.run(["/bin/sh", "-c", 'kill -s "$0" -- "-$1"', name, str(process.pid)], account)

    def detach(self, argv: Sequence[str], account: Account, input: bytes) -> int:
        """Start a command in a session of its own, to outlive the gateway. The caller reaps the pid."""
        command = self._command(argv, account)
        setsid = _system_tool("setsid")  # Not every Python's posix_spawn can do that itself.
        with _memory_file(command.preamble + input) as stdin:
            return os.posix_spawn(
                setsid,
                [setsid, *command.argv],
                command.env,
                file_actions=[
                    (os.POSIX_SPAWN_DUP2, stdin, 0),
                    (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                    (os.POSIX_SPAWN_DUP2, 1, 2),
                ],
                setsigmask=(),
                setsigdef=(signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP),
            )

    def _command(
        self, argv: Sequence[str], account: Account, overrides: Overrides | None = None, timeout: float = 0
    ) -> _Command:
        identity = {
            "HOME": account.home,
            "USER": account.name,
            "LOGNAME": account.name,
            "SHELL": account.shell,
        }
        wanted = {**identity, **self.env, **(overrides or {})}
        env = {name: value for name, value in wanted.items() if value is not None}
        if account.uid == os.geteuid():
            return _Command(list(argv), env)
        if os.geteuid() == 0:
            # setpriv prefers an account or a group whose name is these digits, so they are made too long for one.
            groups = ",".join(f"{gid:040}" for gid in account.groups)
            switch = [f"--reuid={account.uid:040}", f"--regid={account.gid:040}", f"--groups={groups}"]
            return _Command([_system_tool("setpriv"), *switch, "--", *argv], env)
        if timeout:  # We may not signal another account's process.
            argv = [_system_tool("timeout"), "-s", "KILL", f"{timeout + 1:g}", *argv]
        exports = shlex.join(["export", *(f"{name}={value}" for name, value in env.items())])
        shell = ["/usr/bin/env", "-i", "/bin/sh", "-c", _RESTORE_ENVIRONMENT, "sh"]
        sudo = [_system_tool("sudo"), "-n", "-u", account.name, "--"]
        return _Command([*sudo, *shell, *argv], {"PATH": DEFAULT_PATH}, f"{exports}\n".encode())


@cache
def _system_tool(name: str) -> str:
    if path := shutil.which(name, path=DEFAULT_PATH):
        return path
    raise TryLater(f"The gateway needs {name} to run this. Ask the site to install it.")


async def _start(command: _Command, stdin: int, stdout: int, stderr: int) -> Process:
    try:
        return await asyncio.create_subprocess_exec(
            *command.argv,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            env=command.env,
            cwd="/",
            start_new_session=True,
        )
    except OSError as error:
        raise TryLater(f"Cannot run {command.argv[0]}: {error.strerror}.") from error


def _kill(process: Process) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def _memory_file(content: bytes = b"") -> Iterator[int]:
    """Unlike a pipe, it gives a command its whole input even if the gateway dies."""
    descriptor = open_memory_file()
    try:
        if content:
            os.pwrite(descriptor, content, 0)
        yield descriptor
    finally:
        os.close(descriptor)


def _contents(descriptor: int) -> bytes:
    size = os.fstat(descriptor).st_size
    if size > MAX_OUTPUT:
        raise DrmCommunication(f"A command printed more than {MAX_OUTPUT} bytes.")
    return os.pread(descriptor, size, 0) if size else b""
