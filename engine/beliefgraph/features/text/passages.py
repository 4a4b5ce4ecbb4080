"""Prose, Markdown and logs cut into sentences with their places, less code and a model's thinking."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from sentencex import get_sentence_boundaries

from beliefgraph.base.english import lexicon


class Passage(NamedTuple):
    text: str
    start: int
    end: int
    heading: str = ""
    # A log message, a table's cell or a list's item, which states something though it may be no sentence.
    is_entry: bool = False
    in_quote: bool = False


# Indented text is seldom code where people type, and tags are part of what tools print.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "lheading", "reference"])
)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_THINKING = re.compile(
    r"(?is)<(think|thinking|reasoning|scratchpad)>.*?(?:</\1>|\Z)|\A(?:(?!<think).)*?</think>"
)
_MARGIN = re.compile(r"[ \t>]*+(?:(?:[-*+•]|\d{1,9}[.)]) ++(?:\[[ xX]\] ++)?)*+")
_LABEL = re.compile(r"\*\*([^*]{1,40})\*\*:?$|([A-Z][\w ]{1,30}):$")
_LEVEL = r"TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL"
_DATE = r"\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d "
_TIME = rf"(?:{_DATE})?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC)?"
_LOG = re.compile(
    rf"(?:\[?{_TIME}\]?[ |:-]*+)?\[?(?P<level>{_LEVEL})\b\]?(?::[\w.]{{1,60}}:)?[ |:-]*+"
    rf"|\[?{_TIME}\]?[ |:-]++"
)
_LOGFMT = re.compile(r'(?:\w{1,30}=\S{1,60} ){1,6}?(?:msg|message)="([^"]*)"')
_CODE = re.compile(
    r"""(?:\$\ |>>>|\#!|\#include|//|/\*|@@|diff\ --git|Traceback\ \(|File\ "|at\ [\w.$<>]++\(|def\ \w++\(
    |class\ \w++[(:]|import\ [\w.]++(?:\ as\ \w+)?$|from\ [\w.]++\ import\ |(?:const|let|var)\ \w++\ ?[=:]
    |(?:func|fn|function)\ \w*+\(|return\ \S++$|SELECT\ |INSERT\ INTO|[\w.]++\(.*\)$
    |(?:if|for|while|with|elif)\ .*:$|[{}\[\]]\W*+$|"\w++":)
    |.*(?:[{}]|\);)$""",
    re.VERBOSE,
)
_TAG = re.compile(r"<!--|-->|</?(?:p|b|i|a|em|strong|li|br|div|span|h\d)\b[^<>]{0,200}>")
_MARKUP = re.compile(r"[*_\[\\&]")
LONGEST = 600
_WINDOW = 20_000


def passages(text: str) -> Iterator[Passage]:
    text = _THINKING.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    lines = _LINE.findall(text)
    starts = [0, *accumulate(map(len, lines))]
    heading, quotes, items = "", 0, 0
    columns: list[str] = []
    tokens = _blocks(text)
    for at, token in enumerate(tokens):
        quotes += token.nesting * (token.tag == "blockquote")
        items += token.nesting * (token.tag == "li")
        if token.nesting != 1 or not token.map:
            continue
        first, last = token.map
        if token.type == "heading_open":
            heading = _unmarked(tokens[at + 1].content)[:100]
        elif token.type == "tr_open":
            cells = _cells(tokens, at)
            if tokens[at - 1].type == "thead_open":
                columns = cells
            else:
                yield from _row(columns, cells, starts[first], starts[first] + len(lines[first].rstrip()))
        elif token.type == "paragraph_open":
            for start, end, is_log in _runs(lines[first:last], starts[first:last]):
                if label := _LABEL.match(text, start, end):
                    heading = label[1] or label[2]
                    continue
                # A line that follows a quotation with no mark of its own is the writer's answer to it.
                marked = quotes and ">" in text[text.rfind("\n", max(start - 40, 0), start) + 1 : start]
                for begin, stop in [(start, end)] if is_log else _sentences(text, start, end):
                    yield Passage(
                        _unmarked(text[begin:stop]), begin, stop, heading, is_log or items > 0, bool(marked)
                    )


def _blocks(text: str) -> list[Token]:
    """The blocks alone: markup is read later, in those sentences that have any."""
    tokens: list[Token] = []
    _MARKDOWN.block.parse(re.sub(r"\r\n?", "\n", text), _MARKDOWN, {}, tokens)
    return tokens


def _runs(lines: list[str], starts: list[int]) -> Iterator[tuple[int, int, bool]]:
    """The lines of a paragraph, joined where they were merely wrapped, and whether each is a log's."""
    run: tuple[int, int] | None = None
    previous = ""
    for line, at in zip(lines, starts, strict=True):
        margin = _MARGIN.match(line)
        assert margin
        body, at = line[margin.end() :].rstrip(), at + margin.end()
        log = _LOG.match(body)
        if run and not log and _continues(previous, body):
            run, previous = (run[0], at + len(body)), body
            continue
        if run:
            yield *run, False
        run, previous = None, body
        if log:
            if log["level"] not in ("TRACE", "DEBUG"):
                yield at + log.end(), at + len(body), True
        elif fields := _LOGFMT.match(body):
            yield at + fields.start(1), at + fields.end(1), True
        elif body and not _CODE.match(body):
            run = at, at + len(body)
    if run:
        yield *run, False


def _continues(previous: str, line: str) -> bool:
    if not line or previous.endswith((".", "!", "?", ":")) or _CODE.match(line):
        return False
    dangling = previous.endswith(",") or previous.rpartition(" ")[2] in lexicon.FUNCTION_WORDS
    return dangling or (line[0].islower() and (len(previous) > 50 or line.endswith(".")))


def _cells(tokens: list[Token], row: int) -> list[str]:
    cells = []
    while tokens[row].type != "tr_close":
        row += 1
        if tokens[row].type == "inline":
            cells.append(_unmarked(tokens[row].content))
    return cells


def _row(columns: list[str], cells: list[str], start: int, end: int) -> Iterator[Passage]:
    for column, cell in zip(columns[1:], cells[1:], strict=False):
        if cells[0] and cell.strip("-—"):
            name = (column.lower() if column.istitle() else column) or "value"
            yield Passage(
                f"The {name} of {cells[0]} is {cell.rstrip('.')}."[:LONGEST], start, end, is_entry=True
            )


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        stop = min(start + _WINDOW, end)
        found = get_sentence_boundaries("en", re.sub(r"\s", " ", text[start:stop]))
        # The last sentence of a window may go on in the next.
        whole = found[:-1] if stop < end and len(found) > 1 else found
        for sentence in whole:
            yield from _pieces(text, start + sentence["start_index"], start + sentence["end_index"])
        start = start + whole[-1]["end_index"] if whole is not found else stop


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """What has no punctuation for too long is cut between words, so that none of it is lost."""
    while start < end:
        stop = end
        if end - start > LONGEST:
            breaks = (
                text.rfind(mark, start + LONGEST // 4, start + LONGEST // 2) for mark in (", ", " and ", " ")
            )
            stop = next((at + 1 for at in breaks if at >= 0), start + LONGEST // 2)
        if words := text[start:stop].strip():
            first = text.index(words[0], start)
            yield first, first + len(words)
        start = stop


def _unmarked(text: str) -> str:
    text = _TAG.sub("", re.sub(r"\n[ \t>]*", " ", text))
    if _MARKUP.search(text):
        (inline,) = _MARKDOWN.parseInline(text)
        text = "".join(map(_written, inline.children or ()))
    return " ".join(text.split())


def _written(token: Token) -> str:
    # Underscores around a word are more often part of a name, such as `__init__`, than emphasis.
    if token.type == "code_inline":
        return f"`{token.content}`"
    return token.markup if token.markup == "__" else token.content
