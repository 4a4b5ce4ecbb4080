"""Fills in `data/frames.txt`: plain updates, and the look-alikes that differ from them in one word."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

_LINES = Path(__file__).with_name("data").joinpath("frames.txt").read_text("utf-8").splitlines()
_POOLS = {
    name: words.split(", ") for name, words in (line[2:].split(": ") for line in _LINES if line[0] == "=")
}
_FRAMES = [line.split(" | ") for line in _LINES if line[0] not in "#="]
_SLOT = re.compile(r"\{(\w+)\}")
_SUBJECTS = ("who", "firm", "thing", "system", "country", "plan")
_CHANGED = (
    "{} now.",
    "Now {}.",
    "{} these days.",
    "As of today {}.",
    "Update: {}.",
    "Heads up, {} now.",
    "{} from now on.",
)
_CORRECTED = (
    "Correction: {}.",
    "Actually, {}.",
    "Sorry, my mistake. {}.",
    "I just checked and {}.",
    "No wait, {}.",
)
_UNSURE = (
    "Maybe {}? No idea.",
    "I wish {}.",
    "Imagine if {}.",
    "Someone claimed that {}, which is nonsense.",
)
# Ways to say that a value has changed, as patterns over a frame.
_REWORDED = (
    (r"\b(is|are|am|I'm|We're) ", r"\1 now "),
    (r" (costs?|lives?|works?|uses?|runs?|has|allows|closes|reports?|drives?|plays) ", r" now \1 "),
    (r" is (?:on |at |in |called )?(?=\{)", " (has|was) (changed|switched|updated) to "),
    (r" is (?:due )?(?:on|at|in) (?=\{)", " (has|got|was|has been) (moved|pushed|rescheduled) to "),
    (r" (?:is|costs) (?=\{(?:money|n)\})", " (went up|dropped|rose|was cut|is down) to "),
    (r"^(My|Our|The) (?=.* is )", r"\1 new "),
    (r" lives? in ", " (moved|just moved|relocated|recently moved) to "),
    (r" (?:works? (?:at|for)|is employed by) ", " (joined|started at|moved to|took a job at) "),
    (r" (?:uses?|drives?|is hosted on|is written in) ", " (switched|moved|changed|upgraded) to "),
)
_ADDED = ("{}.", "{}.", "{} too.", "Oh, and {}.")


def _said(wrapper: str, frame: str, values: dict[str, str]) -> str:
    text = _SLOT.sub(lambda slot: values[slot[1]], frame).removesuffix(".")
    if not wrapper.startswith("{") and not frame.startswith(("{", "I ", "I'")):
        text = text[0].lower() + text[1:]
    text = wrapper.format(text)
    return text[0].upper() + text[1:]


def _reworded(frame: str, chance: random.Random) -> str:
    ways = [way for way in _REWORDED if re.search(way[0], frame)]
    said = re.sub(*chance.choice(ways), frame, count=1) if ways else frame
    return re.sub(r"\((.+?)\)", lambda choice: chance.choice(choice[1].split("|")), said)


def filled(count: int, chance: random.Random, *, reworded: bool = False) -> Iterator[tuple[str, str, bool]]:
    """An earlier statement, a later one, and whether the later replaces it."""

    def later(cue: str, frame: str, values: dict[str, str]) -> str:
        return _said("{}.", _reworded(frame, chance), values) if reworded else _said(cue, frame, values)

    def other(values: dict[str, str], slot: str) -> dict[str, str]:
        return values | {slot: chance.choice([word for word in _POOLS[slot] if word != values[slot]])}

    for _ in range(count):
        kind, frame = chance.choice(_FRAMES)
        slots = _SLOT.findall(frame)
        subject = next((slot for slot in slots if slot in _SUBJECTS and len(slots) > 1), None)
        value = next(slot for slot in slots if slot != subject)
        values = {slot: chance.choice(words) for slot, words in _POOLS.items()}
        earlier, changed = _said("{}.", frame, values), other(values, value)
        cue = chance.choice(chance.choice([("{}.",), _CHANGED, _CHANGED, _CORRECTED]))
        roll = chance.random()
        if kind != "one":
            is_corrected = roll < 0.15
            yield (
                earlier,
                _said(chance.choice(_CORRECTED[::2] if is_corrected else _ADDED), frame, changed),
                is_corrected,
            )
        elif roll < 0.55:
            yield earlier, later(cue, frame, changed), True
        elif roll < 0.75 and subject:
            yield earlier, later(cue, frame, other(chance.choice([values, changed]), subject)), False
        elif roll < 0.9:
            # Another attribute. One with the same sort of value might be this one in other words.
            others = [
                f
                for _, f in _FRAMES
                if f"{{{value}}}" not in f and f[:3] == frame[:3] and "{job}" not in f + frame
            ]
            if others:
                yield earlier, later(cue, chance.choice(others), values), False
        elif roll < 0.95:
            yield earlier, _said(chance.choice(_UNSURE), frame, changed), False
        else:
            yield earlier, _said(cue, frame, values), False
