"""The commands that learn from outcomes: calibration, trust, forecasts and trying a policy."""

from typing import Annotated, Literal

import typer

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.cli import lookup, options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, AsJson, DataDirectory, DryRun, Namespace, Reason

commands = typer.Typer()
policy = typer.Typer(help="Try a gate policy on past actions, and switch it on.")
commands.add_typer(policy, name="policy")

PolicyTool = Annotated[str, typer.Argument(metavar="TOOL", help="The tool, or * for all of them.")]
LeastVerdict = Annotated[
    Literal["allow", "hold", "deny"],
    typer.Option(case_sensitive=False, help="`hold` always wants approval, and `deny` forbids the tool."),
]
SupportedOnly = Annotated[
    bool, typer.Option("--supported-only", help="Treat reversible actions like compensable ones.")
]
MinConfidence = Annotated[
    float | None, typer.Option(metavar="P", help="Hold on a belief with less confidence.")
]
MaxBlastRadius = Annotated[
    Literal["local", "project", "organisation", "external"] | None,
    typer.Option(case_sensitive=False, help="Hold an action that reaches further, or doesn't say."),
]


@commands.command()
def calibrate(
    dry_run: DryRun = False,
    latest: Annotated[
        bool, typer.Option("--latest", help="Show the latest result, and run nothing.")
    ] = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Learn trust and regions from outcomes, and score them.

    Confidence follows the trust that is learned, and the gate holds compensable actions that rest on an
    overconfident class.
    """
    from beliefgraph.cli.learning import reports as learning_reports

    if latest and dry_run:
        raise BadInput("Choose one of --latest and --dry-run.")
    with options.connect(data_dir) as server:
        if latest:
            found = server.call("calibration", namespace=namespace)["calibration"]
        else:
            found = server.call("calibrate", namespace=namespace, options={"dryRun": dry_run})["calibration"]
    if found is None:
        raise NotFound(f"The namespace {namespace!r} was never calibrated. Run `beliefgraph calibrate`.")
    output.show(found, learning_reports.calibration(found, dry_run=dry_run), as_json)


@commands.command()
def trust(
    source: Annotated[str | None, typer.Argument(metavar="[SOURCE]", help="A source's exact name.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="An agent, in place of a source.")] = None,
    confidence: Annotated[
        float | None, typer.Option("--set", metavar="P", help="Say how often it is right, from 0 to 1.")
    ] = None,
    strength: Annotated[
        float | None, typer.Option(metavar="N", help="How many outcomes --set is worth. Defaults to 10.")
    ] = None,
    lock: Annotated[bool, typer.Option("--lock", help="Keep --set, whatever the outcomes.")] = False,
    clear: Annotated[
        bool, typer.Option("--clear", help="Take back --set, and keep what was learned.")
    ] = False,
    reason: Reason = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show or set how far sources and agents are trusted."""
    from beliefgraph.cli.learning import reports as learning_reports

    if clear and confidence is not None:
        raise BadInput("Choose one of --set and --clear.")
    if confidence is None and (lock or strength is not None or (reason is not None and not clear)):
        raise BadInput("--strength and --lock go with --set, and --reason with --set or --clear.")
    subject = {"namespace": namespace, "source": source, "agent": agent}
    with options.connect(data_dir) as server:
        if confidence is not None:
            worth = {} if strength is None else {"strength": strength}
            server.call("set_trust", confidence=confidence, locked=lock, reason=reason, **subject, **worth)
        elif clear:
            server.call("clear_trust", reason=reason, **subject)
        found = list(lookup.paged(lambda after: server.call("trusts", after=after, **subject)["trusts"]))
    output.show(found, learning_reports.trusts(found), as_json)


@commands.command()
def forecast(
    tool: Annotated[str, typer.Argument(metavar="TOOL", help="The tool that the actions name.")],
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only this agent's actions.")] = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show what has come of a kind of action so far."""
    from beliefgraph.cli.learning import reports as learning_reports

    with options.connect(data_dir) as server:
        found = server.call("forecast", namespace=namespace, tool=tool, agent=agent)["forecast"]
    output.show(found, learning_reports.forecast(found), as_json)


def _terms(
    verdict: str, supported_only: bool, confidence: float | None, radius: str | None
) -> dict[str, object]:
    return {
        "leastVerdict": verdict.upper(),
        "supportedOnly": supported_only,
        "minConfidence": confidence,
        "maxBlastRadius": radius and radius.upper(),
    }


@policy.command("replay")
def replay_policy(
    tool: PolicyTool,
    least_verdict: LeastVerdict = "allow",
    supported_only: SupportedOnly = False,
    min_confidence: MinConfidence = None,
    max_blast_radius: MaxBlastRadius = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show which past actions a policy would have stopped, rightly and wrongly. Nothing changes."""
    from beliefgraph.cli.learning import reports as learning_reports

    terms = _terms(least_verdict, supported_only, min_confidence, max_blast_radius)
    with options.connect(data_dir) as server:
        found = server.call("replay_policy", namespace=namespace, tool=tool, **terms)["replayPolicy"]
    output.show(found, learning_reports.replay(found), as_json)


@policy.command("set")
def set_policy(
    tool: PolicyTool,
    least_verdict: LeastVerdict = "allow",
    supported_only: SupportedOnly = False,
    min_confidence: MinConfidence = None,
    max_blast_radius: MaxBlastRadius = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Switch a policy on, in place of the tool's earlier one. With no options, it removes that one."""
    terms = _terms(least_verdict, supported_only, min_confidence, max_blast_radius)
    with options.connect(data_dir) as server:
        found = server.call("set_policy", namespace=namespace, tool=tool, **terms)["setPolicy"]
    output.show(found, f"The policy for {output.safe(tool)} is set, and binds waiting actions too.", as_json)
