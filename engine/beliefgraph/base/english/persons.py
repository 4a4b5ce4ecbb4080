"""The words by which speakers mean themselves. What is rewritten here is only ever for a model to compare."""

import re
from collections.abc import Iterable

_FIRST_PERSON = re.compile(
    r"(?i)(?<![\w/.-])(?:i['\u2019]?m|i['\u2019]?ve|i|my|me|mine|myself)(?![\w/-]|\.\w)"
)


def is_first_person(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))


def names(text: str, name: str | None) -> bool:
    return bool(name and re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", text))


def in_third_person(text: str, speaker: str | None) -> str:
    def named(found: re.Match[str]) -> str:
        return f"{speaker}'s" if found[0].lower() in ("my", "mine") or found[0][-1] == "m" else f"{speaker}"

    return _FIRST_PERSON.sub(named, text) if speaker else text


def in_first_person(text: str, speakers: Iterable[str]) -> str:
    named = "|".join(map(re.escape, speakers))
    pattern = rf"(?i)(?<!\w)(?:{named})(['\u2019]s)?(?!\w)"
    return re.sub(pattern, lambda found: "my" if found[1] else "I", text) if named else text
