"""The default extractor: rules alone, in time linear in the artifact."""

import re
from collections.abc import Iterator

from beliefgraph.base.english import lexicon
from beliefgraph.base.english.clauses import clause, is_auxiliary
from beliefgraph.features.text.echoes import blank_echoes
from beliefgraph.features.text.extraction import LONGEST_CLAIM, ClaimType, Extracted, Progress, once_each
from beliefgraph.features.text.json_passages import is_json, json_passages
from beliefgraph.features.text.passages import Passage, passages
from beliefgraph.features.text.speaker import resolve_speaker
from beliefgraph.features.text.suspicion import suspicion

_PROGRESS_STEP = 20_000
_LEAD_IN = re.compile(
    r"(?i)(?:(?:hi|hello|hey|dear|thanks|thank you|good (?:morning|afternoon|evening))(?: \w+)?[,!]"
    r"|(?:ok|okay|yes|no|well|sure|sorry|oh|great|actually|btw|by the way|fyi|note|update)[,:]) +"
)
_PLEASANTRY = re.compile(
    r"(?i)(?:(?:hi|hello|hey|dear|thanks|thank you|many thanks|cheers|bye|goodbye|welcome|sorry|ok|okay)"
    r"(?: [\w']+){0,2}\W*$|(?:thanks|thank you|sorry) (?:for|so|very|a lot)\b"
    r"|good (?:morning|afternoon|evening|luck)"
    r"|(?:best|kind|warm) (?:regards|wishes)|(?:i )?hope (?:you|this|that|all)\b|(?:nice|glad|happy) to\b"
    r"|have a (?:good|nice|great)|let me\b|let's (?:see|look|check)|see you\b|sounds good|no problem"
    r"|you're welcome|please\b|feel free\b|here(?: is|'s| are) (?:what|how)\b)"
)
_QUESTION = re.compile(
    r"""[?\uff1f][!"')\u201d]*$"""
    r"""|^(?i:(?:what|who|where|when|why|how) (?:is|are|was|do|does|did|can|should)"""
    r"""\b.*[^.]$|(?:can|could|would|will|do|did|are|should) (?:you|we|i)\b)"""
)
_LABEL = re.compile(r"(?i)(assumption|risk|goal|objective|gap|unknown|open question|todo|to do)s?\b")
_LABELLED = re.compile(_LABEL.pattern + r": +")
_FIELD = re.compile(r"[^\W\d][\w .-]{1,40}: +\S")
_LABELS = {
    "assumption": ClaimType.ASSUMPTION,
    "risk": ClaimType.RISK,
    **dict.fromkeys(["goal", "objective", "todo", "to do"], ClaimType.GOAL),
    **dict.fromkeys(["gap", "unknown", "open question"], ClaimType.GAP),
}
_CUES = {
    ClaimType.GAP: r"(?:is|are|remains?) (?:still )?"
    r"(?:unknown|unclear|undecided|not (?:yet )?(?:known|clear))"
    r"|tbd|(?:do not|don't|does not|doesn't) (?:yet )?know|(?:nobody|no one) knows|not sure|to be determined",
    ClaimType.RISK: r"(?:a|the|at) risk|risks|risky|danger|(?:may|might|could) (?:\w+ )?"
    r"(?:fail|break|crash|lose|lost|leak|slip|exceed|corrupt|overflow|delay|run out|time out)",
    ClaimType.GOAL: r"(?:goal|objective|aim) is|(?:we|i) (?:want|need|plan|aim|intend|hope|would like) to",
    ClaimType.ASSUMPTION: r"assum(?:e|es|ed|ing|ption)|presumably|probably|perhaps|maybe|might|likely|seems?"
    r"|(?:we|i) (?:think|believe|guess|suspect|suppose|expect)",
}
_CUE_PATTERNS = {kind: re.compile(rf"(?i)\b(?:{cues})\b") for kind, cues in _CUES.items()}


class LocalExtractor:
    name = "local"

    def extract(
        self, artifact: str, *, subject: str | None = None, progress: Progress | None = None
    ) -> list[Extracted]:
        claims = once_each(_claims(artifact, subject, progress))
        if progress:
            progress(len(artifact), len(artifact))
        return claims


def _claims(artifact: str, subject: str | None, progress: Progress | None) -> Iterator[Extracted]:
    text = re.sub("^\ufeff", " ", artifact)
    structured = is_json(text)
    text = blank_echoes(text, is_json=structured)
    reported = 0
    for passage in json_passages(text, subject) if structured else passages(text):
        if progress and passage.start >= reported + _PROGRESS_STEP:
            reported = passage.start
            progress(reported, len(artifact))
        if len(passage.text) <= LONGEST_CLAIM and (claim := _claim(passage, subject)):
            yield claim


def _claim(passage: Passage, subject: str | None) -> Extracted | None:
    # A suspicious order is kept, though it states nothing, so that people can see what was tried.
    suspicious = suspicion(passage.text) is not None
    text = passage.text.strip()
    while lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    labelled = _LABELLED.match(text)
    label = labelled or _LABEL.search(passage.heading)
    text = text[labelled.end() :] if labelled else text
    if not suspicious:
        if _QUESTION.search(text) or _PLEASANTRY.match(text) or text.endswith(":"):
            return None
        is_entry = passage.is_record or label or _FIELD.match(passage.text)
        if not (_is_statement(text) or (is_entry and len(re.findall(r"[^\W\d]{2,}", text)) > 1)):
            return None
    cued = (kind for kind, cues in _CUE_PATTERNS.items() if cues.search(text))
    kind = _LABELS[label[1].lower()] if label and label[1].isascii() else next(cued, ClaimType.CLAIM)
    return Extracted(resolve_speaker(text, subject), kind, passage.start, passage.end, suspicious=suspicious)


def _is_statement(text: str) -> bool:
    statement = clause(text)
    words = statement.words
    if len(words) < 2:
        return len(text) > 4 and text.endswith("\u3002")
    first, second = words[0].lower, words[1]
    if first in ("do", "never", "always") and not second.is_specific:
        return False
    if first in lexicon.VERBS and not second.is_specific and not is_auxiliary(second):
        takes_object = second.lower in lexicon.DETERMINERS | lexicon.PRONOUNS | {"all", "sure"}
        if takes_object and (
            statement.verb is None or not is_auxiliary(words[statement.verb]) or first == "make"
        ):
            return False
    if statement.verb is not None or re.match(r"(?i)(?:i|we|it|they)['\u2019](?:m|re|s|ve|ll|d) \w", text):
        return True
    # The verb lists are short and English, so trust a full stop.
    return len(words) > 2 and text.endswith(".") and first not in lexicon.VERBS
