"""Reads beliefs.md, in the dialects of both ftl-beliefs and ftl-reasons, and nogoods.md."""

import re
from collections.abc import Iterator
from dataclasses import replace

from beliefgraph.base.errors import BadInput
from beliefgraph.features.registries.entries import Entry, Justification, NogoodEntry
from beliefgraph.features.registries.files.model import Quirk, QuirkKind, Registry, RegistryFormat
from beliefgraph.features.registries.files.outline import (
    CLAIM_HEADING,
    NOGOOD_HEADING,
    TITLE,
    Outline,
    Section,
    outline_of,
)
from beliefgraph.features.registries.records import EntryStatus

_PROPOSAL = re.compile(r"^#+ .*\[(ACCEPT|REJECT)", re.MULTILINE)
_DEFEATER = re.compile(r"(?P<id>[^\s,(]+)(?:\s*\((?P<type>[^,()]*)(?:,(?P<reason>[^()]*))?\))?")
_UNFINISHED_LINE = re.compile(r"#+|-[\w ]*:?|- .*,|.*\ufffd")
_TITLE_CASE_KEYS = {"Depends On", "Source Hash", "Stale Reason", "Superseded By"}


def is_markdown_registry(opening: str) -> bool:
    """Whether a file that begins so is meant as a beliefs.md or a nogoods.md."""
    return any(
        pattern.match(line.rstrip())
        for line in opening.split("\n")
        for pattern in (TITLE, CLAIM_HEADING, NOGOOD_HEADING)
    )


def parse_markdown(text: str, name: str) -> Registry:
    outline = outline_of(text, name)
    quirks = list(_layout_quirks(outline))
    entries: dict[str, Entry] = {}
    defeaters: dict[str, dict[str, str]] = {}
    nogoods: list[NogoodEntry] = []
    for section in outline.sections:
        place = f"line {section.line}"
        claim = CLAIM_HEADING.match(section.heading)
        nogood = NOGOOD_HEADING.match(section.heading)
        # A nogood's description may mention "[IN]", and a claim's id may begin with "nogood-".
        if claim and not (nogood and len(claim["id"].split()) > 1):
            entry = _entry(section, claim, quirks, defeaters)
            first = entries.setdefault(entry.name, entry)
            if first is not entry:
                message = (
                    f"{entry.name!r} is already at {first.place}, so this one was skipped: {entry.text!r}."
                )
                quirks.append(Quirk(QuirkKind.DUPLICATE_ID, place, message, entry.name))
        elif nogood:
            nogoods.append(_nogood(section, nogood["id"], nogood["description"] or "", quirks))
        elif section.part == "nogoods":
            nogoods.append(_nogood(section, section.heading.lstrip("# "), "", quirks))
        else:
            message = (
                f"{section.heading!r} was skipped: a claim's heading is `### ID [IN]`, [OUT] or [STALE]."
            )
            quirks.append(Quirk(QuirkKind.SKIPPED, place, message))
    format = _format(outline, bool(entries), bool(nogoods))
    if format is None:
        raise _not_a_registry(text, name, outline)
    quirks += _ending_quirks(text, name, outline, len(entries))
    for id in defeaters.keys() & entries.keys():
        entries[id] = replace(entries[id], metadata={**defeaters[id], **entries[id].metadata})
    return Registry(
        format, tuple(entries.values()), tuple(nogoods), outline.repos, outline.front_matter, tuple(quirks)
    )


def _format(outline: Outline, has_entries: bool, has_nogoods: bool) -> RegistryFormat | None:
    title = next(filter(None, map(TITLE.match, outline.preamble)), None)
    is_new = title and not outline.sections and not outline.stray_lines
    if has_entries or (title and title["beliefs"] and (is_new or has_nogoods)):
        return RegistryFormat.BELIEFS
    return RegistryFormat.NOGOODS if has_nogoods or is_new else None


def _not_a_registry(text: str, name: str, outline: Outline) -> BadInput:
    if _PROPOSAL.search(text):
        return BadInput(
            f"{name} lists proposed beliefs that await [ACCEPT] or [REJECT]. Import the beliefs.md or "
            "network.json that holds the accepted ones."
        )
    first = outline.sections[0] if outline.sections else None
    nearest = f" Line {first.line} has {first.heading!r}." if first else ""
    return BadInput(
        f"{name} is not a belief registry: it has no heading of the form `### ID [IN]` (or [OUT], [STALE]) "
        f"or `### nogood-001: DESCRIPTION`.{nearest}"
    )


def _entry(
    section: Section, heading: re.Match[str], quirks: list[Quirk], defeaters: dict[str, dict[str, str]]
) -> Entry:
    """The section's entry. What it says about its defeaters goes to them, as in network.json."""
    id, place = heading["id"], f"line {section.line}"
    type, *remark = heading["rest"].split(maxsplit=1) or [""]
    fields = _fields(section, id, quirks)
    unless = list(_listed(fields.pop("unless", "")))
    named = set(unless)
    for field in (each for each in section.fields if each.key == "defeated_by"):
        for defeater in _DEFEATER.finditer(field.value):
            if defeater["id"] not in named:
                named.add(defeater["id"])
                unless.append(defeater["id"])
            said = {
                "defeats_node": id,
                "defeater_type": defeater["type"],
                "defeat_reason_type": defeater["reason"],
            }
            defeaters.setdefault(defeater["id"], {key: value.strip() for key, value in said.items() if value})
    justification = Justification(_listed(fields.pop("depends_on", "")), tuple(unless))
    if len(section.text) > 1:
        message = (
            f"{id!r} has a text of {len(section.text)} lines. All are kept; other programs read only one."
        )
        quirks.append(Quirk(QuirkKind.MULTILINE_TEXT, place, message, id))
    if notes := remark + section.notes:
        fields["notes"] = "\n".join(filter(None, [fields.get("notes"), *notes]))
        message = f"{id!r} has prose apart from its text, which is kept as its notes: {notes[0]!r}."
        quirks.append(Quirk(QuirkKind.MULTILINE_TEXT, place, message, id))
    return Entry(
        name=id,
        text="\n".join(section.text),
        status=EntryStatus(heading["label"].upper()),
        type=type,
        justifications=(justification,) if justification.names else (),
        source=fields.pop("source", ""),
        source_url=fields.pop("source_url", ""),
        source_hash=fields.pop("source_hash", ""),
        date=fields.pop("date", ""),
        assumes=_listed(fields.pop("assumes", "")),
        metadata=fields,
        place=place,
    )


def _nogood(section: Section, id: str, description: str, quirks: list[Quirk]) -> NogoodEntry:
    fields = _fields(section, id, quirks)
    if notes := section.text + section.notes:
        fields["notes"] = "\n".join(filter(None, [fields.get("notes"), *notes]))
    return NogoodEntry(
        name=id,
        affects=tuple(dict.fromkeys(_listed(fields.pop("affects", "")))),
        description=description,
        discovered=fields.pop("discovered", ""),
        discovered_by=fields.pop("discovered_by", ""),
        resolution=fields.pop("resolution", ""),
        extra=fields,
        place=f"line {section.line}",
    )


def _fields(section: Section, id: str, quirks: list[Quirk]) -> dict[str, str]:
    """The value of each key but `Defeated by`, which is meant to repeat."""
    values: dict[str, str] = {}
    for field in section.fields:
        if field.value and field.key != "defeated_by":
            if values.get(field.key, field.value) != field.value:
                message = f"{id!r} has {field.written_key!r} again, which replaces {values[field.key]!r}."
                quirks.append(Quirk(QuirkKind.REPEATED_FIELD, f"line {field.line}", message, id))
            values[field.key] = field.value
    return values


def _listed(value: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, value.split(","))))


def _layout_quirks(outline: Outline) -> Iterator[Quirk]:
    if outline.stray_lines:
        number, line = outline.stray_lines[0]
        message = f"{len(outline.stray_lines)} line(s) outside any entry were skipped, from {line!r}."
        yield Quirk(QuirkKind.SKIPPED, f"line {number}", message)
    if section := next((each for each in outline.sections if each.part == "repos"), None):
        message = "no `## Claims` heading follows the repos, so they end at this first claim."
        yield Quirk(QuirkKind.UNUSUAL_LAYOUT, f"line {section.line}", message)
    fields = [field for section in outline.sections for field in section.fields]
    if field := next((each for each in fields if each.written_key in _TITLE_CASE_KEYS), None):
        message = (
            f"keys such as {field.written_key!r} are in title case. They were read; ftl-reasons misses some."
        )
        yield Quirk(QuirkKind.UNUSUAL_LAYOUT, f"line {field.line}", message)
    is_export = "ftl-reasons" in outline.front_matter.get("generator", "") or any(
        "Generated by reasons" in line for line in outline.preamble
    )
    if is_export and any(field.key == "depends_on" for field in fields):
        message = (
            'this export merges alternative justifications, so "p or q" is read as "p and q". '
            "If there is a network.json, import that instead."
        )
        yield Quirk(QuirkKind.MERGED_JUSTIFICATIONS, "line 1", message)


def _ending_quirks(text: str, name: str, outline: Outline, entry_count: int) -> Iterator[Quirk]:
    """Both programs end a file with a line break. Editors may not, so its lack alone proves nothing."""
    last = text.rpartition("\n")[2].strip()
    if not last or not outline.sections:
        return
    number = text.count("\n") + 1
    section = outline.sections[-1]
    promised = outline.front_matter.get("node_count", "")
    if (
        (promised.isdecimal() and len(promised) < 10 and int(promised) > entry_count)
        or (section.line == number and not NOGOOD_HEADING.match(last))
        or _UNFINISHED_LINE.fullmatch(last)
    ):
        raise BadInput(
            f"{name}, line {number}, column {len(last) + 1}: the file is cut off after {last[-40:]!r}. Get a "
            "complete copy. If it is complete, end it with a line break."
        )
    message = f"the last line has no line break. Check that the file isn't cut off after {last[-40:]!r}."
    yield Quirk(QuirkKind.MAYBE_INCOMPLETE, f"line {number}", message)
