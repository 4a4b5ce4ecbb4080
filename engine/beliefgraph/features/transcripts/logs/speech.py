"""What a message says about completion and approval."""

import re
from dataclasses import dataclass

from beliefgraph.features.transcripts.logs.rules import Rules

PROCEED = "proceed"
"""The subject of a request for approval that names no commit, push or deploy."""

_QUOTED = re.compile(
    r"```.*?(?:```|\Z)|^>[^\n]*|<(\w[\w-]{0,40})(?: [^<>\n]{0,500})?>.{0,8000}?</\1>",
    re.DOTALL | re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])[*_]{0,2}\s+|\n")


@dataclass(frozen=True, slots=True)
class Reply:
    """A user's message: whether it is a plain yes, and the sentences that order or forbid actions."""

    agrees: bool
    hedges: bool
    ordered: dict[str, str]
    withheld: dict[str, str]


def completion_claim(message: str, rules: Rules) -> str | None:
    """The sentence in which an assistant's message claims that the work is done, if there is one."""
    speech, sentences = rules.speech, _sentences(message)
    if not sentences or speech.carrying_on.search(sentences[-1]):
        return None
    claims = (each for each in sentences if speech.completion.search(each))
    return next((each for each in claims if not speech.not_completion.search(each)), None)


def approval_requests(message: str, rules: Rules) -> dict[str, str]:
    """The actions that an assistant's message asks leave for, each with the question."""
    requests: dict[str, str] = {}
    for sentence in filter(rules.speech.asks.search, _sentences(message)[-4:]):
        actions = [action for action, name in _names(rules).items() if name.search(sentence)]
        if not actions and rules.speech.proceed.search(sentence):
            actions = [PROCEED]
        requests |= dict.fromkeys(actions, sentence)
    return requests


def read_reply(message: str, rules: Rules) -> Reply:
    speech, sentences = rules.speech, _sentences(message)
    ordered: dict[str, str] = {}
    withheld: dict[str, str] = {}
    for sentence in sentences:
        for action, name in _names(rules).items():
            for found in name.finditer(sentence):
                before, after = sentence[: found.start()][-80:], sentence[found.end() :]
                conditional = re.search(r"(?i)\b(if|once|after|when|only|later|tomorrow)\b", sentence)
                if speech.withholds.search(before) or re.match(r"(?i) (later|can wait|is on hold)", after):
                    withheld[action] = sentence
                elif (
                    speech.instructs.search(before)
                    and not conditional
                    and not found[0].endswith(("ing", "ment"))
                ):
                    ordered[action] = sentence
    hedges = bool(withheld) or any(speech.hedges.search(sentence) for sentence in sentences)
    agrees = bool(sentences) and bool(speech.agrees.search(sentences[0])) and not hedges
    return Reply(
        agrees, hedges, {key: said for key, said in ordered.items() if key not in withheld}, withheld
    )


def _names(rules: Rules) -> dict[str, re.Pattern[str]]:
    return {"commit": rules.speech.commit, "push": rules.speech.push, "deploy": rules.speech.deploy}


def _sentences(message: str) -> list[str]:
    """Code, quotations and pasted blocks are not the speaker's own words."""
    pieces = (piece.strip() for piece in _SENTENCE_END.split(_QUOTED.sub("\n", message)))
    return [piece[:400] for piece in pieces if piece]
