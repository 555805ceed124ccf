"""Evaluates CEL over machines, in a process of its own: nothing else can bound what an expression costs.

It reads two lines for each question, the machines as JSON (or nothing, for the same as before) and the
expression as a JSON string. It answers with one line of JSON, or dies if the expression costs too much.
"""

import gc
import json
import re
import resource
import signal
import sys
from typing import Any

from cel_expr_python import cel

CPU_SECONDS = 1
MEMORY_BYTES = 2**30

# Numbers are dynamic, so that they compare with and without a decimal point.
_NUMBERS = ("sockets", "coresPerSocket", "threadsPerCore", "load", "physMemory", "virtMemory")
_VARIABLES = {
    **dict.fromkeys(("name", "machineOS", "machineArch"), cel.Type.STRING),
    **dict.fromkeys(_NUMBERS, cel.Type.DYN),
    "available": cel.Type.BOOL,
    "machineOSVersion": cel.Type.Map(cel.Type.STRING, cel.Type.STRING),
    "attributes": cel.Type.Map(cel.Type.STRING, cel.Type.DYN),
}
_ABSENT = ("NOT_FOUND", "UNKNOWN: No value")
_NO_TEST = "It must be true or false for a machine. Compare it with something."


def answer(environment: cel.Env, expression: str, machines: list[dict[str, Any]]) -> dict[str, Any]:
    """A machine that lacks a value does not match. A fault counts only if no machine gives an answer."""
    try:
        program = environment.compile(expression)
    except RuntimeError as error:
        place = re.search(r"<input>:(.*?)(?: \(in container ''\))?(?: \[INVALID_ARGUMENT])?$", str(error), re.MULTILINE)
        if not place:
            return {"fault": "It is nested too deeply. Simplify it."}
        return {"fault": f"At {place[1][:300]}. It is CEL, with texts in quotes, over {', '.join(_VARIABLES)}."}
    if program.return_type() not in (cel.Type.BOOL, cel.Type.DYN):
        return {"fault": _NO_TEST}
    names, fault, answered = [], None, False
    for machine in machines:
        try:
            result = program.eval(data=machine)
        except (RuntimeError, MemoryError):  # The library has a limit of its own on iterations.
            return {"fault": "It takes too many steps or too much memory to evaluate. Simplify it."}
        if (kind := result.type()) == cel.Type.BOOL:
            answered = True
            if result.value():
                names.append(machine["name"])
        elif kind != cel.Type.ERROR:
            fault = _NO_TEST
        elif not result.value().startswith(_ABSENT):
            fault = f"It fails on every machine: {result.value().partition(': ')[2][:300]}."
    return {"fault": fault} if fault and not answered else {"names": names}


def main() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    gc.set_threshold(100_000)  # Else collecting takes longer than reading the machines.
    environment = cel.NewEnv(variables=_VARIABLES)
    machines = []
    lines = sys.stdin.buffer
    for news, expression in zip(lines, lines, strict=False):
        if news.strip():
            machines = json.loads(news)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        found = answer(environment, json.loads(expression), machines)
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main()
