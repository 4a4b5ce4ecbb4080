"""One line of a slice for each belief or warning. Stored text can't forge a line or a marker."""

import re
import unicodedata
from datetime import timedelta

from beliefgraph.base.vocabulary import Freshness, Tier, Truth
from beliefgraph.truth.records import Action, Claim, Conflict, Decision, Record

WARNING = "warning"
_MARKERS = ("unverified", "stale", "disputed", "may be outdated")
_MARKER_WORDS = frozenset(" ".join(_MARKERS).split())
_HANDLE = re.compile(r"\[(b\d+)\]")
_SPEAKER_CHARACTERS = 60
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
    return f"[{match[1]}]" if words and _MARKER_WORDS.issuperset(words) else match[0]


def _inert(text: str | None, most: int | None = None) -> str:
    return _SEPARATOR.sub(":", _BRACKETED.sub(_unmark, one_line(text or "", most)))


def _said(claim: Claim, most: int | None = None) -> str:
    """Words that were observed come with their speaker, their day, and the days that they mean."""
    text = _inert(claim.text, most)
    if claim.speaker is None or claim.said_at is None:
        return text
    day = claim.said_at + timedelta(minutes=claim.utc_offset)
    asides = "".join(
        f" ({_inert(aside)})" for aside in (claim.days, claim.regarding and f"re: {claim.regarding}") if aside
    )
    speaker = _inert(claim.speaker, _SPEAKER_CHARACTERS).replace(":", " ")
    return f"{speaker}, {day.day} {day:%b %Y}: {text}{asides}"


def with_handle(text: str, number: int | None) -> str:
    """Ends a belief's line with its handle. Stored text can't forge one."""
    text = _HANDLE.sub(r"(\1)", text)
    return text if number is None else f"{text} [b{number}]"


def line(record: Record, note: str = "") -> str:
    """`note` says who speaks for a side of a dispute, or what a fallen conclusion was about."""
    if isinstance(record, Action):
        state = "is held over a dispute" if record.tier is Tier.HELD else "awaits approval"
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
    if record.truth is Truth.UNSUPPORTED and not record.challenging:
        about = f' about "{_inert(note)}"' if note else ""
        return f"{WARNING} :: recheck: an earlier conclusion{about} rested on something that no longer holds"
    if not record.holds:
        state = "disputed" if record.challenging else "contested"
        return f"{WARNING} :: {state}: {_said(record, _WARNING_CHARACTERS)}{voices}"
    # Only the engine writes lines of the type `warning`.
    kind = (
        "caution" if unicodedata.normalize("NFKC", record.type).casefold().strip() == WARNING else record.type
    )
    applies = (
        record.truth is Truth.UNVERIFIED,
        record.freshness is Freshness.STALE,
        record.disputed,
        record.outdated,
    )
    markers = "".join(f" ({marker})" for marker, is_so in zip(_MARKERS, applies, strict=True) if is_so)
    return f"{kind} :: {_said(record)}{voices}{markers}"
