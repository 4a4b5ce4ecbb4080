"""Replaces secrets in commands and output. Masking twice gives the same text as masking once."""

import re

MASK = "[MASKED]"

_NAME = (
    r"(?:password|passwd|passphrase|[_.-]pass|[_.-]pwd|secret|token|credentials?"
    r"|(?:api|access|secret|private|signing|encryption|account|master|license|auth)[_-]?key|_auth)"
    r"(?:[_-](?:key|id|base|value|prod|production|\d{1,2}))?"
)
# A mask, a variable, a type or a test's outcome is no secret, and verdicts need the last of these.
_HARMLESS = (
    r"(?!\[MASKED\]|[$<{(=:]|(?:true|false|none|null|nil|str|string|int|bool|ok|pass(?:ed)?|fail(?:ed)?|error"
    r"|command|no|not)(?![\w@#%^*+/=!-]))"
)
_VALUE = (
    rf"""(?:(?P<quote>\\?["']){_HARMLESS}(?P<quoted>[^\n]{{1,4096}}?)(?P=quote)"""
    rf"""|{_HARMLESS}(?P<secret>[^\s"'`;&|<>(),\\]++)(?!\())"""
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
        ("/services/t /api/webhooks/", r"(?:slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{16,})"),
        ("://", r"://[^\s/:@]{0,200}:(?!\$)(?P<secret>[^\s/]{1,500})@"),
        (
            "sig= signature= ?key= &key=",
            r"(?i)[?&](?:sig|[\w-]{0,20}signature|key)=(?P<secret>[\w%+/=.-]{12,})",
        ),
        (
            "authorization",
            r"""(?i)authorization\\?["']?\s?[:=]\s?\\?["']?(?:(?:bearer|basic|token|digest) )?+"""
            r"(?P<secret>[\w.~+/=-]{6,})",
        ),
        ("bearer", r"(?i)\bbearer (?P<secret>(?=[\w.~+/=-]{0,80}\d)[\w.~+/=-]{12,})"),
        ("cookie:", r"""(?i)\bcookie: (?P<secret>[\w.-]{1,80}=[^\n"']+)"""),
        ("curl", r"""\s(?:-u ?|--user[ =])["']?[^\s:"']{1,200}:(?!\$)(?P<secret>[^\s"']+)"""),
        ("mysql mariadb", rf"\b(?:mysql|mariadb)\w*\s[^\n|;&]{{0,300}}?(?<=\s)-p{_VALUE}"),
        (
            "sshpass login redis-cli",
            rf"\b(?:sshpass -p|(?:docker|podman|az) login[^\n|;&]{{0,300}}? -p"
            rf"|redis-cli[^\n|;&]{{0,300}}? -a) {_VALUE}",
        ),
        (
            "passw passph _pass -pass .pass pwd secret token credential key _auth",
            rf"""(?i){_NAME}\\?["']?\]?[ \t]{{0,8}}(?::=|=>|[:=])[ \t]{{0,8}}{_VALUE}""",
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
    """The text with keys, tokens and passwords replaced by `[MASKED]`."""
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(MASK, text)
    lowered = text.lower()
    lines: list[str] = []
    lowered_lines: list[str] = []
    for cues, pattern in _PATTERNS:
        present = [cue for cue in cues if cue in lowered]
        if present and not lines:
            lines, lowered_lines = text.split("\n"), lowered.split("\n")
        for number in {n for cue in present for n, line in enumerate(lowered_lines) if cue in line}:
            lines[number] = pattern.sub(_hide, lines[number])
    return "\n".join(lines) if lines else text


def _hide(match: re.Match[str]) -> str:
    start, end = match.span("secret" if match["secret"] else "quoted")
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]
