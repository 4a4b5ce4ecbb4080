"""What a command does to beliefs about pipelines, reports, commits, pushes and deploys."""

from beliefgraph.base.vocabulary import Quality
from beliefgraph.features.transcripts.logs.events import Event, brief
from beliefgraph.features.transcripts.logs.operations import Operation
from beliefgraph.features.transcripts.logs.output import Lines
from beliefgraph.features.transcripts.logs.tally import Tally
from beliefgraph.features.transcripts.logs.verdicts import exit_code
from beliefgraph.features.transcripts.records import BeliefType, CallStatus, EventRegion


def follow_job(tally: Tally, part: Operation, result: Event) -> None:
    region, signs = part.rule.region if part.rule else None, tally.rules.output
    if not part.action and region not in (EventRegion.PIPELINE_RUN, EventRegion.REPORT):
        return
    output, code = Lines(result.text), exit_code(result)
    running = result.status is CallStatus.RUNNING or part.command.background
    trouble = None if code == 0 and part.command.decisive else output.first(signs.failed_run, signs.trouble)
    failed = bool(trouble or code) or result.status is CallStatus.INTERRUPTED
    why = brief(trouble or (f"exit code {code}" if code else "interrupted"))
    if region is EventRegion.REPORT and not running and not failed:
        tally.hold("report", BeliefType.REPORT_READY, f"`{part.shown}` produced its report")
    if region is EventRegion.PIPELINE_RUN:
        # A list of runs has the newest first, so the first line with any sign speaks for it.
        states = (signs.pipeline_failed, signs.pipeline_running, signs.pipeline_passed)
        if "list" in part.args:
            output = Lines(next((line for line in output.lines if any(s.match(line) for s in states)), ""))
        broken, going, passed = (output.first(sign) for sign in states)
        if broken or (failed and not going and not running):
            text = f"`{part.shown}` reports a failure: {brief(broken or why)}"
            tally.hold("pipeline", BeliefType.PIPELINE_FAILED, text)
        elif running or (going and not (passed and "watch" in part.args)):
            tally.hold("pipeline", BeliefType.PIPELINE_RUNNING, f"`{part.shown}` has not finished")
        elif passed or part.program not in ("gh", "glab"):
            tally.end("pipeline")
    if part.action == "deploy" and (running or failed):
        text = f"`{part.shown}` " + ("has not finished" if running else f"did not succeed: {why}")
        tally.hold("deploy", BeliefType.DEPLOY_PENDING, text)
    elif part.action and not running and not failed:
        asked = tally.state.beliefs.get(f"approval:{part.action}")
        # The assistant's question is moot now. A user's prohibition stands until the user lifts it.
        if asked and asked.quality is Quality.MODEL_INFERENCE:
            tally.end(asked.slot)
        if part.action == "deploy":
            tally.end("deploy")
