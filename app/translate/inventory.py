"""What is worked out once for each list of machines: their JSON, and which of them meet an expression."""

import asyncio
import json
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cachetools import LRUCache

from schemas.errors import InvalidArgument, OutOfResource
from schemas.machines import MachineInfo

MAX_EXPRESSION = 4096
_EVALUATOR = str(Path(__file__).with_name("evaluator.py"))
_KILLED_BY_LIMITS = (-signal.SIGPROF, -signal.SIGABRT, -signal.SIGSEGV)


class Inventory:
    def __init__(self) -> None:
        self._rendered: tuple[Sequence[MachineInfo], list[str]] = (), []
        self._rendering = asyncio.Lock()
        self._asking = asyncio.Lock()
        self._evaluator: Process | None = None
        self._evaluated: Sequence[MachineInfo] | None = None
        """The machines that the evaluator has, and that the answers are about."""
        self._answers: LRUCache[str, frozenset[str] | str] = LRUCache(64)
        self._too_costly: LRUCache[str, str] = LRUCache(256)

    async def documents(self, machines: Sequence[MachineInfo]) -> list[str]:
        async with self._rendering:
            if self._rendered[0] is not machines:
                self._rendered = machines, await asyncio.to_thread(lambda: [each.to_json() for each in machines])
            return self._rendered[1]

    async def meeting(self, expression: str, machines: Sequence[MachineInfo]) -> frozenset[str]:
        """The names of the machines that meet a CEL expression."""
        if len(expression) > MAX_EXPRESSION:
            raise InvalidArgument(f"requirements: It is over {MAX_EXPRESSION} characters. Shorten it.")
        if (found := self._known(expression, machines)) is None:
            async with self._asking:
                if (found := self._known(expression, machines)) is None:
                    found = await self._ask(expression, machines)
        if isinstance(found, str):
            raise InvalidArgument(f"requirements: {found}")
        return found

    def _known(self, expression: str, machines: Sequence[MachineInfo]) -> frozenset[str] | str | None:
        return self._too_costly.get(expression) or (
            self._answers.get(expression) if machines is self._evaluated else None
        )

    async def _ask(self, expression: str, machines: Sequence[MachineInfo]) -> frozenset[str] | str:
        if self._evaluator is None or self._evaluator.returncode is not None:
            self._evaluated = None
            self._evaluator = await asyncio.create_subprocess_exec(
                sys.executable, "-P", _EVALUATOR, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, limit=2**26
            )
        evaluator, news = self._evaluator, ""
        assert evaluator.stdin and evaluator.stdout
        if machines is not self._evaluated:
            news = f"[{','.join(await self.documents(machines))}]"
            self._answers.clear()
        self._evaluator, self._evaluated = None, machines  # It is kept only if it answers.
        try:
            evaluator.stdin.write(f"{news}\n{json.dumps(expression)}\n".encode())
            line = await evaluator.stdout.readline()
        except BaseException:
            with suppress(ProcessLookupError):
                evaluator.kill()
            raise
        if line:
            self._evaluator, reply = evaluator, json.loads(line)
            found = self._answers[expression] = reply.get("fault") or frozenset(reply["names"])
            return found
        if (status := await evaluator.wait()) not in _KILLED_BY_LIMITS:
            raise OutOfResource(f"The process that evaluates requirements ended with status {status}. Try again.")
        self._too_costly[expression] = "It takes too much time or memory to evaluate. Simplify it."
        return self._too_costly[expression]
