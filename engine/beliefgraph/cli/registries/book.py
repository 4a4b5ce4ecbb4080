"""The namespace as the ledger's commands see it, and the options that they all take."""

import functools
import inspect
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.cli import options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, Agent, AsJson, DataDirectory, Namespace, Thread, User

if TYPE_CHECKING:
    from beliefgraph.base.transport import Transport

# A `RegistryEntry` of the API.
Entry = dict[str, Any]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Print nothing but errors.")]
_EDITS_A_COMMIT = 10_000


def requires(entry: Entry) -> list[str]:
    return list(dict.fromkeys(name for each in entry["justifications"] for name in each["requires"]))


def dependants(entries: Iterable[Entry]) -> Callable[[str], list[str]]:
    """Finds the entries that require one, at any depth, nearest first."""
    users: dict[str, list[str]] = {}
    for entry in entries:
        for name in requires(entry):
            users.setdefault(name, []).append(entry["name"])

    def of(name: str) -> list[str]:
        reached, seen = [name], {name}
        for premise in reached:
            new = [user for user in users.get(premise, ()) if user not in seen]
            seen.update(new)
            reached += new
        return reached[1:]

    return of


class Book:
    """It connects at its first request, so that bad arguments start no server."""

    def __init__(
        self,
        namespace: Namespace = DEFAULT_NAMESPACE,
        agent: Agent = None,
        user: User = None,
        thread: Thread = None,
        data_dir: DataDirectory = None,
        quiet: Quiet = False,
        as_json: AsJson = False,
    ) -> None:
        self.namespace = namespace
        self.scope = options.scope(namespace, agent, user, thread)
        self.closing = ExitStack()
        self._data_dir, self._quiet, self._as_json = data_dir, quiet, as_json

    @functools.cached_property
    def _server(self) -> "Transport":
        return self.closing.enter_context(options.connect(self._data_dir))

    def call(self, operation: str, /, **variables: object) -> Any:
        (reply,) = self._server.call(operation, scope=self.scope, **variables).values()
        return reply

    def read(self, names: Sequence[str] | None = None, *, nogoods: bool = False) -> dict[str, Any]:
        registry = dict(self.call("ledger_read", names=names, nogoods=nogoods))
        if not registry["seq"] and names is None:
            raise NotFound(
                f"The namespace {self.namespace!r} is empty. Check its name, or start with "
                "`beliefgraph init`, `add` or `import`."
            )
        registry["repos"] = {repo["name"]: repo["path"] for repo in registry["repos"]}
        return registry

    def named(self, *names: str) -> list[Entry]:
        found = [self.read([name])["entries"] for name in names]
        for name, entries in zip(names, found, strict=True):
            if not entries:
                raise NotFound(
                    f"There is no claim {name!r} in {self.namespace!r}. `beliefgraph list` has the ids."
                )
        return [entries[0] for entries in found]

    def is_own(self, entry: Entry) -> bool:
        """Whether it is in the scope's own layer, and not in a wider one that is only read."""
        return all(self.scope[part] == name for part, name in entry["belief"]["scope"].items())

    def update(self, edits: Sequence[dict[str, Any]], seq: int) -> None:
        """Stores edits that were worked out from the commit `seq`, unless someone has written since."""
        for at in range(0, len(edits), _EDITS_A_COMMIT):
            entries = edits[at : at + _EDITS_A_COMMIT]
            seq = self.call("ledger_update", entries=entries, options={"expectedSeq": seq})["seq"]

    def show(self, result: object, lines: Iterable[str], *, failed: bool = False) -> None:
        """Prints the result, and exits with 1 if it is a finding."""
        if not self._quiet or self._as_json:
            output.show(result, "\n".join(map(output.safe, lines)), self._as_json)
        if failed:
            raise typer.Exit(1)


def with_book(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces a command's first parameter with the options that make a Book."""
    own = list(inspect.signature(command).parameters.values())[1:]
    shared = inspect.signature(Book).parameters

    def run(**arguments: Any) -> None:
        book = Book(**{name: arguments.pop(name) for name in shared})
        with book.closing:
            command(book, **arguments)

    run.__doc__ = command.__doc__
    vars(run)["__signature__"] = inspect.Signature([*own, *shared.values()])
    return run


class LedgerCommand(TyperCommand):
    """A list follows its option with blanks between. A usage error exits with 2, since 1 is a finding."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        lists = {name for parameter in self.params if parameter.multiple for name in parameter.opts}
        spelled: list[str] = []
        option = None
        for argument in args:
            if argument.startswith("-"):
                option = argument if argument in lists else None
            elif option and spelled[-1] != option:
                spelled.append(option)
            spelled.append(argument)
        try:
            return super().parse_args(ctx, spelled)
        except typer.TyperException as error:
            message = f"{error.format_message().strip().rstrip('.')}. See `{ctx.command_path} --help`."
            output.show_error(BadInput(message), "--json" in args)
            raise typer.Exit(2) from None
