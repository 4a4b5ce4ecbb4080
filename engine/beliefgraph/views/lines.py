"""One line of a slice for each belief or warning. Stored text can't forge a line or a marker."""

import re
import unicodedata

from beliefgraph.base.vocabulary import Freshness, Truth
from beliefgraph.kernel.gate import is_disputed
from beliefgraph.truth.records import Action, Claim, Conflict, Decision, Record

WARNING = "warning"
_MARKERS = ("unverified", "stale", "disputed")
_BRACKETED = re.compile(r"[(\uff08\ufe59\u207d\u208d]([^()\uff08\uff09]{1,40})[)\uff09\ufe5a\u207e\u208e]")
_SEPARATOR = re.compile(r"(?<!\w)[:\uff1a\ufe55]{2,}|[:\uff1a\ufe55]{2,}(?!\w)")
# Joiners are part of how emoji and several scripts are spelled.
_JOINERS = "\u200c\u200d"
_WARNING_CHARACTERS = 160


def one_line(text: str, most: int | None = None) -> str:
    """Text with no line break, control character or direction override, cut to `most` characters."""
    if not text.isprintable():
        text = "".join(
            " " if char.isspace() else char
            for char in text
            if char.isspace() or char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf")
        )
    text = " ".join(text.split())
    return text if most is None or len(text) <= most else f"{text[: most - 1].rstrip()}…"


def _unmark(match: re.Match[str]) -> str:
    words = re.findall(
        r"\w+", re.sub(f"[{_JOINERS}]", "", unicodedata.normalize("NFKC", match[1])).casefold()
    )
    return f"[{match[1]}]" if words and all(word in _MARKERS for word in words) else match[0]


def _inert(text: str | None, most: int | None = None) -> str:
    return _SEPARATOR.sub(":", _BRACKETED.sub(_unmark, one_line(text or "", most)))


def line(record: Record, note: str = "") -> str:
    """For a side of a dispute, `note` says who speaks for it."""
    if isinstance(record, Action):
        state = "is held over a dispute" if is_disputed(record) else "awaits approval"
        return (
            f"{WARNING} :: action {_inert(record.id)} {state}: {_inert(record.intent, _WARNING_CHARACTERS)}"
        )
    if isinstance(record, Conflict):
        return f"{WARNING} :: {_inert(note)}"
    voices = f" ({_inert(note).replace('(', '[').replace(')', ']')})" if note else ""
    if isinstance(record, Decision):
        choice = _inert(record.choice, _WARNING_CHARACTERS)
        return f"{WARNING} :: decision {_inert(record.id)} is undermined: {choice}"
    assert isinstance(record, Claim)
    if not record.holds:
        state = "disputed" if record.challenging else "contested"
        return f"{WARNING} :: {state}: {_inert(record.text, _WARNING_CHARACTERS)}{voices}"
    # Only the engine writes lines of the type `warning`.
    kind = (
        "caution" if unicodedata.normalize("NFKC", record.type).casefold().strip() == WARNING else record.type
    )
    applies = (record.truth is Truth.UNVERIFIED, record.freshness is Freshness.STALE, record.disputed)
    markers = "".join(f" ({marker})" for marker, is_so in zip(_MARKERS, applies, strict=True) if is_so)
    return f"{kind} :: {_inert(record.text)}{voices}{markers}"
