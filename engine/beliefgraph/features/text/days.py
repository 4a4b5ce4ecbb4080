"""The days that a sentence's relative dates mean."""

import re
from datetime import datetime, timedelta

from beliefgraph.base.english.quantities import WEEKDAYS

_COUNT = r"(?:\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_UNIT = r"(?:day|week|month|year)s?"
# dateparser's own search takes every "30 days" for a date, so it is given only what points from today.
_RELATIVE = re.compile(
    rf"""(?ix)\b(?:(?P<ahead>{_COUNT}\ {_UNIT})\ from\ (?:now|today)
    |(?:the\ )?day\ (?:after\ tomorrow|before\ yesterday)|yesterday|tomorrow|last\ night
    |(?P<today>today|tonight|this\ (?:morning|afternoon|evening))
    |(?<!the\ )(?<!my\ )(?<!our\ )(?P<side>last|next|this(?:\ past|\ coming)?)
        \ (?P<span>weekend|week|month|year|{"|".join(WEEKDAYS)}|mon|tues?|wed|thurs?|fri)
    |{_COUNT}\ {_UNIT}\ ago|in\ {_COUNT}\ {_UNIT}(?!\ (?:of|old)))\b"""
)
_MOST = 3


def relative_dates(text: str) -> list[str]:
    return [found[0].lower() for found in _RELATIVE.finditer(text)]


def days_meant(text: str, now: datetime) -> str | None:
    """Such as "10 Mar 2026" for "tomorrow". `now` is in the speaker's zone."""
    meant = (_meaning(found, now.replace(tzinfo=None)) for found in list(_RELATIVE.finditer(text))[:_MOST])
    return ", ".join(dict.fromkeys(filter(None, meant))) or None


def _meaning(found: re.Match[str], now: datetime) -> str | None:
    import dateparser

    phrase, side, span = (part.lower() for part in (found[0], found["side"] or "", found["span"] or ""))
    back = side in ("last", "this past")
    if found["today"]:
        phrase = "today"
    elif found["ahead"]:
        phrase = f"in {found['ahead'].lower()}"
    elif span == "weekend":
        # The Saturday of this week, or of the one before or after.
        now += timedelta(days=5 - now.weekday() + 7 * ((side == "next") - back))
        return f"weekend of {now.day} {now:%b %Y}"
    elif span:
        is_period = span in ("week", "month", "year")
        phrase = f"{'last' if back else side.replace('this coming', 'next')} {span}" if is_period else span
    settings = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "past" if back else "future"}
    day = dateparser.parse(phrase, languages=["en"], settings=settings)
    if day is None:
        return None
    if "year" in phrase:
        return f"{day:%Y}"
    if "month" in phrase:
        return f"{day:%b %Y}"
    if span == "week":
        day -= timedelta(days=day.weekday())
    return f"{'week of ' if span == 'week' else ''}{day.day} {day:%b %Y}"
