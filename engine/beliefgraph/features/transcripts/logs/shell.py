"""Parses a shell script into its simple commands, each with what the script hides of its outcome.

Nothing is run or globbed. Variables that the script itself sets are filled in, and the rest stay as written.
"""

import posixpath
import re
import shlex
from dataclasses import dataclass, field, replace
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from beliefgraph.features.transcripts.logs.events import UNNAMED_FILES

_BASH = Language(tree_sitter_bash.language())
_MAX_NESTING = 30
_LONGEST_VALUE = 1000
# Recovering from an error costs the grammar the square of their number.
_MOST_PIPES_AND_REDIRECTS = 2000
_OPERATORS = {"&&": "&&", "||": "||", "|": "|", "|&": "|", "&": "&", ";": ";"}
_PLAIN_GROUPS = {"subshell", "compound_statement"}
_BRANCHES = {"if_statement", "while_statement", "case_statement", "c_style_for_statement", "negated_command"}
_HOME = re.compile(r"/(?:home|Users)/[^/]+|/root\b")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_HEREDOC = re.compile(
    r"""(?<!<)<<-?[ \t]*(["']?)\\?(\w++)\1([^\n]*+)\n?(.*?)(^\t*\2$|\Z)""", re.DOTALL | re.MULTILINE
)

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Command:
    """One simple command in its setting.

    Attributes:
        outputs: The files that its output is redirected to.
        upstream: The commands piped into it.
        filters: The commands that its output is piped through.
        decisive: If the script exits with 0, this command succeeded.
        final: The script's exit code is this command's.
        conditional: It may not have run to its end, even though the script went on.
        muted: Some of what it printed went to a file, a variable or nowhere.
        after: The operator between its pipeline and the next one.
    """

    words: Words = ()
    cwd: str = ""
    stdin: str = ""
    outputs: Words = ()
    upstream: tuple[Words, ...] = ()
    filters: tuple[Words, ...] = ()
    decisive: bool = True
    final: bool = True
    conditional: bool = False
    background: bool = False
    muted: bool = False
    after: str = ";"


@dataclass(slots=True)
class _Item:
    """A simple command or a group of items, with the operator that follows it."""

    words: list[str] = field(default_factory=list)
    group: list["_Item"] | None = None
    kind: str = "command"
    stdin: str = ""
    outputs: list[str] = field(default_factory=list)
    muted: bool = False
    then: str = ";"


def parse(script: str, within: Command) -> list[Command]:
    """The commands of `script` in order. `within` is its directory, or the `sh -c` that runs it."""
    return _parsed(script, within)[0]


def final_folder(script: str, cwd: str) -> str:
    return _parsed(script, Command(cwd=cwd))[1]


def _parsed(script: str, within: Command) -> tuple[list[Command], str]:
    outline = _HEREDOC.sub(lambda found: f"<{found[3]}" if found[5] else found[0], script)
    if outline.count("|") + outline.count("<") > _MOST_PIPES_AND_REDIRECTS:
        # The part that isn't read may change any file.
        opening = parse(script[:_MOST_PIPES_AND_REDIRECTS], replace(within, decisive=False, final=False))
        return [*opening, Command(outputs=(UNNAMED_FILES,))], within.cwd
    root = _tree(script)
    if root.has_error and "<<" in script:
        # The grammar trips over some operators after a here-document's marker, but not after a here-string.
        root = _tree(_HEREDOC.sub(_as_here_string, script))
    if root.has_error:
        within = replace(within, decisive=False)
    commands: list[Command] = []
    return commands, _place(_Flattener().items(root.children, 0), within, set(), commands)


def absolute(path: str, cwd: str) -> str:
    path = path.replace("\\", "/")
    if path.startswith("~/") and (home := _HOME.match(cwd)):
        path = home[0] + path[1:]
    rooted = path.startswith(("/", "~", "$")) or path[1:3] == ":/"
    whole = path if rooted else posixpath.join(cwd.replace("\\", "/"), path)
    return posixpath.normpath(whole)[-_LONGEST_VALUE:]


def _as_here_string(found: re.Match[str]) -> str:
    return f"<<< {shlex.quote(found[4])} {found[3]}" if found[5] else found[0]


def _tree(script: str) -> Node:
    # A parser is cheap, and can't be shared between threads.
    return Parser(_BASH).parse(script.encode("utf-8", "replace") + b"\n").root_node


def _source(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


class _Flattener:
    """Lists items in source order. The grammar doesn't nest lists and pipes as the shell does."""

    def __init__(self) -> None:
        self._variables: dict[str, list[str]] = {}

    def items(self, nodes: list[Node], depth: int) -> list[_Item]:
        items: list[_Item] = []
        stack = nodes[::-1] if depth < _MAX_NESTING else []
        while stack:
            node = stack.pop()
            if node.type in _OPERATORS:
                if items:
                    items[-1].then = _OPERATORS[node.type]
            elif node.type == "command":
                items += self._substitutions(node, depth)
                items.append(self._command(node))
            elif node.type.endswith("_redirect"):
                if not items:
                    items.append(_Item())
                stack += self._redirect(node, items[-1])[::-1]
            elif node.type == "variable_assignment":
                self._assign(node)
                items += [*self._substitutions(node, depth), _Item()]
            elif node.type == "test_command":
                items.append(_Item(["test"]))
            elif node.type == "for_statement":
                if name := node.child_by_field_name("variable"):
                    self._set(name, node.children_by_field_name("value"))
                items.append(_Item(group=self.items(node.children[-1:], depth + 1), kind="loop"))
            elif node.type in _PLAIN_GROUPS or node.type in _BRANCHES:
                kind = "branch" if node.type in _BRANCHES else node.type
                items.append(_Item(group=self.items(node.children, depth + 1), kind=kind))
            elif node.type == "function_definition":
                items.append(_Item(group=self.items(node.children[-1:], depth + 1), kind="branch"))
            else:
                stack += node.children[::-1]
        return items

    def _command(self, node: Node) -> _Item:
        item = _Item()
        for child in node.named_children:
            if child.type.endswith("_redirect"):
                self._redirect(child, item)
            elif child.type != "variable_assignment":
                whole = _VARIABLE.fullmatch(_source(child).strip('"'))
                values = self._variables.get(whole[1] or whole[2]) if whole else None
                if values and child.type == "command_name":
                    values = values[0].split()
                item.words += values or [self._word(child)]
        return item

    def _substitutions(self, node: Node, depth: int) -> list[_Item]:
        found = [part for child in node.children for part in (child, *child.children)]
        return [
            _Item(group=self.items(part.children, depth + 1), kind="branch", muted=True, then="&&")
            for part in found
            if part.type == "command_substitution"
        ]

    def _assign(self, node: Node) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and value:
            self._set(name, [value])

    def _set(self, name: Node, values: list[Node]) -> None:
        # Unclipped, `a=$a$a` would double with each line.
        self._variables[_source(name)] = [self._word(value)[:_LONGEST_VALUE] for value in values[:50]]

    def _redirect(self, node: Node, item: _Item) -> list[Node]:
        """Applies a redirection. Returns the rest of the line, which is filed under a here-document."""
        if node.type == "heredoc_redirect":
            item.stdin = "".join(_source(child) for child in node.children if child.type == "heredoc_body")
            item.words += [self._word(child) for child in node.children_by_field_name("argument")]
            return [child for child in node.children if child.type != "heredoc_body"]
        if node.type == "herestring_redirect":
            item.stdin = self._word(node.children[-1])
            return []
        operator = next((child.type for child in node.children if not child.is_named), "")
        targets = [self._word(child) for child in node.children_by_field_name("destination")]
        if targets and ">" in operator and not (operator == ">&" and targets[0].isdigit()):
            item.outputs.append(targets[0])
            item.muted = True
        item.words += targets[1:]
        return []

    def _word(self, node: Node) -> str:
        text = _source(node)
        if node.type in ("concatenation", "command_name"):
            return "".join(self._word(child) for child in node.children)
        if node.type == "raw_string":
            return text[1:-1]
        if node.type == "ansi_c_string":
            return text[2:-1].replace("\\n", "\n")
        if node.type == "string":
            text = re.sub(r'\\(["\\$`])', r"\1", text[1:-1])
        elif node.type == "word":
            text = re.sub(r"\\(.)", r"\1", text)
        return _VARIABLE.sub(lambda name: (self._variables.get(name[1] or name[2]) or [name[0]])[0], text)


def _place(items: list[_Item], within: Command, options: set[str], commands: list[Command]) -> str:
    """Adds the commands of `items` to `commands`, and returns the directory that they end in."""
    pipelines: list[list[_Item]] = [[]]
    for item in items:
        pipelines[-1].append(item)
        if item.then != "|":
            pipelines.append([])
    pipelines = [pipeline for pipeline in pipelines if pipeline]
    operators = [pipeline[-1].then for pipeline in pipelines]
    for index, (pipeline, following) in enumerate(pairwise(pipelines)):
        if operators[index] == "||" and following[0].words in (["exit"], ["exit", "1"], ["exit", "$?"]):
            operators[index] = operators[index + 1] = pipeline[-1].then = "&&"
    last_break = max((i for i, operator in enumerate(operators[:-1]) if operator != "&&"), default=-1)
    backgrounded = [False] * (len(operators) + 1)
    for index in reversed(range(len(operators))):
        backgrounded[index] = operators[index] == "&" or (operators[index] != ";" and backgrounded[index + 1])

    cwd = previous = within.cwd
    for index, pipeline in enumerate(pipelines):
        fallback = index > 0 and operators[index - 1] == "||"
        stops_script = index > last_break or ("errexit" in options and operators[index] == ";")
        stages = tuple(tuple(item.words) for item in pipeline[:20])
        for position, item in enumerate(pipeline):
            at_end = position == len(pipeline) - 1
            seen = not backgrounded[index] and item.kind not in ("branch", "loop")
            counts = seen and stops_script and not fallback and (at_end or "pipefail" in options)
            command = Command(
                words=tuple(item.words),
                cwd=cwd,
                stdin=item.stdin or (pipeline[position - 1].stdin if position else ""),
                outputs=(*within.outputs, *(absolute(path, cwd) for path in item.outputs)),
                upstream=(*within.upstream, *stages[:position]),
                filters=(*stages[position + 1 :], *within.filters),
                decisive=within.decisive and counts,
                final=within.final and seen and at_end and not fallback and index == len(pipelines) - 1,
                conditional=within.conditional or fallback or item.kind == "branch",
                background=within.background or backgrounded[index],
                muted=within.muted or any(stage.muted for stage in pipeline[position : position + 20]),
                after=operators[index] if index < len(pipelines) - 1 else within.after,
            )
            if item.group is not None:
                ended_in = _place(item.group, command, set(options), commands)
                cwd = ended_in if item.kind == "compound_statement" else cwd
            elif item.words in (["cd", "-"], ["popd"]):
                cwd, previous = previous, cwd
            elif item.words[:1] in (["cd"], ["pushd"]):
                cwd, previous = absolute(item.words[-1] if len(item.words) > 1 else "~", cwd), cwd
            elif item.words[:1] == ["set"]:
                _set_options(" ".join(item.words), options)
            elif item.words or item.outputs:
                commands.append(command)
    return cwd


def _set_options(line: str, options: set[str]) -> None:
    for name, pattern in (
        ("errexit", r" ([-+])(?:[a-z]*e|o errexit)"),
        ("pipefail", r" ([-+])[a-z]*o pipefail"),
    ):
        if found := re.search(pattern, line):
            (options.add if found[1] == "-" else options.discard)(name)
