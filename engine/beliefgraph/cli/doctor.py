"""The command that checks the set-up."""

import typer

from beliefgraph.base.data_dir import DataDir
from beliefgraph.cli import output
from beliefgraph.cli.options import AsJson, DataDirectory

commands = typer.Typer()


@commands.command()
def doctor(data_dir: DataDirectory = None, as_json: AsJson = False) -> None:
    """Check the set-up, and say what to do about each problem.

    It starts and downloads nothing. It exits with 1 if a check fails, and a warning is no failure.
    """
    from beliefgraph.server.checkup import Status, findings

    found = list(findings(DataDir(data_dir)))
    ok = all(finding.status is not Status.FAILED for finding in found)
    width = max(len(finding.check) for finding in found)
    lines = (f"{status:<7}  {check:<{width}}  {output.safe(message)}" for check, status, message in found)
    output.show({"ok": ok, "checks": [finding._asdict() for finding in found]}, "\n".join(lines), as_json)
    if not ok:
        raise typer.Exit(1)
