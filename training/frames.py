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
_ADDED = ("{}.", "{}.", "{} too.", "Oh, and {}.")


def _said(wrapper: str, frame: str, values: dict[str, str]) -> str:
    text = _SLOT.sub(lambda slot: values[slot[1]], frame).removesuffix(".")
    if not wrapper.startswith("{") and not frame.startswith(("{", "I ", "I'")):
        text = text[0].lower() + text[1:]
    text = wrapper.format(text)
    return text[0].upper() + text[1:]


def filled(count: int, chance: random.Random) -> Iterator[tuple[str, str, bool]]:
    """An earlier statement, a later one, and whether the later replaces it."""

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
            yield earlier, _said(cue, frame, changed), True
        elif roll < 0.75 and subject:
            yield earlier, _said(cue, frame, other(chance.choice([values, changed]), subject)), False
        elif roll < 0.9:
            # Another attribute. One with the same sort of value might be this one in other words.
            others = [
                f
                for _, f in _FRAMES
                if f"{{{value}}}" not in f and f[:3] == frame[:3] and "{job}" not in f + frame
            ]
            if others:
                yield earlier, _said(cue, chance.choice(others), values), False
        elif roll < 0.95:
            yield earlier, _said(chance.choice(_UNSURE), frame, changed), False
        else:
            yield earlier, _said(cue, frame, values), False
