"""Numbers, units and dates in one spelling each, so that "1 hour" equals "60 minutes"."""

import re
from decimal import Decimal

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen twenty"""
_TENS = "thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 30 + 10 * n for n, word in enumerate(_TENS.split())
}
_SCALES = {"hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}
_CURRENCIES = {"$": "usd", "€": "eur", "£": "gbp"}
_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = tuple(_MONTH_NAMES.split())
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

# Spelling -> (dimension, size in the dimension's least unit). Sizes of data aren't converted: a megabyte has
# two meanings.
_UNITS = {
    spelling: (dimension, size)
    for spellings, dimension, size in [
        ("ms millisecond milliseconds", "ms", 1),
        ("s sec secs second seconds", "ms", 1000),
        ("min mins minute minutes", "ms", 60_000),
        ("h hr hrs hour hours", "ms", 3_600_000),
        ("day days", "ms", 86_400_000),
        ("week weeks", "ms", 604_800_000),
        ("month months", "months", 1),
        ("year years", "months", 12),
        ("kb kilobyte kilobytes", "kb", 1),
        ("mb megabyte megabytes", "mb", 1),
        ("gb gigabyte gigabytes", "gb", 1),
        ("tb terabyte terabytes", "tb", 1),
        ("% percent", "%", 1),
        ("usd dollar dollars", "usd", 1),
        ("eur euro euros", "eur", 1),
        ("gbp", "gbp", 1),
    ]
    for spelling in spellings.split()
}
_FAMILIES = {"months": "ms", "kb": "bytes", "mb": "bytes", "gb": "bytes", "tb": "bytes"}


def _either(words: list[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_MONTH = rf"(?:{_either([*MONTHS, 'sept', *(month[:3] for month in MONTHS)])})\b\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_END = r"(?![\w+#]|[-./:]\w)"
PATTERN = rf"""(?ix:
    (?P<date>{_MONTH}\ {_DAY}(?:,?\ \d{{4}})?|{_DAY}\ (?:of\ )?{_MONTH}(?:,?\ \d{{4}})?
      |\d{{4}}-\d\d-\d\d){_END}
  | (?P<hour>\d{{1,2}})(?:(?::(?P<minute>\d\d))?\ ?(?P<half>[ap])m|:(?P<minute24>\d\d)){_END}
  | (?P<currency>[$€£])?
    (?P<amount>(?<!\w)-?(?:\d{{1,3}}(?:,\d{{3}}){{1,6}}|\d{{1,20}})(?:\.\d{{1,20}})?
      |(?:{_either(list(_NUMBER_WORDS))})\b|an?(?=\ (?:minute|hour|day|week|month|year)\b))
    (?:\ ?(?P<scale>{_either(list(_SCALES))})\b)?(?:[ -]?(?P<unit>{_either(list(_UNITS))}))?{_END}
)"""


def read(match: re.Match[str]) -> tuple[str, str]:
    """The one spelling of a match of `PATTERN`, and the sort of thing that it measures."""
    if match["date"]:
        return _date(match["date"].lower()), "date"
    if match["hour"]:
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
        return f"{hour:02}:{match['minute'] or match['minute24'] or '00'}", "time"
    written = match["amount"].casefold().replace(",", "")
    digits = written if written[-1].isdigit() else str(_NUMBER_WORDS.get(written, 1))
    if not (match["scale"] or match["unit"] or match["currency"]):
        return digits, "number"  # As written: version 3.10 is not version 3.1.
    unit, size = _UNITS.get((match["unit"] or "").casefold(), (_CURRENCIES.get(match["currency"], ""), 1))
    amount = Decimal(digits) * size * _SCALES.get((match["scale"] or "").casefold(), 1)
    return f"{amount.normalize():f}{unit}", _FAMILIES.get(unit, unit or "number")


def _date(written: str) -> str:
    month = next((n for n, name in enumerate(MONTHS, 1) if name[:3] in written), None)
    if month is None:
        return written
    day, *year = re.findall(r"\d+", written)
    return f"{''.join(year)}-{month:02}-{int(day):02}"
