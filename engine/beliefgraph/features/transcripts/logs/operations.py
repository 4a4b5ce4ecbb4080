"""What a shell command does: each of its parts, freed of wrappers and matched against the rules."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from beliefgraph.features.transcripts.logs.events import brief
from beliefgraph.features.transcripts.logs.rules import Action, CheckKind, CommandRule, Rules
from beliefgraph.features.transcripts.logs.shell import Command, absolute, parse
from beliefgraph.features.transcripts.logs.writes import Write, operand_writes, redirected, script_writes

_SHELL = re.compile(r"(ba|z|da|k)?sh|pwsh|powershell")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_INLINE_OPTIONS = {"-c", "-e", "--eval", "-p", "-E"}
_MAX_NESTING = 5
_ACTIONS: tuple[Action, ...] = ("deploy", "push", "commit")


@dataclass(frozen=True, slots=True)
class Operation:
    """One simple command, understood.

    Attributes:
        script: The path of the script or local program that it runs.
        code: The text of an inline script. Whether either is a check depends on what the agent has written.
    """

    command: Command
    program: str
    args: tuple[str, ...]
    rule: CommandRule | None = None
    writes: tuple[Write, ...] = ()
    script: str | None = None
    code: str | None = None

    @property
    def check(self) -> CheckKind | None:
        return self.rule.check if self.rule else None

    @property
    def action(self) -> Action | None:
        return self.rule.action if self.rule else None

    @property
    def shown(self) -> str:
        """The command as a belief names it."""
        if self.code is not None:
            return brief(f"{self.program} -c {self.code}", 60)
        words = self.command.words if self.script else (self.program, *self.args)
        return brief(" ".join(words), 80)


@lru_cache(maxsize=64)
def operations(script: str, cwd: str, rules: Rules) -> tuple[Operation, ...]:
    return tuple(_operations(script, Command(cwd=cwd), rules, 0))


def gated_action(command: str, rules: Rules) -> Action | None:
    """Whether a shell command commits, pushes or deploys. If it does several, the furthest-reaching."""
    found = {operation.action for operation in operations(command, "", rules)}
    return next((action for action in _ACTIONS if action in found), None)


def _operations(script: str, within: Command, rules: Rules, depth: int) -> Iterator[Operation]:
    for command in parse(script, within) if depth < _MAX_NESTING else ():
        words = _unwrapped(list(command.words), rules)
        if words[:1] == ["find"] and (executes := {"-exec", "-execdir", "-delete"}.intersection(words)):
            start = min(words.index(option) for option in executes)
            command = replace(command, upstream=(tuple(words[:start]),), decisive=False, final=False)
            executed = [word for word in words[start + 1 :] if word not in (";", "+")]
            words = ["rm"] if words[start] == "-delete" else _unwrapped(executed, rules)
        if {"timeout", "gtimeout"}.intersection(command.words[: len(command.words) - len(words)]):
            command = replace(command, conditional=True)
        inner = _inner_script(words, command)
        if inner is None:
            yield _understood(words, command, rules)
        else:
            yield from _operations(inner, command, rules, depth + 1)


def _program(word: str) -> str:
    return re.sub(r"\.(exe|cmd|bat)$|@[\w.^~-]+$", "", posixpath.basename(word.replace("\\", "/")))


def _unwrapped(words: list[str], rules: Rules) -> list[str]:
    for _ in range(10):
        while words and _ASSIGNMENT.match(words[0]):
            words = words[1:]
        rest = _inside_wrapper(words, rules) if words else None
        if not rest:
            break
        words = rest
    return words


def _inside_wrapper(words: list[str], rules: Rules) -> list[str] | None:
    program, line = _program(words[0]), " ".join(words[1:30])[:500]
    for wrapper in rules.wrapper:
        if not wrapper.program.fullmatch(program):
            continue
        verb = wrapper.args.match(line) if wrapper.args else None
        if wrapper.args and not verb:
            continue
        rest = words[1 + (len(verb[0].split()) if verb else 0) :]
        while rest and rest[0].startswith("-"):
            valued = wrapper.options_with_value and wrapper.options_with_value.fullmatch(rest[0])
            rest = rest[2 if valued else 1 :]
        return rest[wrapper.operands :]
    return None


def _inner_script(words: list[str], command: Command) -> str | None:
    """The script of `sh -c`, `sh <<EOF` or `eval`."""
    if words[:1] == ["eval"]:
        return " ".join(words[1:])
    if not words or not _SHELL.fullmatch(_program(words[0])):
        return None
    for index, word in enumerate(words[1:-1], start=1):
        if re.fullmatch(r"-[a-z]*c|-Command", word):
            return words[index + 1]
    return command.stdin if command.stdin and all(word.startswith("-") for word in words[1:]) else None


def _understood(words: list[str], command: Command, rules: Rules) -> Operation:
    program, args = (_program(words[0]), words[1:]) if words else ("", [])
    if program in ("git", "go"):
        args, command = _without_leading_options(args, command)
    writes = redirected(command, program, rules)
    script = code = None
    is_local = bool(words) and "/" in words[0] and not re.match(r"/(usr|s?bin|opt/homebrew)/", words[0])
    # A project's `bin/test` is not the shell's condition.
    rule = None if is_local and program == "test" else _rule(program, args, rules)
    if rule is None and (rules.scripts.interpreter.fullmatch(program) or _SHELL.fullmatch(program)):
        start = _script_position(args)
        if start is None:
            code = command.stdin or None
        elif start and args[start - 1] in _INLINE_OPTIONS:
            code = args[start]
        else:
            script = absolute(args[start], command.cwd)
            program, args = re.sub(r"\.[cm]?js$", "", _program(script)), args[start + 1 :]
            rule = _rule(program, args, rules)
    elif rule is None and is_local:
        script = absolute(words[0], command.cwd)

    if any(rules.words.inert.fullmatch(arg) for arg in args):
        return Operation(command, program, tuple(args), writes=tuple(writes))
    if code is not None:
        writes += script_writes(code, command.cwd, rules)
    if rule and rule.writes:
        writes += operand_writes(rule.writes, args[1:] if program == "git" else args, command, rules)
    if rule and rule.check == "build" and "-o" in args[:-1]:
        writes.append(Write(absolute(args[args.index("-o") + 1], command.cwd), authored=False))
    return Operation(command, program, tuple(args), rule, tuple(writes), script, code)


def _without_leading_options(args: list[str], command: Command) -> tuple[list[str], Command]:
    while len(args) > 1 and args[0].startswith("-"):
        if args[0] == "-C":
            command = replace(command, cwd=absolute(args[1], command.cwd))
        args = args[2 if args[0] in ("-C", "-c", "--git-dir", "--work-tree") else 1 :]
    return args, command


def _script_position(args: list[str]) -> int | None:
    for index, arg in enumerate(args):
        if arg == "-":
            return None
        is_value = index and args[index - 1] in ("-W", "-X", "-r", "-o", "--require", "--import", "--loader")
        if not arg.startswith("-") and not is_value and arg != "run":
            return index
    return None


def _rule(program: str, args: list[str], rules: Rules) -> CommandRule | None:
    line = " ".join(arg[:200] for arg in args[:200])
    own = args[: args.index("--")] if "--" in args else args
    # Gradle's -x names a task that is left out.
    operands = [
        arg
        for previous, arg in zip(["", *own], own, strict=False)
        if not arg.startswith("-")
        and previous != "-x"
        and not rules.words.options_with_value.fullmatch(previous)
    ]
    for rule in _rules_for(program[:200], rules):
        if (
            (rule.args is None or rule.args.search(line))
            and (rule.word is None or any(rule.word.fullmatch(operand[:200]) for operand in operands))
            and not (rule.unless and rule.unless.search(line))
        ):
            return rule
    return None


@lru_cache(maxsize=512)
def _rules_for(program: str, rules: Rules) -> tuple[CommandRule, ...]:
    return tuple(rule for rule in rules.command if rule.program.fullmatch(program))
