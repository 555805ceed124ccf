"""Waits for jobs and arrays, and tells how they ended."""

import signal
import sys
import time

from app.cli.client import FOR_EVER, gateway
from app.cli.failures import Exit, Json
from app.cli.output import note, progress_bar
from app.cli.places import id_of, is_array, path_of
from schemas.states import AWAITED, JobState, Until

_LONG_POLL = 30
_SILENCE = 2


def wait_for(name: str, until: Until = Until.TERMINATED, timeout: float = FOR_EVER) -> Json:
    """The job or array, once it is there or the time is up."""
    deadline = time.monotonic() + timeout

    def poll(seconds: float) -> tuple[Json, bool]:
        left = max(deadline - time.monotonic(), 0)
        params = {"until": until.value, "timeout": round(min(seconds, left), 3)}
        answer = gateway().call("GET", f"{path_of(name)}/wait", params=params, patience=left)
        return answer.get("job") or answer["array"], not answer["timedOut"] or time.monotonic() >= deadline

    watched = sys.stderr.isatty()
    resource, finished = poll(_LONG_POLL if not watched else 0 if is_array(name) else _SILENCE)
    if is_array(name) and not finished:
        with progress_bar(name, resource["size"]) as show:
            while not finished:
                show(_arrived(resource, until), spell_counts(resource))
                resource, finished = poll(0.5 if watched else _LONG_POLL)
    said = ""
    while not finished:
        if watched and resource["jobState"] != JobState.RUNNING and said != (said := summary(resource)):
            note(said)
        resource, finished = poll(_LONG_POLL)
    return resource


def has_arrived(resource: Json, until: Until) -> bool:
    if "counts" in resource:
        return _arrived(resource, until) == sum(resource["counts"].values())
    return resource["jobState"] in AWAITED[until]


def _arrived(array: Json, until: Until) -> int:
    return sum(count for state, count in array["counts"].items() if state in AWAITED[until])


def exit_code(ended: Json) -> int:
    """As a shell would give it."""
    if "counts" in ended:
        return 0 if ended["counts"].keys() <= {JobState.DONE} else Exit.MEMBERS_FAILED
    if ended["jobState"] == JobState.DONE:
        return 0
    if number := signal.Signals.__members__.get(ended.get("terminatingSignal", "")):
        return 128 + number
    return ended.get("exitStatus", 0) % 256 or Exit.NO_STATUS


def spell_counts(array: Json) -> str:
    return ", ".join(f"{array['counts'][state]} {state}" for state in JobState if state in array["counts"])


def summary(resource: Json) -> str:
    if "counts" in resource:
        return f"{id_of(resource)}: {spell_counts(resource)}."
    reason = resource.get("annotation") or resource.get("jobSubState") or ""
    return f"{id_of(resource)} is {resource['jobState']}. {reason}".strip()


def goes_on(name: str) -> str:
    return f"{name} was left as it is. `batchgate wait {name}` waits for it, and `batchgate terminate {name}` ends it."
