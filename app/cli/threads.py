"""Work side by side. A pool of threads would not let Ctrl-C leave before all are done."""

import queue
import threading
from collections.abc import Callable
from typing import Any


def together(*works: Callable[[], Any]) -> dict[int, Any]:
    """Their results by position, or the first exception."""
    results: dict[int, Any] = {}
    ends: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()

    def do(position: int) -> None:
        try:
            results[position] = works[position]()
            ends.put(None)
        except Exception as error:
            ends.put(error)

    for position in range(len(works)):
        threading.Thread(target=do, args=[position], daemon=True).start()
    for _ in works:
        if error := ends.get():
            raise error
    return results
