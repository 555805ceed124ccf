"""The forms in which Grid Engine's commands print: XML, key and value listings, times, sizes and refusals."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

from lxml import etree

from adapters.runner import Result
from schemas.errors import DeniedByDrms, DrmCommunication, GatewayError, InvalidArgument, TryLater

Element = etree._Element

NO_QUEUE = "no suitable queues"
_CONTROL_CHARACTERS = bytes(code for code in range(32) if code not in b"\t\n\r")
_UNREACHABLE = re.compile(
    r"commlib|gdi |unable to (send|contact|read)|can't (connect|unpack|send)|cannot reach|qmaster (is|was) |"
    r"is going down|spool|database|munge|^sudo:",
    re.IGNORECASE,
)
_TEMPORARY = re.compile(r"jobs are allowed per|try again|temporar", re.IGNORECASE)
_DENIED = re.compile(r"permission|privileges|must be|no access|not have access|no submit host|lower than min")
_REFUSED = re.compile(r"Unable to run job|^qsub:|invalid option|unknown option|^ERROR!|not known as a user")
# All that qsub says if qmaster turns a job down without giving a reason.
_NO_REASON = "Error reading answer list"


def document(output: str, root: str) -> Element:
    """Sites print banners around it. One that is cut short must not pass for a short list."""
    first, last = output.find("<?xml"), output.rfind(f"</{root}>")
    if 0 <= first < last:
        with suppress(etree.XMLSyntaxError):
            text = f"{output[first:last]}</{root}>".replace("\ufffe", "").replace("\uffff", "")
            legal = text.encode().translate(None, _CONTROL_CHARACTERS)  # Job names may hold what XML forbids.
            return etree.fromstring(legal, etree.XMLParser(resolve_entities=False, remove_blank_text=True))
    raise DrmCommunication(f"Grid Engine's answer is cut short, or is no {root} document: {output[:80]!r}")


def objects(output: str, first_key: str) -> list[dict[str, str]]:
    """The `key value` listings of qconf and qacct, in which each object starts with the same key."""
    found: list[dict[str, str]] = []
    for line in output.replace("\\\n", "").split("\n"):
        key, _, value = line.partition(" ")
        if key == first_key:
            found.append({})
        if found:
            found[-1].setdefault(key, value.strip())
    return found


@lru_cache(4096)
def instant(text: str | None) -> float | None:
    """Times come without a zone, so the commands run in UTC."""
    text = text or ""
    if text.isdigit():  # Version 9 counts microseconds.
        return int(text) / (10**6 if len(text) > 12 else 1)
    with suppress(ValueError):
        spelt = datetime.fromisoformat(text) if text[:1].isdigit() else datetime.strptime(text, "%a %b %d %X %Y")
        return spelt.replace(tzinfo=UTC).timestamp()
    return None


def seconds(text: str) -> float:
    """`90`, `1.5s`, `0:10:0` or `1:00:00:00`. `INFINITY` and what we cannot read are no limit."""
    with suppress(ValueError):
        parts = reversed(text.removesuffix("s").split(":"))
        return sum(float(part or 0) * unit for part, unit in zip(parts, (1, 60, 3600, 86400), strict=False))
    return float("inf")


def number(text: str | None) -> float | None:
    """With a size's suffix, of which the capital ones are binary."""
    if not (found := re.fullmatch(r"([0-9]+(?:\.[0-9]*)?)([kmgtKMGT]?)", text or "")):
        return None
    base = 1024 if found[2].isupper() else 1000
    return float(float(found[1]) * base ** ("kmgt".index(found[2].lower()) + 1 if found[2] else 0))


def failure(command: str, result: Result) -> GatewayError:
    """Only what Grid Engine clearly refused counts as refused: anything else may have happened."""
    words = result.words.removesuffix(" Exiting.")
    own_words = re.sub(r'"[^"]*"', '""', words)  # It quotes the user's text.
    if result.status not in range(1, 124) or _UNREACHABLE.search(own_words):
        return DrmCommunication(f"Grid Engine did not answer: {words}")
    if _TEMPORARY.search(own_words) or (command == "qsub" and result.status == 25):
        return TryLater(f"Grid Engine cannot do this now: {words}")
    if _DENIED.search(own_words):
        return DeniedByDrms(f"Grid Engine refused: {words}")
    if _NO_REASON in own_words:
        return InvalidArgument("Grid Engine refused without a reason. Look for a space or accent in nativeOptions.")
    if command == "qrsub" or _REFUSED.search(own_words):
        return InvalidArgument(f"Grid Engine refused: {words}")
    return DrmCommunication(f"{command} failed: {words}")
