"""A sentence as words, each with a key under which its spellings and inflections compare equal."""

import re
import unicodedata
from enum import Enum, auto
from typing import NamedTuple

from snowballstemmer.english_stemmer import EnglishStemmer

from beliefgraph.base.english import lexicon, quantities
from beliefgraph.base.word_caches import word_cache


class Kind(Enum):
    FUNCTION = auto()
    COMMON = auto()
    NAME = auto()
    QUANTITY = auto()
    MARK = auto()


class Word(NamedTuple):
    text: str
    lower: str
    key: str
    kind: Kind
    measure: str = ""
    """For a quantity: "number", "date", "time" or the family of its unit."""

    @property
    def is_content(self) -> bool:
        return self.kind is not Kind.FUNCTION and self.kind is not Kind.MARK

    @property
    def is_specific(self) -> bool:
        """Names and quantities: the words that a paraphrase must keep."""
        return self.kind is Kind.NAME or self.kind is Kind.QUANTITY


_TOKEN = re.compile(
    rf"""`(?P<code>[^`]{{1,200}})`|(?P<quantity>{quantities.PATTERN})|(?P<possessive>(?<=[\w.])'s\b)
    |(?P<word>(?:(?<!\S)(?:--?|[./~]{{1,2}}))?\w+(?:(?:[-./:@]{{1,3}}|'(?!s\b))\w+)*[+\#]*)
    |(?P<sign>[<>=!]=|[<>=≤≥≠+*&$€£%-](?<!\ -))|(?P<mark>[,;:(—])""",
    re.VERBOSE,
)
_CONTRACTIONS = re.compile(r"\b(?:[Cc]an't|[Cc]annot|won't|no longer|(?:[a-z]+|Is|Are)n't)\b")
_SPELLED_OUT = {"can't": "can not", "cannot": "can not", "won't": "will not", "no longer": "not"}
_IDENTIFIER = re.compile(r"[\d_./:@+#]|^-")
_VERSION = re.compile(r"v?\d[\d.:x]*")
_CALENDAR = {day + plural: "weekday" for day in quantities.WEEKDAYS for plural in ("", "s")} | dict.fromkeys(
    quantities.MONTHS, "date"
)
_LONGEST_WORD = 40
_COMPOUND = re.compile(r"(?<!\S)\S{0,300}?(?:[^\W\d_][_./:@]+\w|\d[_./:@]+[^\W\d_]|[a-z][A-Z])\S*")
_INNER = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts with no spaces, or with particles joined on.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")


def plain(text: str) -> str:
    """The text without the differences that make no difference: case, spacing and a last full stop."""
    return " ".join(_standard(text).casefold().split()).rstrip(".! ")


@word_cache(50_000)
def stem(lower: str) -> str:
    base = lexicon.ALIASES.get(lower) or lexicon.IRREGULAR_PAST.get(lower, lower)
    # A stemmer keeps state, so threads can't share one.
    return str(EnglishStemmer().stemWord(base))


def stems(text: str) -> frozenset[str]:
    """The keys of a list of common words."""
    return frozenset(map(stem, text.split()))


def spelled_out(text: str) -> str:
    """The text with "not" for each contraction of it, and for "no longer"."""
    return _CONTRACTIONS.sub(_spell_out, _standard(text))


def pairs_of_letters(text: str) -> list[str]:
    """What stands in for words where a script has no spaces between them."""
    runs = [] if text.isascii() else _UNSPACED.findall(text)
    return [run[at : at + 2] for run in runs for at in range(max(len(run) - 1, 1))]


def inner_words(text: str) -> str | None:
    """Words that a tokenizer sees as part of something longer: `cart` in `test_cart.py`."""
    parts = [part.lower() for compound in _COMPOUND.findall(text) for part in _INNER.findall(compound)]
    parts += re.findall(r"[A-Za-z0-9]+", text) if _UNSPACED.search(text) else ()
    # In hexadecimal, since the index's tokenizer would cut the pairs up again.
    parts += (f"u{pair.encode().hex()}0" for pair in pairs_of_letters(text))
    return " ".join(dict.fromkeys(parts)) or None


def said_in(month: int) -> str:
    """A word for the index that no text has."""
    return f"saidin{month}x0"


def split(sentence: str) -> list[Word]:
    text = spelled_out(sentence)
    words: list[Word] = []
    for match in _TOKEN.finditer(text):
        token = match[0]
        if match["word"]:
            words.append(_word(token, first=not words))
        elif match["quantity"]:
            key, measure = quantities.read(match)
            words.append(Word(token, token.casefold(), key, Kind.QUANTITY, measure))
        elif match["code"]:
            lower = match["code"].casefold()
            words.append(Word(match["code"], lower, stem(lower) if lower.isalpha() else lower, Kind.NAME))
        else:
            kind = Kind.MARK if match["mark"] else Kind.NAME if match["sign"] else Kind.FUNCTION
            words.append(Word(token, token, token, kind))
    return words


def _standard(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\u2019", "'")


def _spell_out(match: re.Match[str]) -> str:
    if match[0][0].isupper() and match.start():
        return match[0]  # Part of a title.
    return _SPELLED_OUT.get(match[0].lower(), f"{match[0][:-3]} not")


def _word(token: str, *, first: bool) -> Word:
    if len(token) > _LONGEST_WORD:
        return Word(token, token.casefold(), token.casefold(), Kind.NAME)
    return _short_word(token, first)


@word_cache(50_000)
def _short_word(token: str, first: bool) -> Word:
    lower = token.casefold()
    if _VERSION.fullmatch(lower):
        return Word(token, lower, lower.removeprefix("v"), Kind.QUANTITY, "number")
    if _IDENTIFIER.search(token):
        return Word(token, lower, lexicon.ALIASES.get(lower, lower), Kind.NAME)
    if lower in _CALENDAR and token != "may":
        return Word(token, lower, stem(lower), Kind.QUANTITY, _CALENDAR[lower])
    # The capital that opens a sentence says nothing.
    capital = token[1:] != token[1:].lower() or (token[0].isupper() and not first)
    if lower in lexicon.FUNCTION_WORDS and not capital:
        return Word(token, lower, lower, Kind.FUNCTION)
    return Word(token, lower, stem(lower), Kind.NAME if capital else Kind.COMMON)
