"""The rules, as data: the TOML files beside this one, and a project's additions to them."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from beliefgraph.base.decoding import read_text
from beliefgraph.base.errors import BadInput
from beliefgraph.features.transcripts.logs.events import first_problem
from beliefgraph.features.transcripts.records import EventRegion

PROJECT_RULES = Path(".beliefgraph/rules.toml")


CheckKind = Literal["test", "build", "lint", "script"]
Action = Literal["commit", "push", "deploy"]
WriteMode = Literal[
    "operands", "touch", "after_script", "copy", "move", "remove", "patch", "restore", "unnamed"
]


def _compile(patterns: object, flags: int = 0) -> re.Pattern[str]:
    """One expression from one or a list of them."""
    alternatives = patterns if isinstance(patterns, list) else [patterns]
    if not all(isinstance(each, str) and each for each in alternatives):
        raise ValueError("give a regular expression, or a list of them, none empty")
    try:
        return re.compile("|".join(_grouped(str(each)) for each in alternatives) or "(?!)", flags)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"not a regular expression ({getattr(error, 'msg', error)})") from None


def _grouped(pattern: str) -> str:
    """A leading flag such as `(?i)` must not reach the other alternatives."""
    flags = re.match(r"\(\?([aims]+)\)", pattern)
    return f"(?{flags[1]}:{pattern[flags.end() :]})" if flags else f"(?:{pattern})"


Pattern = Annotated[re.Pattern[str], BeforeValidator(lambda value: _compile(value))]
AnyCase = Annotated[re.Pattern[str], BeforeValidator(lambda value: _compile(value, re.IGNORECASE))]
Seconds = Annotated[float, Field(gt=0, le=1e9)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class CommandRule(_Table):
    """What a program does. The first rule that matches a command applies."""

    name: str = Field(min_length=1)
    program: Pattern
    word: Pattern | None = None
    args: Pattern | None = None
    unless: Pattern | None = None
    region: Annotated[EventRegion, BeforeValidator(lambda name: str(name).upper())] = EventRegion.UNCLASSIFIED
    check: CheckKind | None = None
    fails_on: Pattern | None = None
    action: Action | None = None
    writes: WriteMode | None = None
    stash: Literal["push", "pop"] | None = None
    answers_by_exit: bool = False
    also_tests: bool = False
    per_file: bool = False
    formats: bool = False
    changes: Literal["merge", "generated", "dependencies", "environment"] | None = None
    manifest: str | None = None
    changed_on: Pattern | None = None
    checkout: Literal["add", "remove"] | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.fails_on or self.per_file or self.also_tests) and not self.check:
            raise ValueError("fails_on, per_file and also_tests need check")
        if (self.manifest or self.changed_on) and self.changes in (None, "merge"):
            raise ValueError("manifest and changed_on need changes, other than merge")
        if self.manifest and self.changes == "generated":
            raise ValueError("a generator has no manifest")
        if self.check and self.region not in (EventRegion.UNCLASSIFIED, EventRegion.VALIDATION):
            raise ValueError("a check is in the validation region: leave region out")
        return self


class Wrapper(_Table):
    """A program that runs the rest of its arguments as a command."""

    program: Pattern
    args: Pattern | None = None
    options_with_value: Pattern | None = None
    operands: int = Field(default=0, ge=0)


class Language(_Table):
    files: Pattern
    programs: Pattern
    shows: Pattern = _compile([])
    includes: tuple[str, ...] = ()
    compiled: bool = False


class Words(_Table):
    folder: Pattern
    package: Pattern
    umbrella: Pattern
    suite: Pattern
    formatting: Pattern
    fixing: Pattern
    typing: Pattern
    provoking: AnyCase
    inert: Pattern
    cosmetic: Pattern
    narrowing: Pattern
    options_with_value: Pattern


class Tools(_Table):
    shell: AnyCase
    python: AnyCase
    poll: AnyCase
    stop: AnyCase
    edit: AnyCase
    remove: AnyCase
    read: AnyCase
    fetch: AnyCase
    finish: AnyCase
    ask: AnyCase
    refused: Pattern
    edit_failed: Pattern


class Files(_Table):
    code: Pattern
    not_source: Pattern
    temporary: Pattern
    scratch: AnyCase
    disposable: AnyCase
    trial: AnyCase
    rewriter: AnyCase
    generator: AnyCase
    report: AnyCase
    built: Pattern
    log: Pattern
    worktree: Pattern
    harness: AnyCase
    package: Pattern
    library: AnyCase
    artifact: Pattern


class Scripts(_Table):
    interpreter: Pattern
    writes: Pattern
    rewrites: Pattern
    imports: Pattern
    verifies: Pattern
    inspects: Pattern
    drives: Pattern


class Output(_Table):
    """Signs: each is matched at the start of a line of output."""

    failed_test: Pattern
    failed_build: Pattern
    failed_lint: Pattern
    failed_run: Pattern
    never_started: Pattern
    trouble: Pattern
    script_trouble: Pattern
    suspicious: Pattern
    cut_short: Pattern
    truncated: Pattern
    cut_off: Pattern
    crashed: Pattern
    uncompiled: Pattern
    unmoved: Pattern
    rebased: Pattern
    ungenerated: Pattern
    no_tests: Pattern
    passed_all: Pattern
    passed_some: Pattern
    passed_informally: Pattern
    passed_build: Pattern
    pipeline_failed: Pattern
    pipeline_running: Pattern
    pipeline_passed: Pattern


class Speech(_Table):
    completion: AnyCase
    not_completion: AnyCase
    carrying_on: AnyCase
    asks: AnyCase
    agrees: AnyCase
    hedges: AnyCase
    withholds: AnyCase
    instructs: AnyCase
    proceed: AnyCase
    commit: AnyCase
    push: AnyCase
    deploy: AnyCase


class HalfLives(_Table):
    """In seconds. Validation states and obligations are absent because they never decay."""

    fix_attempted: Seconds
    issue_under_diagnosis: Seconds
    failure_signature_active: Seconds
    pipeline_running: Seconds
    report_ready: Seconds
    completion_claimed: Seconds | None = None


class Rules(_Table):
    command: tuple[CommandRule, ...]
    wrapper: tuple[Wrapper, ...]
    words: Words
    tools: Tools
    files: Files
    languages: dict[str, Language]
    scripts: Scripts
    output: Output
    speech: Speech
    half_lives: HalfLives

    def __hash__(self) -> int:
        # Rules key the cache of parsed commands, and hashing their content costs more than a parse.
        return id(self)


@lru_cache(maxsize=32)
def load_rules(project: str = "", name: str = str(PROJECT_RULES)) -> Rules:
    """The built-in rules, extended by the TOML text of a project's own. `name` is for error messages.

    A project's commands and wrappers are tried first, its patterns join the built-in lists, and its
    half-lives replace the built-in ones.
    """
    try:
        return Rules.model_validate(_merged(_built_in(), tomllib.loads(project)))
    except ValidationError as error:
        raise BadInput(f"{name} has a bad rule at {first_problem(error)}. See docs/transcripts.md.") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name} is not valid TOML: {error}.") from None


def project_rules(folder: Path) -> str:
    """The text of the nearest `.beliefgraph/rules.toml` at or above `folder`, or "" if there is none."""
    for parent in (folder.absolute(), *folder.absolute().parents):
        path = parent / PROJECT_RULES
        try:
            if path.is_file():
                return read_text(path)
        except OSError as error:
            raise BadInput(f"{path} can't be read: {error.strerror}.") from None
    return ""


@cache
def _built_in() -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for name in ("commands", "files", "languages", "output", "speech", "tools"):
        tables |= tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
    return tables


def _merged(base: Any, extra: Any) -> Any:
    if isinstance(base, dict) and isinstance(extra, dict):
        return base | {key: _merged(base.get(key), value) for key, value in extra.items()}
    if isinstance(base, list):
        return [*extra, *base] if isinstance(extra, list) else [extra, *base]
    return extra
