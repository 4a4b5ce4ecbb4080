"""Which files a command, a patch or an inline script writes."""

import posixpath
import re
from dataclasses import dataclass

from beliefgraph.features.transcripts.logs.events import UNNAMED_FILES
from beliefgraph.features.transcripts.logs.rules import Rules, WriteMode
from beliefgraph.features.transcripts.logs.shell import Command, absolute

_AUTHORS = {"cat", "echo", "printf", "sed", "awk", "jq", "yq", "head", "tail", "base64", ":", ""}
_PATCH_HEADER = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.*\S)", re.MULTILINE)
_DIFF_HEADER = re.compile(r"^(?:\+\+\+ (?:b/)?|--- a/|patching file )(?!/dev/null)(\S+)", re.MULTILINE)
_QUOTED_PATH = re.compile(r"""["'`]([\w./~*@-]{0,300}(?:[\w*]\.[A-Za-z]{1,8}|Makefile|Dockerfile))["'`]""")
_DATA_FILE = re.compile(r"\.(json|ya?ml|toml|xml|html|ini|cfg|csv)$|Dockerfile")


@dataclass(frozen=True, slots=True)
class Write:
    """A file that is written or removed.

    Attributes:
        authored: The agent chose the content, so this isn't merely a copy or a program's output.
        restores: It puts back an earlier version, which matters only once something has changed.
        rewrites: The file is a script that edits other files.
    """

    path: str
    authored: bool = True
    removes: bool = False
    restores: bool = False
    rewrites: bool = False


def patch_paths(patch: str) -> tuple[list[str], list[str]]:
    """The files that a Codex patch or a unified diff writes, and those that it deletes."""
    headers = _PATCH_HEADER.findall(patch)
    written = [path for verb, path in headers if verb != "Delete File"]
    removed = [path for verb, path in headers if verb == "Delete File"]
    return list(dict.fromkeys(written if headers else _DIFF_HEADER.findall(patch))), removed


def redirected(command: Command, program: str, rules: Rules) -> list[Write]:
    rewrites = any(_is_source_edit(write, rules) for write in script_writes(command.stdin, "", rules))
    return [Write(path, authored=program in _AUTHORS, rewrites=rewrites) for path in command.outputs]


def script_writes(code: str, cwd: str, rules: Rules) -> list[Write]:
    """What an inline script seems to write, going by the paths that it quotes."""
    if not rules.scripts.writes.search(code):
        return []
    rewrites = bool(rules.scripts.rewrites.search(code))
    if not rewrites and re.search(r"\b(tempfile|tmpdir|mkdtemp)", code):
        return []
    paths = [
        path
        for path in dict.fromkeys(_QUOTED_PATH.findall(code))
        if rules.files.code.search(path) or rules.files.not_source.search(path) or _DATA_FILE.search(path)
    ]
    if not paths:
        return [Write(UNNAMED_FILES)] if rewrites else []
    return [Write(absolute(path, cwd), authored=rewrites) for path in paths]


def operand_writes(mode: WriteMode, args: list[str], command: Command, rules: Rules) -> list[Write]:
    """What a command whose rule has `writes = mode` does to the files among its arguments."""
    operands = [arg for arg in args if arg and not arg.startswith("-")]

    def placed(paths: list[str]) -> list[str]:
        return [_placed(path, command) for path in paths] or [_placed("{}", command)]

    match mode:
        case "operands":
            authored = all(stage[:1] and stage[0] in _AUTHORS for stage in command.upstream)
            return [Write(path, authored=authored) for path in placed(operands)] if operands else []
        case "touch":
            return [Write(path, authored=False) for path in placed(operands)]
        case "after_script":
            return [Write(path) for path in placed(_after_script(args))]
        case "remove":
            return [Write(path, authored=False, removes=True) for path in placed(operands)]
        case "copy" | "move" if len(operands) > 1:
            *sources, target = operands
            into_folder = len(sources) > 1 or "." not in posixpath.basename(target).strip(".")
            targets = (
                [f"{target}/{posixpath.basename(path)}" for path in sources] if into_folder else [target]
            )
            moved = placed(sources) if mode == "move" else []
            return [Write(path, authored=False) for path in placed(targets)] + [
                Write(path, authored=False, removes=True) for path in moved
            ]
        case "patch":
            piped = [word for stage in command.upstream for word in stage]
            written, removed = patch_paths("\n".join([command.stdin, *args, *piped]))
            return [Write(absolute(path, command.cwd)) for path in written] + [
                Write(absolute(path, command.cwd), removes=True) for path in removed
            ] or [Write(UNNAMED_FILES)]
        case "restore":
            named = args[args.index("--") + 1 :] if "--" in args else operands
            files = [absolute(path, command.cwd) for path in named if re.search(r"\w\.[A-Za-z]\w*$", path)]
            return [Write(path, restores=True) for path in files or [UNNAMED_FILES]]
        case "unnamed":
            return [Write(UNNAMED_FILES)]
    return []


def _is_source_edit(write: Write, rules: Rules) -> bool:
    named_code = rules.files.code.search(write.path) and not rules.files.temporary.match(write.path)
    return write.authored and bool(named_code)


def _after_script(args: list[str]) -> list[str]:
    """The files of `sed`, `perl` or `awk`: the operands that are not the script."""
    operands: list[str] = []
    scripted = False
    words = iter(args)
    for word in words:
        if re.fullmatch(r"-[0-9a-zA-Z]*e|-f|--expression", word):
            scripted = True
            next(words, None)
        elif word not in ("", "inplace", ".bak") and not word.startswith("-"):
            operands.append(word)
    return operands if scripted else operands[1:]


def _placed(path: str, command: Command) -> str:
    """Files that come from `find` or `xargs` are known, at best, by the glob that selected them."""
    if path != "{}" and not re.fullmatch(r"\$(?!\(mktemp)(\(.*|\{?(?!\w*(?i:te?mp))\w+\}?)", path, re.DOTALL):
        return absolute(path, command.cwd)
    selectors = " ".join(word for stage in command.upstream for word in stage)
    globs = re.findall(r"(?<!-not )(?<!! )(?:-i?name |--include[= ]|-g )([\w*.]+)", selectors)
    return globs[0] if len(globs) == 1 else UNNAMED_FILES
