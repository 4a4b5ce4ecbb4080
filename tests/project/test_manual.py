"""The manual's links lead somewhere, and its command lines name real commands and options."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from beliefgraph.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def unknown_words(page, program):
    blocks = "\n".join(FENCE.findall(page.read_text("utf-8")))
    for line in re.findall(r"(?m)^ *beliefgraph (.*)", blocks):
        command, words = program, shlex.split(line, comments=True)
        while words and hasattr(command, "commands") and not words[0].startswith("-"):
            name = words.pop(0)
            if name not in command.commands:
                yield name
                break
            command = command.commands[name]
        else:
            known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
            yield from (word for word in words if re.match(r"--?[a-z]", word) and word not in known)


@pytest.fixture(scope="module")
def program():
    return typer.main.get_command(app.build())


def test_links_and_anchors_resolve():
    assert [(page.name, link) for page in PAGES for link in broken_links(page)] == []


def test_command_lines_name_real_commands_and_options(program):
    assert [(page.name, word) for page in PAGES for word in unknown_words(page, program)] == []


def test_faults_are_caught(tmp_path, program):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `b`?\n[ok](#a-b) [no](#c) [no](gone.md)\n"
        "```sh\nbeliefgraph slice --seq 1 --nope\nbeliefgraph keys forge\n```\n"
    )
    assert list(broken_links(page)) == ["#c", "gone.md"]
    assert list(unknown_words(page, program)) == ["--nope", "forge"]
