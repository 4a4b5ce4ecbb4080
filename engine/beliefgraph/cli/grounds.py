"""Lays out why a claim holds or doesn't, what a decision relied on, and why an action got its verdict."""

import json
from collections.abc import Iterable

from beliefgraph.base.phrases import counted, some_of
from beliefgraph.cli.layout import Report, moment, name, standing, styled
from beliefgraph.cli.lookup import Reply

_DEEPEST_INDENT = 8
_MOST_ROOTS = 10


def claim(report: Report, explanation: Reply) -> Report:
    belief = explanation["belief"]
    _steps(report, explanation, indent=0)
    if belief["holds"]:
        marks = [belief["freshness"].lower(), *(["disputed"] if belief["disputed"] else [])]
        report.gap().line(
            styled(f"It holds: {', '.join(marks)}, confidence {belief['confidence']:.2f}.", "bold")
        )
    elif len(explanation["steps"]) > 1:
        _roots(report, explanation["roots"])
    return report


def decision(report: Report, found: Reply) -> Report:
    state = [standing("UNDERMINED")] if found["undermined"] else []
    report.gap().line(styled("Decision", "bold"), name(found["id"]), *state, found["question"])
    _facts(
        report,
        ("chose", found["choice"]),
        ("over", "; ".join(option for option in found["options"] if option != found["choice"])),
        ("because", found["rationale"]),
        ("made", f"{moment(found['recordedAt'])}, in commit {found['seq']}, by {found['actor']}"),
        ("warning", "acknowledged" if found["acknowledged"] else None),
    )
    report.heading(f"It relied on {counted(len(found['reliesOn']), 'belief')}")
    beliefs(report, found["reliesOn"])
    if undermining := found["underminedBy"]:
        report.heading("What undermines it")
        for explanation in undermining:
            _steps(report, explanation, indent=2)
        roots = {root["belief"]["id"]: root for e in undermining if e["truncated"] for root in e["roots"]}
        if roots:
            _roots(report, list(roots.values()))
    if (actions := found.get("actions")) and actions["nodes"]:
        report.heading(f"It led to {counted(actions['totalCount'], 'action')}")
        report.rows(
            (name(a["id"]), standing(a["verdict"]), standing(a["result"] or a["status"]), a["intent"])
            for a in actions["nodes"]
        )
    return report


def action(report: Report, found: Reply) -> Report:
    report.gap().line(
        styled("Action", "bold"), name(found["id"]), standing(found["verdict"]), found["intent"]
    )
    layer = ", ".join(
        f"{part} {found['scope'][part]}" for part in ("agent", "user", "thread") if found["scope"][part]
    )
    reach = found["blastRadius"] and f"blast radius {found['blastRadius']}"
    _facts(
        report,
        ("status", ", ".join(filter(None, (found["status"], found["result"])))),
        ("tool", ", ".join(filter(None, (found["tool"], found["reversibility"], reach)))),
        (
            "arguments",
            None if found["arguments"] is None else json.dumps(found["arguments"], ensure_ascii=False),
        ),
        ("layer", layer),
        ("proposed", f"{moment(found['recordedAt'])}, by {found['actor']}"),
        ("deadline", found["deadline"] and moment(found["deadline"])),
        ("reviewed by", found["reviewedBy"]),
        ("approved until", found["approvedUntil"] and moment(found["approvedUntil"])),
        ("started", found["startedAt"] and moment(found["startedAt"])),
        *(("reason", reason) for reason in found["reasons"]),
    )
    for each in found["disputes"]:
        dispute(report, each["conflict"], each)
    if preconditions := found.get("preconditions"):
        report.heading("Its preconditions")
        beliefs(report, preconditions)
    return report


def dispute(report: Report, conflict: Reply | None, found: Reply) -> Report:
    """`conflict` is None where the key may not see one of its sides."""
    title = (name(conflict["id"]), conflict["kind"]) if conflict else ("with a side that this key can't see",)
    report.gap().line(styled("Dispute", "bold"), *title, indent=2)
    for side in found["sides"]:
        belief, sources = side["belief"], some_of(side["sources"])
        if side["stance"] == "SUPPORTS":
            report.line(name(belief["id"]), standing(belief["truth"]), belief["text"], indent=4)
        voices = (
            f"{'per' if side['stance'] == 'SUPPORTS' else 'denied by'} {sources}" if sources else "derived"
        )
        report.line(styled(f"└ {voices}", "dim"), indent=4)
    if len(found["path"]) > 1:
        report.line(styled(f"reached by {' ← '.join(step['id'] for step in found['path'])}", "dim"), indent=4)
    for remark in filter(None, (found.get("description"), found.get("closedBy"))):
        report.line(styled(remark, "dim"), indent=4)
    return report


def beliefs(report: Report, found: Iterable[Reply]) -> Report:
    return report.rows((name(belief["id"]), standing(belief["truth"]), belief["text"]) for belief in found)


def _facts(report: Report, *facts: tuple[str, str | None]) -> None:
    report.rows((styled(label, "dim"), value) for label, value in facts if value)


def _steps(report: Report, explanation: Reply, indent: int) -> None:
    for step in explanation["steps"]:
        _step(report, step, indent + 2 * min(step["depth"], _DEEPEST_INDENT))
    if explanation["truncated"]:
        report.line(styled("… and more premises below these.", "dim"), indent=indent)


def _step(report: Report, step: Reply, indent: int) -> None:
    belief = step["belief"]
    report.line(name(belief["id"]), standing(belief["truth"]), belief["text"], indent=indent)
    for reason in step["reasons"]:
        report.line(styled(f"└ {reason['text']}", "dim"), indent=indent)


def _roots(report: Report, roots: list[Reply]) -> None:
    report.heading("Root cause" if len(roots) == 1 else "Root causes")
    for root in roots[:_MOST_ROOTS]:
        _step(report, root, indent=2)
    if len(roots) > _MOST_ROOTS:
        report.line(styled("… and more, which --json lists.", "dim"), indent=2)
