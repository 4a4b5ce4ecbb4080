"""Splits a Markdown registry into its parts, before any of them is given a meaning.

The layout is line by line and stricter than Markdown, so a Markdown parser would misread it. Slips of hand
editing are forgiven wherever ignoring a line would lose a claim or turn a conclusion into a premise.
"""

import re
from dataclasses import dataclass, field

from beliefgraph.base.errors import BadInput

# An id with blanks needs its label in capitals, or any heading that mentions "[in]" would be a claim.
CLAIM_HEADING = re.compile(
    r"#{2,6}+\s*+(?P<id>[^\s\[]++|\S++|.*?\S(?=\s*+\[(?:IN|OUT|STALE)\]))"
    r"\s*+\[ *+(?P<label>(?ai:IN|OUT|STALE)) *+\](?!\()(?P<rest>.*)"
)
# The id may hold a claim's id, and so a colon of its own.
NOGOOD_HEADING = re.compile(
    r"#{2,6}+\s*+(?P<id>nogood-\S+?)\s*+(?:(?:(?<=-\d{3}):|:(?!\S))\s*(?P<description>.*)|$)", re.IGNORECASE
)
TITLE = re.compile(r"#\s+(?:(?P<beliefs>beliefs? registry)|nogoods)$", re.IGNORECASE)

# Keys are spelled as network.json would spell them.
CLAIM_KEYS = ("source", "source_url", "source_hash", "date", "assumes", "depends_on", "unless", "defeated_by")
_KNOWN_KEYS = {*CLAIM_KEYS, "stale_reason", "retracted_by", "superseded_by", "affects", "resolution"}

_PART = re.compile(r"##\s+(repos|claims|nogoods)$", re.IGNORECASE)
_FIELD = re.compile(r"- (?P<key>\w[\w ]*+):(?:\s+(?P<value>.*))?$")
_LOOSE_FIELD = re.compile(r"\s*+[-*+]?\s*+\**+(?P<key>\w[\w \t-]*+)\**+:\**+\s*+(?P<value>.*)")
_REPO = re.compile(r"\s*[-*+]\s+(?P<name>[^\s:]+)\s*:\s*(?P<path>\S.*)")
_DECORATION = re.compile(r"#{1,2}\s.*|<!--.*-->|[-*_]{3,}")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_MERGE_MARKER = re.compile(r"(<{7}|>{7}) ")


@dataclass(frozen=True, slots=True)
class Field:
    line: int
    key: str
    written_key: str
    value: str


@dataclass(slots=True)
class Section:
    """A `###` heading, the first paragraph under it, its fields, and any later prose."""

    line: int
    heading: str
    part: str
    text: list[str] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Outline:
    front_matter: dict[str, str] = field(default_factory=dict)
    preamble: list[str] = field(default_factory=list)
    parts: dict[str, int] = field(default_factory=dict)
    repos: dict[str, str] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    stray_lines: list[tuple[int, str]] = field(default_factory=list)


def outline_of(text: str, name: str) -> Outline:
    lines = [line.rstrip() for line in _COLOUR.sub("", text).split("\n")]
    outline = Outline()
    start = _read_front_matter(lines, outline)
    part = ""
    section: Section | None = None
    fenced = in_first_paragraph = False
    for number, line in enumerate(lines[start:], start + 1):
        if _MERGE_MARKER.match(line):
            raise BadInput(
                f"{name}, line {number}, column 1: this marks a merge conflict. Finish the merge first."
            )
        # An example in a code block isn't a registry. Within claims a fence is text, and may never close.
        if not outline.sections and line.startswith("```"):
            fenced = not fenced
        if not line or fenced:
            in_first_paragraph = False
        elif heading := _PART.match(line):
            part, section = heading[1].lower(), None
            outline.parts.setdefault(part, number)
        elif _opens_section(line, after=section):
            section = Section(number, line.lstrip(), part)
            outline.sections.append(section)
        elif section:
            in_first_paragraph = _add_line(section, number, line, in_first_paragraph)
        elif part == "repos" and (repo := _REPO.match(line)):
            outline.repos[repo["name"]] = repo["path"]
        elif _DECORATION.fullmatch(line):
            outline.preamble.append(line)
            part = "" if line.startswith("#") else part
        else:
            outline.stray_lines.append((number, line))
    return outline


def _read_front_matter(lines: list[str], outline: Outline) -> int:
    """Fills in the front matter, and gives the index of the line after it."""
    first = next((index for index, line in enumerate(lines) if line), 0)
    if lines[first] != "---":
        return 0
    pairs: dict[str, str] = {}
    for index, line in enumerate(lines[first + 1 :], first + 1):
        if line == "---":
            outline.front_matter = pairs
            return index + 1
        if line.startswith("##"):
            break
        key, colon, value = line.partition(":")
        if colon:
            pairs[key.strip().lower()] = value.strip().strip("\"'")
    return 0


def _opens_section(line: str, after: Section | None) -> bool:
    # Directly under a heading, an indented line is that claim's text, whatever it looks like.
    heading = line if after and not after.text and not after.fields else line.lstrip()
    return bool(line.startswith("### ") or CLAIM_HEADING.match(heading) or NOGOOD_HEADING.match(heading))


def _add_line(section: Section, number: int, line: str, in_first_paragraph: bool) -> bool:
    """Adds a line to the section, and tells whether it belongs to the first paragraph."""
    if found := _field(number, line, loosely=bool(section.text)):
        section.fields.append(found)
        return False
    if _DECORATION.fullmatch(line) and not (section.text and in_first_paragraph):
        return False
    is_text = not section.text or in_first_paragraph
    (section.text if is_text else section.notes).append(line.strip())
    return is_text


def _field(number: int, line: str, *, loosely: bool) -> Field | None:
    strict = _FIELD.match(line)
    match = strict or _LOOSE_FIELD.match(line)
    if not match:
        return None
    key = "_".join(match["key"].lower().replace("-", " ").split())
    # Before the text, an indented or bare "Source: ..." is more likely the text itself.
    if strict or (key in _KNOWN_KEYS and (loosely or line.startswith(("-", "*", "+")))):
        return Field(number, key, match["key"].strip(), (match["value"] or "").strip())
    return None
