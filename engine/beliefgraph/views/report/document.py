"""A page as a few kinds of block, written as Markdown or as HTML. In both, stored text stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

from beliefgraph.views.lines import one_line

# An underscore inside a word is no markup, and ids are full of them.
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")
_STYLE = """
@page { margin: 18mm 16mm;
  @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif } }
body { font: 10pt/1.4 system-ui, sans-serif; color: #111; background: #fff; max-width: 54em;
  margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
@media print { body { margin: 0; padding: 0; max-width: none } }
h1 { font-size: 17pt; margin: 0 0 .5em }
h2 { font-size: 13pt; margin: 1.5em 0 .4em; border-bottom: 1px solid #111 }
h3 { font-size: 10.5pt; margin: 1.1em 0 .3em } h1, h2, h3, p:has(+ table) { break-after: avoid }
p, ul { margin: .4em 0 } ul { padding-left: 1.3em }
table { border-collapse: collapse; width: 100%; margin: .4em 0; font-size: 9pt }
tr, li { break-inside: avoid }
th, td { text-align: left; vertical-align: top; padding: .25em .8em .25em 0; border-bottom: 1px solid #ccc }
th { color: #444; overflow-wrap: normal } tbody th { width: 11em } .short { white-space: nowrap }
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
# A cell of up to so many characters isn't wrapped.
_SHORT = 23


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    """With no `columns`, each row is a name and its value."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


# A string is a paragraph. Like a bullet, it must begin with the engine's own words.
Block = Heading | Bullets | Table | str


def _plain(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", one_line(text))


def markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_markdown(block)) for block in blocks) + "\n"


def _markdown(block: Block) -> Iterator[str]:
    match block:
        case Heading(level, text):
            yield f"{'#' * level} " + _plain(text).replace("#", "\\#")
        case Bullets(items):
            yield from (f"- {_plain(item)}" for item in items)
        case Table((), rows):
            yield from (f"- **{name}:** {_plain(value)}" for name, value in rows)
        case Table(columns, rows):
            yield f"| {' | '.join(columns)} |"
            yield "|" + "---|" * len(columns)
            yield from (f"| {' | '.join(map(_plain, row))} |" for row in rows)
        case str():
            yield _plain(block)


def html(title: str, blocks: Iterable[Block]) -> str:
    """One file that runs no script and fetches nothing."""
    head = (
        '<meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{escape(one_line(title))}</title><style>{_STYLE}</style>"
    )
    body = "\n".join(map(_html, blocks))
    return f'<!doctype html>\n<html lang="en">\n<head>{head}</head>\n<body>\n{body}\n</body>\n</html>\n'


def _element(tag: str, text: str) -> str:
    short = ' class="short"' if tag == "td" and len(text) <= _SHORT else ""
    return f"<{tag}{short}>{escape(one_line(text))}</{tag}>"


def _html(block: Block) -> str:
    match block:
        case Heading(level, text):
            return _element(f"h{level}", text)
        case Bullets(items):
            return f"<ul>{''.join(_element('li', item) for item in items)}</ul>"
        case Table(columns, rows):
            head = (
                f"<thead><tr>{''.join(_element('th', name) for name in columns)}</tr></thead>"
                if columns
                else ""
            )
            cells = (
                _element("td" if columns else "th", first) + "".join(_element("td", cell) for cell in rest)
                for first, *rest in rows
            )
            return f"<table>{head}<tbody>{''.join(f'<tr>{row}</tr>' for row in cells)}</tbody></table>"
        case str():
            return _element("p", block)
