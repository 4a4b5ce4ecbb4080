"""The commands that read beliefs, explain them, and take them back."""

from typing import TYPE_CHECKING, Annotated

import typer

from beliefgraph.base.errors import NotFound
from beliefgraph.cli import lookup, options, output
from beliefgraph.cli.options import (
    DEFAULT_NAMESPACE,
    Agent,
    AsJson,
    At,
    DataDirectory,
    DryRun,
    Namespace,
    Reason,
    Seq,
    Thread,
    Turn,
    User,
    ValidAt,
)
from beliefgraph.cli.supposing import Fails, Holds, Without, assuming

if TYPE_CHECKING:
    from beliefgraph.base.transport import Transport

commands = typer.Typer()

ClaimId = Annotated[str, typer.Argument(metavar="CLAIM", help="The claim's id.")]
_DEEDS = {"retract": ("Retracting", "Retracted"), "reinstate": ("Reinstating", "Reinstated")}


@commands.command("slice")
def show_slice(
    query: Annotated[
        str | None, typer.Argument(metavar="[QUERY]", help="Keep blockers, and what bears on this text.")
    ] = None,
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="The most tokens to use.")] = 250,
    supported_only: Annotated[
        bool, typer.Option("--supported-only", help="Leave out unverified and contested claims.")
    ] = False,
    subjects: Annotated[
        list[str] | None,
        typer.Option("--subject", metavar="NAME", help="Only claims about this subject. May be repeated."),
    ] = None,
    seq: Seq = None,
    at: At = None,
    turn: Turn = None,
    valid_at: ValidAt = None,
    holds: Holds = None,
    fails: Fails = None,
    without: Without = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Print what holds, as a planner gets it.

    One line a belief, within a budget of tokens. Only the slice goes to stdout, so it can be piped into a
    prompt.
    """
    as_of = options.as_of(seq, at, turn, valid_at)
    with options.connect(data_dir) as server:
        found = server.call(
            "slice_lines",
            scope=options.scope(namespace, agent, user, thread),
            query=query,
            budget=budget,
            supportedOnly=supported_only,
            subjects=subjects or None,
            asOf=as_of,
            assuming=assuming(holds, fails, without),
        )["slice"]
    if as_json or found["text"]:
        output.show(found, found["text"], as_json)
    if as_json:
        return
    if found["seq"] == 0 and as_of is None:
        output.note(f"Nothing is stored in the namespace {namespace!r}. Name another with --namespace.")
    else:
        output.note(
            f"({found['tokens']} tokens at commit {found['seq']}; {found['omitted']:,} more left out)"
        )


@commands.command()
def why(
    id: Annotated[str, typer.Argument(metavar="ID", help="The id of a claim, a decision or an action.")],
    seq: Seq = None,
    at: At = None,
    turn: Turn = None,
    valid_at: ValidAt = None,
    holds: Holds = None,
    fails: Fails = None,
    without: Without = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Explain a claim, a decision or an action.

    A claim that holds is traced to its evidence, and one that doesn't to the root cause. An action leads to
    its decision, and a decision to the beliefs that it relied on.
    """
    from beliefgraph.cli import grounds
    from beliefgraph.cli.layout import Report

    as_of = options.as_of(seq, at, turn, valid_at)
    scope = options.scope(namespace, agent, user, thread)
    with options.connect(data_dir) as server:
        kind, id, home = lookup.locate(server, scope, id, "claim", "decision", "action", as_of=as_of)
        found = server.call(
            f"why_{kind}",
            scope=scope if lookup.names_layer(scope) else home,
            id=id,
            asOf=as_of,
            assuming=assuming(holds, fails, without),
        )[kind]
    lay_out = {"claim": grounds.claim, "decision": grounds.decision, "action": grounds.action}[kind]
    report = lay_out(Report(), found)
    if found.get("decision"):
        grounds.decision(report, found["decision"])
    output.show({"kind": kind, **found}, report, as_json)


@commands.command("what-if")
def what_if(
    target: Annotated[
        str, typer.Argument(metavar="TARGET", help="A claim's id or, if no claim has it, a source's name.")
    ],
    is_source: Annotated[
        bool, typer.Option("--source", help="TARGET is a source, even if a claim has that id.")
    ] = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show what would fall without a claim or a source.

    It is a dry run of `retract` or `recall`: it needs the same authority, and stores nothing. For several
    assumptions at once, on any key, use `suppose`.
    """
    from beliefgraph.cli import consequences

    scope = options.scope(namespace, agent, user, thread)
    with options.connect(data_dir) as server:
        if not is_source and lookup.read_widely(server, "locate", scope, id=target)["claim"]:
            _revise(server, "retract", scope, target, None, dry_run=True, as_json=as_json)
            return
        if not lookup.knows_source(server, scope, target):
            raise NotFound(
                f"There is no {'source' if is_source else 'claim or source'} {target!r} in the namespace "
                f"{namespace!r}. Check the name, and --namespace."
            )
        result = consequences.write(
            server, "quarantine_in_full", dry_run=True, namespace=namespace, source=target
        )
    output.show(result, consequences.describe(result, f"Quarantining {target}", ""), as_json)


@commands.command()
def retract(
    id: ClaimId,
    reason: Reason = None,
    dry_run: DryRun = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Take back a claim, and show what falls with it.

    Nothing is deleted: `reinstate` undoes it.
    """
    scope = options.scope(namespace, agent, user, thread)
    with options.connect(data_dir) as server:
        _revise(server, "retract", scope, id, reason, dry_run=dry_run, as_json=as_json)


@commands.command()
def reinstate(
    id: ClaimId,
    reason: Reason = None,
    dry_run: DryRun = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Undo a retraction, and show what comes back."""
    scope = options.scope(namespace, agent, user, thread)
    with options.connect(data_dir) as server:
        _revise(server, "reinstate", scope, id, reason, dry_run=dry_run, as_json=as_json)


def _revise(
    server: "Transport",
    verb: str,
    scope: lookup.Scope,
    id: str,
    reason: str | None,
    *,
    dry_run: bool,
    as_json: bool,
) -> None:
    from beliefgraph.cli import consequences

    claim = lookup.locate(server, scope, id, "claim")
    # Someone who names a layer must not change a wider one by accident: the server refuses that.
    where = scope if lookup.names_layer(scope) else claim.scope
    result = consequences.write(
        server, f"{verb}_in_full", dry_run=dry_run, scope=where, id=claim.id, reason=reason
    )
    deed, done = _DEEDS[verb]
    output.show(result, consequences.describe(result, f"{deed} {claim.id}", f"{done} {claim.id}"), as_json)
