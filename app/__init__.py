"""The gateway."""

import sys

# httpx loads its own command line if rich is installed, which costs each of our commands 40 ms and 3 MB.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
