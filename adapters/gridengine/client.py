"""Runs Grid Engine's commands so that they print in one known way."""

from collections.abc import Callable, Sequence

from adapters.accounts import Account
from adapters.contract import Context
from adapters.gridengine import cluster
from adapters.gridengine.output import failure
from adapters.runner import Overrides, Parsed, Result, parsed

_RESHAPING = ("SGE_DEBUG_LEVEL", "SGE_NOMSG", "SGE_ENABLE_MSG_ID", "SGE_DATE_FORMAT", "MORE_INFO", "LANGUAGE")
# A job gets none of these, unless it is submitted with -V.
_ENVIRONMENT: Overrides = {**dict.fromkeys(_RESHAPING), "LC_ALL": "C", "TZ": "UTC0", "SGE_SINGLE_LINE": "1"}


class Client:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def run(self, argv: Sequence[str], account: Account | None = None, input: str = "") -> Result:
        asker = account or self._context.observer
        return await self._context.runner.run(argv, asker, input=input.encode(), env=_ENVIRONMENT)

    async def read(self, argv: Sequence[str], parse: Callable[[str], Parsed], nothing: str = "") -> Parsed:
        """`nothing` is in the words with which the command fails if it merely has nothing to show."""
        result = await self.run(argv)
        if result.status and not (nothing and nothing in result.words):
            raise failure(argv[0], result)
        return await parsed(parse, result.text)

    async def queues(self) -> dict[str, cluster.Queue]:
        return await self.read(["qconf", "-sq", "*"], cluster.parse_queues, nothing="matches the phrase")
