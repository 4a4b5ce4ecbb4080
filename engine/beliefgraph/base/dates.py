"""Dates as people and spreadsheets write them.

dateutil reads them. Where it would fill in a missing part or choose between day and month, we don't let it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from enum import auto

from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import Word

_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d/])", re.ASCII)
_UNIX_TIME = re.compile(r"(\d{10})(\d{3}|\.\d+)?", re.ASCII)
# dateutil reads GMT+2 as POSIX does, as two hours west. JavaScript adds the zone's name in brackets.
_DECORATION = re.compile(r"(?i)(?:GMT|UTC)(?=[+-]\d)|\([^()]*\)$")
# Those that have one common meaning. CST, IST and BST have several.
_ZONE_HOURS = {"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_FILLERS = datetime(2000, 1, 1), datetime(2004, 3, 3)  # noqa: DTZ001
_LONGEST = 100
_OPTION = "Say which with --dates day-first or --dates month-first"


class DateOrder(Word):
    """Which comes first in a date such as 05/10/2026."""

    DAY_FIRST = auto()
    MONTH_FIRST = auto()


class UnreadableDate(BadInput):
    """A text that is no whole date. Its message goes on from the place and the value."""


@dataclass(frozen=True)
class Dates:
    """How one file writes its dates. `zone` serves those that have none."""

    order: DateOrder | None = None
    zone: tzinfo = UTC

    def for_column(self, column: Iterable[tuple[str, str]]) -> "Dates":
        """With the order that these dates show, each after its place. Raises if they leave it open."""
        if self.order:
            return self
        shown: dict[DateOrder | None, str] = {}
        undecided = None
        for place, written in column:
            if parts := _YEAR_LAST.search(written[:_LONGEST]):
                example = f"{place}: the date {written[:60]!r}"
                if parts[2] == "-" and len(parts[4]) == 2:
                    raise BadInput(f"{example} may begin with its year, its day or its month. {_OPTION}.")
                shown.setdefault(order := _order_of(parts), example)
                # Nobody puts the month first between dots.
                if order is None and parts[2] != "." and int(parts[1]) != int(parts[3]):
                    undecided = undecided or example
        orders = [order for order in DateOrder if order in shown]
        if len(orders) > 1:
            day, month = (shown[order] for order in orders)
            raise BadInput(f"{day} has its day first, but at {month} has its month first. Write all alike.")
        if undecided and not orders:
            raise BadInput(f"{undecided} could be day-first or month-first, as could all others. {_OPTION}.")
        return Dates(orders[0] if orders else DateOrder.DAY_FIRST, self.zone)

    def read(self, written: str) -> datetime:
        """The moment, in the zone that it was written in."""
        try:
            moment = self._parsed(written.strip())
            moment = moment.replace(tzinfo=moment.tzinfo or self.zone)
            moment.astimezone(UTC)
        except (ValueError, ArithmeticError):
            raise UnreadableDate("is no valid date. Write it like 2026-03-02 or 2 Mar 2026 09:30") from None
        return moment

    def _parsed(self, written: str) -> datetime:
        if unix := _UNIX_TIME.fullmatch(written):
            return datetime.fromtimestamp(float(f"{unix[1]}.{(unix[2] or '').lstrip('.')}"), UTC)
        try:
            return datetime.fromisoformat(written)
        except ValueError:
            if len(written) > _LONGEST:
                raise
        if re.fullmatch(r"\d{5,6}([.,]\d+)?", written):
            raise UnreadableDate("is a bare number. In a spreadsheet, format the column as dates")
        day_first = False
        if parts := _YEAR_LAST.search(written):
            order = self.for_column([("", written)]).order
            if _order_of(parts) not in (None, order):
                raise UnreadableDate(f"is no {str(order).lower().replace('_', '-')} date. Check --dates")
            day_first = order is DateOrder.DAY_FIRST

        from dateutil import parser

        plain = " ".join(_DECORATION.sub(" ", written).split())
        one, other = (parser.parse(plain, default=f, dayfirst=day_first, tzinfos=_offset) for f in _FILLERS)
        if one != other:
            raise UnreadableDate("lacks its day, month or year. Write all three")
        return one


def date_in(written: str | None) -> datetime | None:
    """The moment, if this one text says it beyond doubt."""
    try:
        return Dates().read(written) if written else None
    except BadInput:
        return None


def _order_of(parts: re.Match[str]) -> DateOrder | None:
    first, second = int(parts[1]) > 12, int(parts[3]) > 12
    return None if first == second else DateOrder.DAY_FIRST if first else DateOrder.MONTH_FIRST


def _offset(name: str | None, seconds: int | None) -> int | None:
    if seconds is not None or name is None:
        return seconds
    if name not in _ZONE_HOURS:
        raise UnreadableDate(f"has the zone {name}, which is unknown or has several meanings. Write +02:00")
    return _ZONE_HOURS[name] * 3600
