"""Putting the speaker's name in place of "I" and "my"."""

import re

from beliefgraph.base.english import lexicon

_ADVERB = rf"(?:{'|'.join(sorted(lexicon.ADVERBS - {'not'}))}|no longer|(?!(?:re|app|f|rep|supp)ly)[a-z]+ly)"
_FIRST_PERSON = re.compile(
    rf"""(?<![\w/.-])(?:(?P<i>[Ii])(?:['\u2019](?P<short>m|ve|ll|d)|(?P<adverbs>(?:\ {_ADVERB}\b){{0,3}})
    \ (?P<verb>[a-z]+(?:['\u2019]t)?))|(?P<my>[Mm]y|(?<=is\ )mine)|me|myself)(?![\w/-]|\.\w)""",
    re.VERBOSE,
)
_AFTER_NAME = re.compile(r"\b(?!(?:So|And|But|Now|Yes|Then|Today|Yesterday|Also|If|When)\b)[A-Z]\w+ $")
_SHORT = {"m": "is", "ve": "has", "ll": "will", "d": "would"}
_IRREGULAR = {"am": "is", "have": "has", "don't": "doesn't", "haven't": "hasn't"}
_UNCHANGED = lexicon.FUNCTION_WORDS - {"do"} | {*lexicon.IRREGULAR_PAST, "cannot"}


def resolve_speaker(sentence: str, subject: str | None) -> str:
    if not subject:
        return sentence

    def resolve(match: re.Match[str]) -> str:
        # A numeral or a title, as in "Charles I was" and "Oh My Zsh".
        if match[0][0].isupper() and _AFTER_NAME.search(sentence, max(match.start() - 30, 0), match.start()):
            return match[0]
        if match["short"]:
            return f"{subject} {_SHORT[match['short']]}"
        if match["i"]:
            return f"{subject}{match['adverbs']} {_third_person(match['verb'])}"
        return f"{subject}'s" if match["my"] else subject

    return _FIRST_PERSON.sub(resolve, sentence)


def _third_person(verb: str) -> str:
    verb = verb.replace("\u2019", "'")
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if verb in _UNCHANGED or (verb.endswith(("ed", "'t")) and not verb.endswith("eed")):
        return verb
    if verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        return verb + "es"
    return verb[:-1] + "ies" if re.search("[^aeiou]y$", verb) else verb + "s"
