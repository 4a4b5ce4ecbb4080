"""What the learned judges are asked, and which weights answer. `training/` fits them."""

import re
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from beliefgraph.base.english.lexicon import FUNCTION_WORDS
from beliefgraph.base.english.words import stem
from beliefgraph.views.models import DEFAULT_EMBEDDING_MODEL, DEFAULT_NLI_MODEL, readable

WEIGHTS = Path(__file__).with_name("weights")
LONGEST_PAIR = 128
_WORD = re.compile(r"\w+(?:[.,:]\d+)*")


class Task(StrEnum):
    # Of an earlier statement and a later message: does the message make it untrue?
    REPLACES = auto()
    # Of a statement and a sentence of a reply: does the sentence depend on it?
    RESTS_ON = auto()
    # Of a rule's condition and a later message: has the condition come true?
    FULFILS = auto()
    # Of one message: does it say that something has changed?
    ANNOUNCES = auto()
    # Of one sentence: which `Act` is it?
    ACT = auto()


class Act(StrEnum):
    FACT = auto()
    FILLER = auto()
    QUESTION = auto()
    # A wish, a supposition or hearsay.
    UNSURE = auto()
    FORGET = auto()
    # What follows it is not the speaker's own word: a role-play, a text to translate.
    FRAME = auto()


OUTPUTS = dict.fromkeys(Task, 2) | {Task.ACT: len(Act)}


class Adapter(NamedTuple):
    """A low-rank change to a frozen model, and a head for each task."""

    name: str
    base: str
    tasks: frozenset[Task]
    # A model that never learned to compare two texts is shown which words they share.
    marks_shared_words: bool = False

    def shown(self, text: str | tuple[str, str]) -> str | tuple[str, str]:
        if isinstance(text, str):
            return readable(text)
        first, second = map(readable, text)
        return (
            (_marked(first, second), _marked(second, first)) if self.marks_shared_words else (first, second)
        )

    @property
    def path(self) -> Path:
        return WEIGHTS / f"{self.name}.npz"


def _marked(text: str, other: str) -> str:
    shared = {stem(word) for word in _WORD.findall(other.lower()) if word not in FUNCTION_WORDS}
    return _WORD.sub(lambda word: f"^ {word[0]}" if stem(word[0].lower()) in shared else word[0], text)


QUICK = Adapter("quick", DEFAULT_EMBEDDING_MODEL, frozenset(Task), marks_shared_words=True)
CAREFUL = Adapter("careful", DEFAULT_NLI_MODEL, frozenset({Task.REPLACES, Task.RESTS_ON, Task.FULFILS}))
