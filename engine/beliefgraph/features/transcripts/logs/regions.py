"""Labels an event with its region, and with the rule that warrants the label."""

import posixpath
from dataclasses import dataclass

from beliefgraph.features.transcripts.logs.events import DISK, Event
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.logs.work import Work
from beliefgraph.features.transcripts.records import CallStatus, EventKind, EventRegion


@dataclass(frozen=True, slots=True)
class Label:
    """`rule` names the rule that matched, and `matched` what it matched. UNCLASSIFIED has neither."""

    region: EventRegion = EventRegion.UNCLASSIFIED
    rule: str | None = None
    matched: str | None = None


def label_result(event: Event, work: Work, diagnosing: bool, rules: Rules) -> Label:
    """Of the regions that a result touches, the one that comes first in `EventRegion`."""
    if event.status is CallStatus.REFUSED:
        return Label(EventRegion.APPROVAL, "tools.refused", event.tool)
    labels = [Label(EventRegion.VALIDATION, check.rule.split(" ")[0], check.shown) for check in work.checked]
    for part in work.parts:
        writes = [
            write.path for write in part.writes if write.authored or rules.files.code.search(write.path)
        ]
        if writes := [path for path in writes if not path.startswith("/dev/")]:
            rule = part.rule.name if part.rule and part.rule.writes else "shell-write"
            labels.append(_written(writes, rule, part.shown, rules))
        if part.rule and part.rule.changes:
            labels.append(Label(EventRegion.EDIT, part.rule.name, part.shown))
        if part.rule and part.rule.region is not EventRegion.UNCLASSIFIED and not part.command.upstream:
            labels.append(Label(part.rule.region, part.rule.name, part.shown))
    tool, tools = event.tool or "", rules.tools
    if tool == DISK and (event.paths or event.removed_paths):
        labels.append(Label(EventRegion.EDIT, DISK, [*event.paths, *event.removed_paths][0]))
    elif tools.edit.fullmatch(tool) or tools.remove.fullmatch(tool):
        labels.append(_written(list(event.paths), "tools.edit", tool, rules))
    elif tools.ask.fullmatch(tool):
        labels.append(Label(EventRegion.APPROVAL, "tools.ask", tool))
    elif event.kind is EventKind.TOOL_RESULT and (tools.read.fullmatch(tool) or tools.fetch.fullmatch(tool)):
        labels.append(
            Label(EventRegion.DATA_FETCH, "tools.read" if tools.read.fullmatch(tool) else "tools.fetch", tool)
        )
    label = min(labels, key=lambda each: list(EventRegion).index(each.region), default=Label())
    if diagnosing and label.rule in ("tools.read", "read", "search", "git-read"):
        return Label(EventRegion.FAILURE_DIAGNOSIS, "reading-after-failure", label.matched)
    return label


def _written(paths: list[str], rule: str, matched: str, rules: Rules) -> Label:
    if paths and all(rules.files.report.match(posixpath.basename(path)) for path in paths):
        return Label(EventRegion.REPORT, "files.report", paths[0])
    return Label(EventRegion.EDIT, rule, matched)
