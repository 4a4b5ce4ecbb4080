"""Finds where a sentence tells a secret, as "the password is swordfish" does and "it is wrong" doesn't."""

import re
from collections.abc import Iterator

Span = tuple[int, int]
CUES = ("pass", "pw", "pin", "token", "secret", "key", " code", "otp", "cvv", "cvc", "phrase", "credential")

# What is told after each kind of noun: any words, something that no dictionary has, or digits.
_NOUN = re.compile(
    r"(?i)(?<![\w/.-])(?:(?P<words>pass ?(?:word|phrase|code)|passwd|pwd|pw|(?:seed|recovery) phrase"
    r"|wi-?fi key)"
    r"|(?P<opaque>(?<!page )(?<!pagination )token|secret|credentials?"
    r"|(?:api|access|secret|private|signing|encryption|master|licen[sc]e|auth|recovery)[ -]?key)"
    r"|(?P<digits>pin(?: number)?|pin code(?=\D{1,30}\d{4}\b)|otp|cv[vc]"
    r"|(?:verification|security|one-time|2fa|mfa|auth\w{0,10}|login|recovery|backup) code))(?![\w/-])"
)
_OF_WHAT = r"(?: (?:for|to|on|of|at|in)(?: (?!(?:and|but|which|that|so|because)\b)[^\s,;]{1,80}){1,6}?)??"
_FILLER = r"(?:,? (?:now|still|just|actually|currently|simply|literally|always|also|probably|back))*"
_CHANGED = r"(?:(?:re)?set|changed|updated|rotated)"
_COPULA = re.compile(
    rf"(?i)(?: (?:I|we|you) (?:use|used|set|chose|got))?{_OF_WHAT}(?:[,.:] it(?=.s ))?"
    rf"(?:(?:(?: is| was| (?:has|have) been| got)?{_FILLER} {_CHANGED} (?:to|as|from)"
    rf"|['\u2019]s| is| was| are| (?:will|should|would|must) be){_FILLER}(?: ?:| -)?|:) +"
)
_BECOMES = re.compile(rf"(?i){_OF_WHAT}{_FILLER} (?:to|as|from) ")
_CHANGES = re.compile(rf"(?i)\b(?:{_CHANGED}|change|update|(?:re)?setting|changing)(?: \S+){{0,3}} $")
# The noun isn't what the verb speaks of: "the deadline to change your password is Friday".
_OBJECT = re.compile(
    r"(?i)\b(?:about|of|for|with|on|regarding|chang\w+|reset\w*|updat\w+|forgot\w*|rotat\w+)"
    r"(?: (?:my|the|your|our|their|his|her|a)(?: \w+)?)? $"
)
_QUOTED = re.compile(
    r"""(?:\\?["'`“\u2018]|\*\*)(?P<value>[^\n"`“”\\]{1,200}?)(?:\\?["'`”\u2019]|\*\*)(?!\w)"""
)
_TOKEN = re.compile(r"""[^\s"`“”\\]{1,500}""")
_NAMED_AFTER = re.compile(r"(?i)(?<!\S)(?P<value>\S{6,200}) (?:is|as) (?:my|the|our|your)(?: \w+){0,2} $")
_DIGITS = re.compile(r"\d{3,}(?:[ -]\d{2,})*(?![\w-]|[.,:/]\d)|(?:\d ){3,7}\d\b")
_MEASURE = re.compile(
    r"(?i) (?:char|digit|letter|word|symbol|bit|byte|second|minute|hour|day|week|month|year|time)"
    r"(?:acter)?s?\b| (?:hash|encrypt|encod)ed\b"
)
_NO_SECRET = re.compile(
    r"\[MASKED\]|[$<{(*•]|\w+://|~?/\w+/|0x|[\w.+-]+@[\w-]+\.\w{2,}$|\d{4}-\d\d-\d\d"
    r"|v?\d+\.\d+\.\d|[\w.-]+\.(?:ya?ml|json|toml|env|txt|conf|ini|pem|py|js|sh|md)$"
)
_WORD = re.compile(r"[^\W\d_]+(?:['\u2019-][^\W\d_]+)*")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These may follow a secret. The rest of the closed classes, below, may not.
_JOINING = _set(
    "and but or so if for on at in to until since because though now again btw please thanks by from with "
    "as which ok okay lol all no do don't dont keep"
)
_CLOSED = _JOINING | _set(
    "a an the my your our his her their its it i we you he she they me us this that these those there "
    "here not never too very so quite really only also about of off out up down over under like than what "
    "where when how why who something nothing anything whatever some any one is was are be been being has "
    "have had will can could should would may more most less much way either neither both each same such "
    "inside within behind below above somewhere elsewhere mine yours ours theirs hers kind pretty rather "
    "almost already often none null true false yes"
)
# What is said of a password. Longer adjectives and participles are known by their endings.
_DESCRIBING = _set(
    "wrong right correct incorrect valid invalid weak strong long short old new good bad fine safe unsafe "
    "secure insecure easy hard simple complex blank empty unique random private public secret due gone "
    "lost set unset reset sent kept shown known unknown hidden stolen broken forgotten written given "
    "taken chosen ready stale dead obsolete tricky lengthy enough better worse best longer shorter "
    "stronger weaker different important sufficient current present absent okay ok rubbish garbage awful "
    "numeric alphanumeric plain plaintext clear key case today tomorrow yesterday daily reused used"
)
_ENDING = re.compile(
    r"(?:\w[aeiouy]|[aeiouy]\w)\w*(?:ed|ing|[ai]ble|ive|ous|[aoi]nal|[ct]i[ac]l|ical|ary|ory|less|ful|ly)$"
)


def told_below(above: str, line: str) -> Span | None:
    """A secret on a line of its own, after one that ends in "the password is:"."""
    value = line.strip()
    if " " in value or not _is_opaque(value):
        return None
    lead = above.rstrip() + " "
    found = lead.endswith((": ", " is ")) and (len(lead), len(lead) + len(value)) in told(lead + value)
    return (line.index(value), line.index(value) + len(value)) if found else None


def told(line: str) -> Iterator[Span]:
    """The places in a line where it tells a secret."""
    for noun in _NOUN.finditer(line):
        kind, before = noun.lastgroup or "", line[max(noun.start() - 250, 0) : noun.start()]
        if link := _COPULA.match(line, noun.end()):
            span = _value(line, link.end(), kind, sure=not _OBJECT.search(before[-60:]))
        elif _CHANGES.search(before[-80:]) and (link := _BECOMES.match(line, noun.end())):
            span = _value(line, link.end(), kind, sure=True, changing=True)
        elif named := kind != "digits" and _ends(line, noun.end()) and _NAMED_AFTER.search(before):
            value, start = named["value"], noun.start() - len(before) + named.start()
            span = (start, start + len(value)) if _is_opaque(value) and '"' not in value else None
        else:
            span = (
                _value(line, noun.end() + 1, kind, sure=False) if line.startswith(" ", noun.end()) else None
            )
        if span:
            yield span
            if link and link[0].lower().endswith("from ") and (to := re.match(r"\W? to ", line[span[1] :])):
                yield from filter(None, [_value(line, span[1] + to.end(), kind, sure=True)])


def _value(line: str, at: int, kind: str, *, sure: bool, changing: bool = False) -> Span | None:
    """Unless it is `sure` that a value stands here, only one that looks like a secret counts."""
    quoted = _QUOTED.match(line, at)
    token = _TOKEN.match(line, at)
    start, end = quoted.span("value") if quoted else token.span() if token else (at, at)
    if not quoted:
        end = start + len(line[start:end].rstrip(".,;:?)'\u2019") if token else "")
    value = line[start:end]
    if not value or _NO_SECRET.match(value) or _MEASURE.match(line, end):
        return None
    if kind == "digits":
        digits = _DIGITS.match(line, start)
        return digits.span() if digits and (sure or len(digits[0]) > 3) else None
    if _is_opaque(value) and (kind == "words" or len(value) >= 8):
        return start, end
    if not sure:
        return None
    if kind == "opaque":
        return (start, end) if len(value) >= 16 and re.fullmatch(r"(?=.*\d)[\w+/=-]+", value) else None
    if quoted:
        return None if _describes(value) else (start, end)
    if not _WORD.fullmatch(value.rstrip("!")):
        return (start, end) if len(value) > 3 and any(map(str.isalnum, value)) else None
    return _words(line, start, changing)


def _ends(line: str, at: int) -> bool:
    """Whether the noun ends its phrase, as it doesn't in "password manager"."""
    word = _WORD.match(line, at + 1) if line.startswith(" ", at) else None
    return word is None or word[0].lower() in _CLOSED


def _is_opaque(value: str) -> bool:
    """Lower-case letters mixed with digits, symbols or capitals, as in no word and few reference numbers."""
    core = value.rstrip("!")
    mixed = re.search(r"[\d!@#$%^&*+=]|[a-z][A-Z].*[A-Z]", core)
    return len(core) >= 6 and bool(mixed) and any(map(str.islower, core)) and not _NO_SECRET.match(core)


def _describes(word: str) -> bool:
    last = word.lower().rpartition("-")[2]
    return last in _DESCRIBING or bool(_ENDING.search(last[-30:]))


def _words(line: str, start: int, changing: bool) -> Span | None:
    """Plain words up to the end of their clause, unless they only describe the secret."""
    words: list[re.Match[str]] = []
    at = start
    while len(words) < 25 and (word := _WORD.match(line, at)):
        if word[0].lower() in _CLOSED:
            if word[0].lower() not in _JOINING:
                return None
            break
        words.append(word)
        if not line.startswith(" ", word.end()):
            break
        at = word.end() + 1
    if not words or re.search("['\u2019]s$", words[0][0]):
        return None
    # After "change the password to", a second word makes the first a verb.
    if len(words) < 4 and (
        _describes(words[0][0]) or _describes(words[-1][0]) or (changing and len(words) > 1)
    ):
        return None
    return None if _describes(words[0][0]) and _describes(words[-1][0]) else (start, words[-1].end())
