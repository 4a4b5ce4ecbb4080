"""Prose, Markdown and logs cut into sentences, each with its place. Code is passed over."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from beliefgraph.base.english import lexicon


class Passage(NamedTuple):
    text: str
    start: int
    end: int
    heading: str = ""
    is_record: bool = False
    """A log message or a field, which states something though it may not be a sentence."""


_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FENCE = re.compile(r"[ \t>]*+(`{3,}|~{3,})")
_HEADING = re.compile(r" {0,3}#{1,6} +(.*)|\*\*([^*]{1,40})\*\*:?\s*$|([A-Z][\w ]{1,30}):\s*$")
_MARGIN = re.compile(r"[ \t>]*+(?P<item>(?:[-*+•]|\d{1,4}[.)]) +(?:\[[ xX]\] +)?)?")
_LEVEL = r"TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL"
_DATE = r"\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d "
_TIME = rf"(?:{_DATE})?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC)?"
_LOG = re.compile(
    rf"(?:\[?{_TIME}\]?[ |:-]*+)?\[?(?P<level>{_LEVEL})\b\]?(?::[\w.]{{1,60}}:)?[ |:-]*+"
    rf"|\[?{_TIME}\]?[ |:-]++"
)
_LOGFMT = re.compile(r'(?:\w{1,30}=\S{1,60} ){1,6}?(?:msg|message)="([^"]*)"')
_RULE = re.compile(r"[\s|:=*_-]*+$")
_CODE = re.compile(
    r"""(?:\$|>>>|\#!|\#include|//|/\*|@@|diff\ --git|Traceback\ \(|File\ "|at\ [\w.$<>]++\ ?\(|def\ \w++\(
    |class\ \w++[(:]|import\ [\w.]++(?:\ as\ \w+)?$|from\ [\w.]++\ import\ |(?:const|let|var)\ \w++\ ?[=:]
    |(?:func|fn|function)\ \w*+\(|return\b|SELECT\ |INSERT\ INTO|[\w.\[\]"']++\ ?[-+:]?=\ ?\S|[\w.]++\(.*\)$
    |(?:if|for|while|with|elif)\ .*:$|(?:sudo|pip|npm|git|curl|docker|kubectl|cd)\ .*[^.]$
    |[{}\[\]]\W*+$|"\w++":)
    |.*(?:[{}]|\);)$""",
    re.VERBOSE,
)
_STOP = re.compile(r"""(?<![.!?])[.!?]++["')\]*_\u201d\u2019]*+\s++|[\u3002\uff01\uff1f]""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Co|Corp|Bros|No|vs|etc|approx"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|\b[A-Za-z]{1,2}(?:\.[A-Za-z]){1,3})$"
)
_TITLE = re.compile(r"\b(?!Hi|Hello|Hey|Thanks)[A-Z]\w*$")
_NEXT_WORD = re.compile(r"\w{1,30}\.?")
_MARKUP = re.compile(
    r"(`[^`]{1,300}`)|!?\[([^\[\]]{0,300})\]\([^()\s]{0,500}\)|\*\*([^*]{1,500})\*\*"
    r"|(?<![\w*])[*_]([^*_\s][^*_]{0,300})[*_](?![\w*])|<!--|-->"
    r"|</?(?:p|b|i|a|em|strong|li|br|div|span|h\d)\b[^<>]{0,200}>"
)


def passages(text: str) -> Iterator[Passage]:
    heading = fence = previous = ""
    columns: list[str] = []
    start = end = 0  # The paragraph being gathered.
    in_list = False
    for found in _LINE.finditer(text):
        line = found[0].rstrip()
        margin = _MARGIN.match(line)
        assert margin
        body, at = line[margin.end() :], found.start() + margin.end()
        opened = _FENCE.match(line)
        log = _LOG.match(body)
        if end > start and not (opened or log or margin["item"]) and _continues(previous, body):
            end, previous = at + len(body), body
            continue
        yield from _sentences(text, start, end, heading)
        start = end = 0
        in_list = bool(margin["item"]) or (in_list and line[:1] in ("", " ", "\t"))
        columns = columns if body.startswith("|") else []
        if fence or opened:
            closes = fence and opened and opened[1].startswith(fence)
            fence = "" if closes else fence or (opened[1] if opened else "")
        elif _RULE.match(body):
            continue
        elif log:
            if log["level"] not in ("TRACE", "DEBUG"):
                yield Passage(body[log.end() :], at + log.end(), at + len(body), is_record=True)
        elif fields := _LOGFMT.match(body):
            yield Passage(fields[1], at + fields.start(1), at + fields.end(1), is_record=True)
        elif title := _HEADING.match(line):
            heading = title[title.lastindex or 0][:100]
        elif body.startswith("|"):
            cells = [_unmarked(cell) for cell in body.strip("|").split("|")]
            yield from _row(columns, cells, at, at + len(body))
            columns = columns or cells
        elif not (_CODE.match(body) or (line.startswith(("    ", "\t")) and not in_list and body[-1] != ".")):
            start, end, previous = at, at + len(body), body
    yield from _sentences(text, start, end, heading)


def _continues(previous: str, line: str) -> bool:
    """Whether a line break is mere wrapping, and not the end of a statement without a full stop."""
    if not line or previous.endswith((".", "!", "?", ":")) or line[0] in "|#" or _CODE.match(line):
        return False
    dangling = previous.endswith(",") or previous.rpartition(" ")[2] in lexicon.FUNCTION_WORDS
    return dangling or (line[0].islower() and (len(previous) > 50 or line.endswith(".")))


def _row(columns: list[str], cells: list[str], start: int, end: int) -> Iterator[Passage]:
    for column, cell in zip(columns[1:], cells[1:], strict=False):
        if column and cells[0] and cell.strip("-—"):
            name = column.lower() if column.istitle() else column
            yield Passage(f"The {name} of {cells[0]} is {cell.rstrip('.')}.", start, end, is_record=True)


def _sentences(text: str, start: int, end: int, heading: str) -> Iterator[Passage]:
    for stop in _STOP.finditer(text, start, end):
        if _ends_sentence(text, stop):
            last = stop.start() + len(stop[0].rstrip())
            yield Passage(_unmarked(text[start:last]), start, last, heading)
            start = stop.end()
    if start < end:
        yield Passage(_unmarked(text[start:end]), start, end, heading)


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    found = _NEXT_WORD.match(text, stop.end())
    following = found[0] if found else ""
    if not stop[0].startswith("."):
        # A title may end in a mark: "Yahoo! runs a search engine."
        return not (following.islower() and _TITLE.search(text, max(stop.start() - 30, 0), stop.start()))
    if stop[0].startswith("..") or not _ABBREVIATION.search(text, max(stop.start() - 12, 0), stop.start()):
        return True
    return following.istitle() and following.lower() in lexicon.FUNCTION_WORDS


def _unmarked(text: str) -> str:
    words = re.sub(r"\n[ \t>]*", " ", text)
    return " ".join(_MARKUP.sub(lambda found: "".join(filter(None, found.groups())), words).split())
