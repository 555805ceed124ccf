"""The capability table of docs/adapters.md, from what a gateway says of each adapter.

python -m tests.adapters.capabilities    rewrites it
"""

import re

from adapters.registry import BUILT_IN, adapter_class
from schemas.drms import Capability
from tests.support.client import body
from tests.support.gateway import running_gateway
from tests.support.labs import OWN_ACCOUNT, ROOT

PAGE = ROOT / "docs/adapters.md"
TABLE = re.compile(r"^\| Capability \|.*\n(?:\|.*\n)*", re.MULTILINE)


def current_table():
    # With no commands to find, the answers come from the code alone.
    settings = {"env": {"PATH": "/nonexistent"}, "operator_account": OWN_ACCOUNT}
    with running_gateway({name: {"adapter": name, **settings} for name in BUILT_IN}) as gateway:
        client = gateway.client()
        offers = [body(client.get(f"/v1/drms/{name}")) for name in BUILT_IN]
    traits = [adapter_class(name).traits for name in BUILT_IN]
    rows = {f"`{name}`": [name in offer["capabilities"] for offer in offers] for name in Capability}
    for name in sorted({name for offer in offers for name in offer["unsupportedAttributes"]}):
        rows[f"The attribute `{name}`"] = [name in offer["supportedAttributes"] for offer in offers]
    rows["The scheduler itself enforces `maxParallel`"] = [own.throttles for own in traits]
    lines = [["Capability", *(f"`{name}`" for name in BUILT_IN)], ["---"] * (len(BUILT_IN) + 1)]
    lines += [[label, *("yes" if cell else "no" for cell in cells)] for label, cells in rows.items()]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


if __name__ == "__main__":
    PAGE.write_text(TABLE.sub(current_table(), PAGE.read_text()))
