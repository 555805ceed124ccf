"""ClassAds, as HTCondor's commands print them with -json."""

import json
import re
from typing import Any

from schemas.errors import DrmCommunication

Ad = dict[str, Any]


def parse_ads(output: str) -> list[Ad]:
    """With no ads, some commands print nothing. Sites print banners around the list."""
    start = re.search(r"^\[\s*[{\]]", output, re.MULTILINE)
    if not (start or output.strip()):
        return []
    try:
        ads: list[Ad] = json.JSONDecoder().raw_decode(output, start.start() if start else len(output))[0]
    except (ValueError, RecursionError):
        raise DrmCommunication(f"HTCondor's answer is cut short or is not JSON: {output[:80]!r}") from None
    return ads


# An ad's owner can give most attributes a value of any type, or an expression.


def number(ad: Ad, name: str) -> int | None:
    value = ad.get(name)
    return int(value) if isinstance(value, int | float) else None


def text(ad: Ad, name: str) -> str | None:
    value = ad.get(name)
    return value if isinstance(value, str) else None
