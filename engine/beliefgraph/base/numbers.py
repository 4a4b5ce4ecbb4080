"""When a claim's value is a number."""

import math
import re

# `cypher/schema/0002_analysts.cypher` has the same pattern.
_NUMBER = re.compile(r"[+-]?(([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_WHOLE = re.compile(r"(-?(?:0|[1-9][0-9]*))(\.0)?")


def number_in(value: str | None) -> float | None:
    """Digits with an optional sign, decimal point, exponent and commas between thousands, and no unit."""
    if value is None or not _NUMBER.fullmatch(value := value.strip(" ")):
        return None
    number = float(value.replace(",", ""))
    return number if math.isfinite(number) else None


def twin_of(value: str | None) -> str | None:
    """`40.0` for `40`, and the reverse. No other spelling is safe: 3.1 and 3.10 may be versions."""
    found = _WHOLE.fullmatch(value or "")
    return found and (found[1] if found[2] else f"{found[1]}.0")
