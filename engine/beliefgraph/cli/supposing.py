"""The options that make a supposition, and the command that compares two worlds."""

from typing import TYPE_CHECKING, Annotated

import typer

from beliefgraph.base.errors import BadInput
from beliefgraph.base.phrases import counted
from beliefgraph.cli import lookup, options, output
from beliefgraph.cli.options import (
    DEFAULT_NAMESPACE,
    Agent,
    AsJson,
    At,
    DataDirectory,
    Namespace,
    Seq,
    Thread,
    User,
)

if TYPE_CHECKING:
    from beliefgraph.base.transport import Transport
    from beliefgraph.cli.layout import Report

commands = typer.Typer()

Names = list[str] | None
Holds = Annotated[
    Names, typer.Option("--holds", metavar="CLAIM", help="Suppose that it holds. May be repeated.")
]
Fails = Annotated[
    Names, typer.Option("--fails", metavar="CLAIM", help="Suppose that it is false. May be repeated.")
]
Without = Annotated[
    Names,
    typer.Option("--without", metavar="SOURCE", help="Suppose that it is quarantined. May be repeated."),
]
_LISTS = ("actions", "decisions", "beliefs")


def assuming(holds: Names, fails: Names, without: Names) -> lookup.Reply | None:
    """The API's `Assuming` input, or None for the real world."""
    given = {"holds": holds, "fails": fails, "withoutSources": without}
    return {name: values for name, values in given.items() if values} or None


@commands.command()
def suppose(
    holds: Holds = None,
    fails: Fails = None,
    without: Without = None,
    or_holds: Annotated[Names, typer.Option(metavar="CLAIM", help="As --holds, for a second world.")] = None,
    or_fails: Annotated[Names, typer.Option(metavar="CLAIM", help="As --fails, for a second world.")] = None,
    or_without: Annotated[
        Names, typer.Option(metavar="SOURCE", help="As --without, for a second world.")
    ] = None,
    seq: Seq = None,
    at: At = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show what would differ under several assumptions at once.

    It compares the real world with the supposed one or, with the --or- options, two supposed ones. Any key
    may ask, and nothing is stored. `slice` and `why` take the same assumptions.
    """
    first, second = assuming(holds, fails, without), assuming(or_holds, or_fails, or_without)
    if first is None:
        raise BadInput("Give at least one of --holds, --fails and --without.")
    a, b = (first, second) if second else (None, first)
    scope = options.scope(namespace, agent, user, thread)
    with options.connect(data_dir) as server:
        found = _compared(server, scope, a=a, b=b, asOf=options.as_of(seq, at, None, None))
    output.show(found, _described(found, a, b), as_json)


def _compared(server: "Transport", scope: lookup.Scope, **variables: object) -> lookup.Reply:
    lists: lookup.Reply = {key: [] for key in _LISTS}
    cursors: lookup.Reply = {}
    while True:
        found = lookup.read_widely(server, "compare", scope, **variables, **cursors)["compare"]
        for key, rows in lists.items():
            rows += found[key]["nodes"]
            cursors[key] = found[key]["pageInfo"]["endCursor"] or cursors.get(key)
        if not any(found[key]["pageInfo"]["hasNextPage"] for key in _LISTS):
            return {"seq": found["seq"], **lists}
        variables["asOf"] = {"seq": found["seq"]}


def _world(given: lookup.Reply | None) -> str:
    words = {"holds": "{} holds", "fails": "{} fails", "withoutSources": "{} is quarantined"}
    parts = [words[kind].format(name) for kind, names in (given or {}).items() for name in names]
    return f"If {' and '.join(parts)}" if parts else "As it is"


def _described(found: lookup.Reply, a: lookup.Reply | None, b: lookup.Reply | None) -> "Report":
    from beliefgraph.cli.layout import Report, name, standing, styled

    def truth(belief: lookup.Reply) -> str:
        marks = {belief["freshness"]: belief["freshness"] != "FRESH", "DISPUTED": belief["disputed"]}
        return ", ".join([belief["truth"], *(mark for mark, applies in marks.items() if applies)])

    def soundness(decision: lookup.Reply) -> str:
        return "UNDERMINED" if decision["undermined"] else "SOUND"

    report = Report().line(styled(f"{_world(a)}  →  {_world(b)}", "bold"))
    if actions := found["actions"]:
        report.heading(counted(len(actions), "waiting action"))
        for row in actions:
            was, now = row["a"], row["b"]
            report.line(
                name(row["id"]),
                standing(was["verdict"]),
                "→",
                standing(now["verdict"]),
                now["intent"],
                indent=2,
            )
            report.rows(([styled(reason, "dim")] for reason in now["reasons"]), indent=4)
    if decisions := found["decisions"]:
        report.heading(counted(len(decisions), "decision"))
        for row in decisions:
            was, now = standing(soundness(row["a"])), standing(soundness(row["b"]))
            report.line(name(row["id"]), was, "→", now, row["b"]["choice"], indent=2)
            taken = (action for action in row["b"]["actions"]["nodes"] if action["startedAt"])
            report.rows((("already taken:", name(act["id"]), act["intent"]) for act in taken), indent=4)
    if beliefs := found["beliefs"]:
        report.heading(counted(len(beliefs), "belief"))
        report.rows(
            (name(row["id"]), standing(truth(row["a"])), "→", standing(truth(row["b"])), row["b"]["text"])
            for row in beliefs
        )
    return report if actions or decisions or beliefs else report.gap().line("Nothing would differ.")
