"""The one detector of secrets. Masking twice gives the same text as masking once, and JSON stays JSON."""

import json
import re
from collections.abc import Callable, Sequence, Set
from functools import partial

from beliefgraph.base import told_secrets

MASK = "[MASKED]"

_NAME = (
    r"(?:password|passwd|passphrase|passcode|(?<!boarding)(?<!season)(?<!day)[_.-]pass|[_.-]pwd"
    r"|secret(?:[_-]id)?|credentials?"
    r"|(?<!page)(?<!page_)(?<!next)(?<!next_)(?<!continuation)(?<!continuation_)token"
    r"|(?:api|access|secret|private|signing|encryption|account|master|license|auth)[_-]?key(?:[_-]id)?|_auth)"
    r"(?:[_-](?:key|base|value|prod|production|\d{1,2}))?"
)
# A mask, a variable, a type or a test's outcome is no secret, and verdicts need the last of these.
_HARMLESS = (
    r"(?!\[(?:MASKED|REDACTED)\]|[$<{(=:]|\.\.\.|\*{3}|%[a-z]\b|\w+\.\w*(?:token|password|secret)\b"
    r"|(?:true|false|none|null|nil|str|string|int|bool|ok|pass(?:ed)?|fail(?:ed)?|error"
    r"|command|no|not|required|expired|invalid|missing)(?![\w@#%^*+/=!-]))"
)
_VALUE = (
    rf"""(?:(?P<quote>\\?["'])(?!(?P=quote)){_HARMLESS}(?P<quoted>(?:\\.|[^\n\\]){{1,4096}}?)(?P=quote)"""
    rf"""|{_HARMLESS}(?!\[)(?P<secret>[^\s"'`;&|<>(),\\]++)(?!\())"""
)
# "Forgot password: click here" is a sentence, and `"token": "USDC"` a name. Both are left to `told_secrets`.
_NO_WORD = (
    r"""(?![^\W\d_]+[ ,]+[^\W\d_]+(?![\w:=]))"""
    r"""(?!["']?(?:(?<=\btoken: )|(?<=\btoken": ")|(?<=\btoken":")|(?<=\btoken": )|(?<=\btoken":))"""
    r"""(?:[^\W\d_]{1,11}|\d{1,6})(?![\w.+/=-]))"""
)
_STRING = r'"(?:[^"\\]|\\.)*+"'
_JSON_VALUE = re.compile(rf"(?:(?P<name>{_STRING})\s*:\s*)?(?P<value>{_STRING}|-?\d[\d.eE+-]*)")
_CARD = re.compile(
    r"(?i)\b(?:card|visa|amex|mastercard)(?:[^\d\n]{0,25})\b(?P<secret>[2-6](?:[ -]?\d){13,15})\b"
)

# Each pattern is tried only on lines that hold one of its lower-case cues, which is far cheaper.
_PATTERNS = [
    (cues.split(), re.compile(pattern))
    for cues, pattern in (
        (
            "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- npm_ pypi- hf_ dckr_pat_ dop_v1_ shpat_ whsec_",
            r"\b(?P<secret>(?:gh[pousr]_|npm_(?!config|package|lifecycle)|hf_|dop_v1_|shpat_|whsec_)[A-Za-z0-9]{20,}"
            r"|(?:github_pat_|glpat-|pypi-AgE|dckr_pat_)[\w-]{16,})",
        ),
        (
            "sk- k_live_ k_test_ xox xapp- xai- gsk_",
            r"(?<![\w-])(?P<secret>(?:sk-|xai-|gsk_)(?=[\w-]{0,80}[\dA-Z])[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}"
            r"|(?:xox[a-z]|xapp)-[\w-]{10,})",
        ),
        (
            "akia asia aiza ya29. sg. eyj",
            r"(?<![\w-])(?P<secret>A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}"
            r"|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
        ),
        (
            "bg_ ntn_ secret_ lin_api_ shpss_ shpca_ sq0 hvs. dapi glsa_ glrt- sntry pplx- r8_ tvly- "
            "lsv2_ pcsk_ nvapi- sbp_ figd_ gocspx- atatt pmak- dp.pt. dp.st. tskey- age-secret-key- "
            "rubygems_ pscale_ xkeysib-",
            r"(?<![\w-])(?P<secret>(?:bg_|ntn_|secret_|lin_api_|shp(?:ss|ca)_|sq0(?:atp|csp)-|hvs\.|dapi|glsa_|glrt-"
            r"|sntry[su]_|pplx-|r8_|tvly-|lsv2_|pcsk_|nvapi-|sbp_|figd_|GOCSPX-|ATATT|PMAK-|dp\.[ps]t\.|tskey-"
            r"|AGE-SECRET-KEY-|rubygems_|pscale_|xkeysib-)"
            r"(?=[\w=-]{0,80}(?:\d[A-Za-z]|[A-Z][a-z]*[A-Z]))[\w=-]{30,})",
        ),
        (":aa", r"(?<!\d)(?P<secret>\d{8,10}:AA[\w-]{33})(?![\w-])"),
        ("/services/t /api/webhooks/", r"(?:slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{16,})"),
        ("://", r"://[^\s/:@]{0,200}:(?!\$)(?P<secret>[^\s/\"]{1,500})@"),
        (
            "sig= signature= ?key= &key=",
            r"(?i)[?&](?:sig|[\w-]{0,20}signature|key)=(?P<secret>[\w%+/=.-]{12,})",
        ),
        (
            "authorization",
            r"""(?i)authorization\\?["']?\s?[:=]\s?\\?["']?(?:(?:bearer|basic|token|digest) )?+"""
            r"(?![a-z]{1,15}\b(?![.~+/=-]\w))(?P<secret>[\w.~+/=-]{6,})",
        ),
        ("bearer", r"(?i)\bbearer (?P<secret>(?=[\w.~+/=-]{0,80}\d)[\w.~+/=-]{12,})"),
        ("cookie", r"""(?i)\bcookie"?: ?"?(?P<secret>[\w.-]{1,80}=[^\n"'\\]+)"""),
        ("curl", r"""\s(?:-u ?|--user[ =])["']?[^\s:"']{1,200}:(?!\$)(?P<secret>[^\s"']+)"""),
        ("mysql mariadb", rf"\b(?:mysql|mariadb)\w*\s[^\n|;&]{{0,300}}?(?<=\s)-p{_VALUE}"),
        (
            "sshpass login redis-cli",
            rf"\b(?:sshpass -p|(?:docker|podman|az) login[^\n|;&]{{0,300}}? -p"
            rf"|redis-cli[^\n|;&]{{0,300}}? -a) {_VALUE}",
        ),
        (
            "passw passph passc _pass -pass .pass pwd secret token credential key _auth",
            rf"""(?i){_NAME}\\?["']?\]?[ \t]{{0,8}}"""
            rf"(?:(?::=|=>|=)[ \t]{{0,8}}|:[ \t]{{0,8}}+{_NO_WORD}){_VALUE}",
        ),
        (
            "-pass secret token key",
            rf"(?i)(?:\s--[\w-]{{0,30}}?|configure set \w{{0,30}}?){_NAME} (?!-){_VALUE}",
        ),
        ("_key=", r"""\b[A-Z][A-Z0-9_]{0,60}_KEY=["']?(?P<secret>[\w+/=-]{16,})"""),
    )
]
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:(?:(?!-----BEGIN).){0,8000}?-----END [A-Z ]{0,40}-----|(?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})*)",
    re.DOTALL,
)


def mask(text: str) -> str:
    """The text with keys, tokens, passwords and card numbers replaced by `[MASKED]`."""
    lowered = text.lower()
    cues = {cue for cue in _CUES if cue in lowered}
    if not cues:
        return text
    if _is_json(text):
        return _JSON_VALUE.sub(partial(_hide_value, cues), text)
    if text.startswith("{") and all(_is_json(line) for line in text.split("\n") if line.strip()):
        return "\n".join(map(mask, text.split("\n")))
    return _mask_lines(text, cues)


def is_secret(name: str, value: str) -> bool:
    """Whether a field of this name makes a secret of its whole value."""
    name, value = re.sub(r"\W+", "_", name), re.sub(r'["\\\n]', "_", value[:1_000])
    field = f'"{name}": "{value}"'
    masked = _mask_lines(field, _CUES)
    is_whole = masked == f'"{name}": "{MASK}"' or _mask_lines(value, _CUES) == value
    return is_whole and masked != field and masked.startswith(f'"{name}"')


def _is_json(text: str) -> bool:
    try:
        return text.lstrip().startswith(("{", "[")) and json.loads(text, parse_int=str) is not None
    except (ValueError, RecursionError):
        return False


def _hide_value(cues: Set[str], match: re.Match[str]) -> str:
    lowered, token = match[0].lower(), match["value"]
    if not any(cue in lowered for cue in cues):
        return match[0]
    value = json.loads(token) if token.startswith('"') else token
    hidden = MASK if match["name"] and is_secret(json.loads(match["name"]), value) else mask(value)
    return match[0] if hidden == value else match[0].removesuffix(token) + json.dumps(hidden)


def _mask_lines(text: str, present: Set[str]) -> str:
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(MASK, text)
    lines, lowered = text.split("\n"), text.lower().split("\n")
    for cues, hide in _STEPS:
        for at in {at for cue in cues if cue in present for at, line in enumerate(lowered) if cue in line}:
            lines[at] = hide(lines[at])
    for at in range(1, len(lines)):
        if span := told_secrets.told_below(lines[at - 1], lines[at]):
            lines[at] = lines[at][: span[0]] + MASK + lines[at][span[1] :]
    return "\n".join(lines)


def _hide(match: re.Match[str]) -> str:
    start, end = match.span("secret" if match["secret"] else "quoted")
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]


def _hide_card(match: re.Match[str]) -> str:
    digits = [int(digit) for digit in match["secret"] if digit.isdigit()][::-1]
    luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return match[0] if luhn % 10 else _hide(match)


def _hide_told(line: str) -> str:
    parts: list[str] = []
    at = 0
    for start, end in sorted(told_secrets.told(line)):
        if start >= at:
            parts += line[at:start], MASK
        at = max(at, end)
    return "".join(parts) + line[at:]


_STEPS: list[tuple[Sequence[str], Callable[[str], str]]] = [
    *((cues, partial(pattern.sub, _hide)) for cues, pattern in _PATTERNS),
    (("card", "visa", "amex"), partial(_CARD.sub, _hide_card)),
    (told_secrets.CUES, _hide_told),
]
_CUES = frozenset(cue for cues, _ in _STEPS for cue in cues)
