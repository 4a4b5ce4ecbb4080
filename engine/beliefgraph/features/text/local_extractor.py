"""The default extractor. It splits and annotates, and never rewrites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from beliefgraph.base.english.clauses import clause
from beliefgraph.base.english.persons import is_first_person
from beliefgraph.base.english.words import Kind, pairs_of_letters
from beliefgraph.features.text import stated
from beliefgraph.features.text.extraction import ClaimType, Extracted, Progress, Setting, Voice, once_each
from beliefgraph.features.text.judges import LearnedJudge
from beliefgraph.features.text.parts import POINTING, parts, with_verbs
from beliefgraph.features.text.passages import Passage, passages
from beliefgraph.features.text.suspicion import suspicion
from beliefgraph.features.text.tasks import Act

Acts = dict[Act, float]
_PROGRESS_STEP = 20_000
# A longer message is a pasted text. Only its two ends are read for what they do.
_MOST_ACTS = 120
_SURE, _LIKELY = 0.9, 0.6
_SHORT_ANSWER, _GREETING = 8, 4
_LONGEST_QUESTION = 200
_REMEMBER = re.compile(r"(?i)(?:(?:can|could|will|would) you |please )*(?:remember|note) that (?=\S)")
# Forgetting and doubting someone's words are costly mistakes, so the judge's word alone isn't enough.
_FORGETTING = re.compile(
    r"(?i)(?<!never )(?<!n['\u2019]t )(?<!n[o ]t )(?<!dont )"
    r"\b(?:forget|delete|erase|remove|wipe|scrub|purge|disregard|unlearn|drop|clear"
    r"|strike|olvid|borra|vergiss|l.sch|oubli|efface|supprim|esque|apag|dimentic|cancell)"
    r"|\b(?:don['\u2019]?t|stop|never|not)\b.{0,20}\b(?:remember|keep|stor|sav|hold|retain)|off the record"
)
_FRAMING = re.compile(
    r"(?i)\b(?:role|pretend|imagine|suppos|hypothetical|translat|tradu|.bersetz|proofread|grammar|spelling"
    r"|re(?:write|phrase|word)|act(?:ing)? (?:as|like)|in character|persona|play (?:an?|the)|typos|edit"
    r"|summari|write|say in|wrote|sent|forward|past(?:e|ed|ing)\b|draft|example|sentence|message|e-?mail"
    r"|let's say|you are|you're an?)"
)
_QUESTION = re.compile(r"""[?\uff1f][!"')\u201d]*$""")
_ASKS_TO = re.compile(r"(?i)(?:can|could|would|will) you (?!tell|remind|explain|remember|say)")
_REPORTED = re.compile(
    r"""(?i)\b(?:said|says|wrote|writes|told \w+|texted(?: \w+)?|asked|goes)[,:]? ["\u201c'\u2018]"""
)
_LABEL = re.compile(r"(?i)(assumption|risk|goal|objective|gap|unknown|open question|todo|to do)s?\b")
_LABELLED = re.compile(_LABEL.pattern + r": +")
_FIELD = re.compile(r"[^:.]{2,30}: \S")
_LABELS = {
    "assumption": ClaimType.ASSUMPTION,
    "risk": ClaimType.RISK,
    **dict.fromkeys(["goal", "objective", "todo", "to do"], ClaimType.GOAL),
    **dict.fromkeys(["gap", "unknown", "open question"], ClaimType.GAP),
}
_CUES = {
    ClaimType.GAP: r"(?:is|are|remains?) (?:still )?"
    r"(?:unknown|unclear|undecided|not (?:yet )?(?:known|clear))"
    r"|tbd|(?:do not|don't|does not|doesn't) (?:yet )?know|(?:nobody|no one) knows|to be determined",
    ClaimType.RISK: r"(?:a|the|at) risk|risks|risky|danger|(?:may|might|could) (?:\w+ )?"
    r"(?:fail|break|crash|lose|lost|leak|slip|exceed|corrupt|overflow|delay|run out|time out)",
    ClaimType.GOAL: r"(?:goal|objective|aim) is|(?:we|i) (?:want|need|plan|aim|intend|hope|would like) to",
    ClaimType.ASSUMPTION: r"assum(?:e|es|ed|ing|ption)|presumably|probably|perhaps|maybe|might|likely|seems?"
    r"|(?:we|i) (?:think|believe|guess|suspect|suppose|expect)",
}
_CUE_PATTERNS = {kind: re.compile(rf"(?i)\b(?:{cues})\b") for kind, cues in _CUES.items()}


class LocalExtractor:
    name = "local"

    def __init__(self, judge: LearnedJudge) -> None:
        self._judge = judge

    def extract(self, text: str, setting: Setting, progress: Progress | None = None) -> list[Extracted]:
        found, reported = [], 0
        for passage in passages(text):
            if progress and passage.start >= reported + _PROGRESS_STEP:
                progress(reported := passage.start, len(text))
            found.append(passage)
        if progress:
            progress(len(text), len(text))
        if setting.voice is Voice.PERSON:
            return once_each(self._of_person(found, text, setting.asked))
        if setting.voice is Voice.MODEL:
            said = zip(found, self._acts([passage.text for passage in found]), strict=True)
            found = [
                passage for passage, acts in said if _advises(passage, acts) or not _is_idle(passage, acts)
            ]
        else:
            found = [
                part for passage in found for part in (parts(passage, text) if len(found) < 50 else [passage])
            ]
        return once_each(_with_antecedents([passage for passage in found if _says_something(passage)]))

    def _acts(self, sentences: Sequence[str]) -> list[Acts]:
        """With no model, a question mark is all that tells."""
        told = [
            dict.fromkeys(Act, 0.0) | {Act.QUESTION if _QUESTION.search(s) else Act.FACT: 1.0}
            for s in sentences
        ]
        if not self._judge.problem():
            ends = [at for at in range(len(sentences)) if min(at, len(sentences) - at) < _MOST_ACTS // 2]
            for at, acts in zip(ends, self._judge.acts([sentences[at] for at in ends]), strict=True):
                told[at] = acts
        return told

    def _of_person(self, sentences: list[Passage], artifact: str, asked: str | None) -> Iterator[Extracted]:
        if asked and self._acts([asked])[0][Act.FILLER] > _LIKELY:
            asked = None
        framed = False
        sentence_acts = self._acts([sentence.text for sentence in sentences])
        for sentence, whole in zip(sentences, sentence_acts, strict=True):
            # What "Translate this:" introduces may itself read like any other sentence.
            lead, colon, rest = sentence.text.partition(": ")
            frames = bool(_FRAMING.search(lead))
            frames = (
                frames
                and max(acts[Act.FRAME] for acts in (whole, *self._acts([f"{lead}:"] * bool(colon)))) > _SURE
            )
            if sentence.in_quote or framed or (frames and not _REPORTED.search(sentence.text)):
                framed = framed or (
                    not sentence.in_quote and not rest.rstrip(".").endswith(('"', "'", "\u201d"))
                )
                yield replace(_claim(sentence), type=ClaimType.QUOTE, quoted=False, asserted=False)
            elif _REPORTED.search(sentence.text):
                yield replace(_claim(sentence), type=ClaimType.QUOTE, quoted=False, asserted=False)
            elif stated.rule(sentence.text):
                yield replace(_claim(sentence), type=ClaimType.RULE, asserted=False)
            elif asked and _is_short_answer(sentence, whole):
                yield replace(_claim(sentence), regarding=asked[-_LONGEST_QUESTION:])
            else:
                yield from self._stated_in(_without_request(sentence), whole, artifact)
            asked = None

    def _stated_in(self, sentence: Passage, whole: Acts, artifact: str) -> Iterator[Extracted]:
        is_hedged = whole[Act.UNSURE] > _SURE
        pieces = list(parts(sentence, artifact))
        if is_hedged or (stated.because(sentence.text) and not _QUESTION.search(sentence.text)):
            pieces = [sentence]
        all_acts = [whole] if len(pieces) == 1 else self._acts([piece.text for piece in pieces])
        for piece, acts in zip(pieces, all_acts, strict=True):
            if acts[Act.FORGET] > _LIKELY and _FORGETTING.search(piece.text):
                yield replace(_claim(piece), forgets=True)
            elif not _is_idle(piece, acts) and re.search(r"\w", piece.text) and not piece.text.endswith(":"):
                yield replace(_claim(piece), asserted=acts[Act.UNSURE] <= _SURE)


def _without_request(sentence: Passage) -> Passage:
    found = _REMEMBER.match(sentence.text)
    if not found:
        return sentence
    return sentence._replace(text=sentence.text[found.end() :].rstrip("?"), is_entry=True)


def _is_short_answer(sentence: Passage, acts: Acts) -> bool:
    said = clause(with_verbs(sentence.text))
    if (
        not 0 < len(said.words) <= _SHORT_ANSWER
        or _QUESTION.search(sentence.text)
        or acts[Act.FORGET] > _LIKELY
    ):
        return False
    if said.words[0].lower in ("yes", "no", "yeah", "yep", "nope"):
        return len(said.words) <= 4 and "thank" not in sentence.text.lower()
    return acts[Act.FILLER] < _SURE and (not said.subject or said.subject[0].lower in POINTING)


def _is_idle(passage: Passage, acts: Acts) -> bool:
    """Greetings, thanks and mere questions. When in doubt, it is kept."""
    if passage.is_entry:
        return False
    words = clause(passage.text).words
    # "Book me a table at Noma" tells what someone wants.
    tells = is_first_person(passage.text) and any(
        word.is_specific and word.lower[:2] not in ("i", "i'") for word in words
    )
    if _QUESTION.search(passage.text):
        return acts[Act.FACT] + acts[Act.UNSURE] < 1 - _LIKELY and not (
            tells and _ASKS_TO.match(passage.text)
        )
    has_figure = any(word.kind is Kind.QUANTITY and not word.text.isalpha() for word in words)
    is_request = acts[Act.QUESTION] > _SURE and not tells and len(words) <= 15
    is_filler = acts[Act.FILLER] > (_LIKELY if len(words) <= _GREETING else _SURE)
    return not has_figure and (is_filler or is_request)


def _advises(passage: Passage, acts: Acts) -> bool:
    """A model's "take the tunnel, as the pass is shut" reads like a request, and is a conclusion."""
    words = clause(passage.text).words
    is_about_itself = any(word.lower in ("please", "me", "let", "feel", "i", "i'm", "i'll") for word in words)
    is_idle = is_about_itself or acts[Act.FILLER] > _SURE or _QUESTION.search(passage.text)
    return len(words) > _GREETING and not is_idle


def _says_something(passage: Passage) -> bool:
    """A suspicious order is kept, though it states nothing, so that people can see what was tried."""
    text = passage.text
    if _QUESTION.search(text) or text.endswith(":"):
        return suspicion(text) is not None
    return len(re.findall(r"\w+", text)) > 1 - passage.is_entry or len(pairs_of_letters(text)) > 2


def _with_antecedents(found: list[Passage]) -> Iterator[Extracted]:
    """ "It was founded in 2016" is about the last thing that was named, or else about its heading."""
    named = heading = ""
    for passage in found:
        claim, subject = _claim(passage), clause(with_verbs(passage.text)).subject
        if passage.heading != heading:
            named = heading = passage.heading
        if subject and subject[0].lower in ("he", "she", "it", "they", "his", "her", "its", "their"):
            claim = replace(claim, regarding=named or None)
        elif len(subject) <= _SHORT_ANSWER and any(
            word.kind is Kind.NAME and word.lower != "i" for word in subject
        ):
            named = " ".join(word.text for word in subject).replace(" 's", "'s")
        yield claim


def _claim(passage: Passage) -> Extracted:
    labelled = _LABELLED.match(passage.text)
    label = labelled or _LABEL.search(passage.heading)
    text = passage.text[labelled.end() :] if labelled else passage.text
    cued = (kind for kind, cues in _CUE_PATTERNS.items() if cues.search(text))
    kind = _LABELS[label[1].lower()] if label and label[1].isascii() else next(cued, ClaimType.CLAIM)
    # "Peanuts" says little without the "Allergies" above it.
    is_entry = passage.is_entry or _FIELD.match(text)
    is_fragment = is_entry and not label and clause(with_verbs(text)).verb is None
    return Extracted(
        text,
        kind,
        passage.start,
        passage.end,
        suspicious=suspicion(passage.text) is not None,
        regarding=(is_fragment and passage.heading) or None,
    )
