"""Sizes, times and ranges as people type and read them. What could mean two things is refused with a ValueError."""

import math
import re
from datetime import UTC, datetime, timedelta
from fractions import Fraction

_NUMBER = r"\d{1,15}(?:\.\d{1,15})?"
_SECONDS = {
    name: seconds
    for names, seconds in {
        "s sec secs second seconds": 1,
        "m min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
        "d day days": 86_400,
        "w week weeks": 604_800,
    }.items()
    for name in names.split()
}
_PREFIXES = "kmgtp"


def parse_kib(text: str) -> int:
    """Units are binary however they are spelt, as in the schedulers."""
    if not (found := re.fullmatch(rf"({_NUMBER}) ?([{_PREFIXES}])(?:i?b?)", text.strip().lower())):
        raise ValueError(f"{text!r} is not a size with a unit. Give one like 500M or 1.5G.")
    return math.ceil(Fraction(found[1]) * (1 << 10 * _PREFIXES.index(found[2])))


def parse_span(text: str, bare: bool = False) -> int:
    """Seconds. `bare` allows a number without a unit, which to a Slurm user would otherwise mean minutes."""
    plain = text.strip().lower()
    if re.fullmatch(_NUMBER, plain):
        if bare:
            return math.ceil(Fraction(plain))
        raise ValueError(f"{text} could be seconds or minutes. Give {plain}s or {plain}m.")
    if found := re.fullmatch(r"(\d+):(\d\d)", plain):
        first, second = map(int, found.groups())
        raise ValueError(f"{text} could be {first}h{second}m or {first}m{second}s. Give one of those.")
    if found := re.fullmatch(r"(?:(\d{1,9})-)?(\d{1,9})(?::([0-5]?\d)(?::([0-5]?\d))?)?", plain):
        if found[1] or found[4]:
            days, hours, minutes, seconds = (int(part or 0) for part in found.groups())
            return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    elif re.fullmatch(rf"(?:{_NUMBER} ?[a-z]+ ?)+", plain):
        parts = re.findall(rf"({_NUMBER}) ?([a-z]+)", plain)
        if all(unit in _SECONDS for _, unit in parts):
            return math.ceil(sum(Fraction(number) * _SECONDS[unit] for number, unit in parts))
    raise ValueError(f"{text!r} is not a span of time. Give one like 90m, 2h30m, 1:30:00 or 2-12:00:00.")


def parse_instant(text: str) -> str:
    """RFC 3339. A time without a zone is this machine's, and a time of day is its next occurrence."""
    plain, now = text.strip().lower(), datetime.now()
    try:
        if found := re.fullmatch(r"(?:(?:now)?\+|in )(.+)|now", plain):
            instant = now.astimezone(UTC) + timedelta(seconds=parse_span(found[1] or "0s"))
        elif found := re.fullmatch(r"(?:(today|tomorrow) )?([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?", plain):
            instant = now.replace(hour=int(found[2]), minute=int(found[3]), second=int(found[4] or 0), microsecond=0)
            if found[1] == "tomorrow" or (not found[1] and instant < now):
                instant += timedelta(days=1)
        else:
            instant = _parse_date(text)
        return instant.astimezone(UTC).isoformat()
    except OverflowError:
        raise ValueError(f"{text!r} is too far off. Give a nearer time.") from None


def _parse_date(text: str) -> datetime:
    try:
        return datetime.fromisoformat(re.sub(r" ?UTC$", "Z", text.strip().upper()))
    except ValueError:
        raise ValueError(f"{text!r} is not a time. Give one like 2030-01-31 18:00, 18:00 or +2h.") from None


def parse_range(text: str) -> dict[str, int]:
    """The attributes of an array request, from `FIRST-LAST[:STEP][%PARALLEL]`."""
    if not (found := re.fullmatch(r"(\d+)(?:-|\.\.)(\d+)(?::(\d+))?(?:%(\d+))?", text.strip())):
        raise ValueError(f"{text!r} is not a range. Give one like 1-100, 1-100:2 for a step, or 1-100%10 for a limit.")
    if not 1 <= int(found[1]) <= int(found[2]):
        raise ValueError("Indices start at 1 or more, and count upwards. Give a range like 1-100.")
    names = ("beginIndex", "endIndex", "step", "maxParallel")
    return {name: int(number) for name, number in zip(names, found.groups(), strict=True) if number}


def spell_bytes(size: float | None) -> str:
    if size is None:
        return ""
    power = min(int(math.log2(size) // 10), len(_PREFIXES)) if size >= 1 else 0
    return f"{size / 1024**power:.1f}".removesuffix(".0") + ("B" + _PREFIXES.upper())[power]


def spell_kib(size: int | None) -> str:
    return spell_bytes(size and size * 1024)


def spell_span(seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    days, hour = divmod(hours, 24)
    return (f"{days}-{hour:02}" if days else str(hour)) + f":{minute:02}:{second:02}"


def spell_instant(instant: str | None) -> str:
    return f"{datetime.fromisoformat(instant).astimezone():%Y-%m-%d %H:%M:%S}" if instant else ""
