"""Trust, calibrations, forecasts and policy replays as text."""

from collections import Counter
from collections.abc import Sequence

from beliefgraph.base.phrases import counted
from beliefgraph.cli.layout import Cell, Report, name, standing, styled
from beliefgraph.cli.lookup import Reply

_ROWS = 20
_LABELS = {"BELIEF": "Were the beliefs true?", "ACTION": "Did the actions succeed?"}
_COUNTS = ("truePositives", "falsePositives", "falseNegatives", "trueNegatives")


def _titles(*titles: str) -> list[Cell]:
    return [styled(title, "dim") for title in titles]


def _rate(rate: Reply) -> str:
    return f"{rate['count']} of {rate['of']}, {rate['rate']:.0%} ({rate['low']:.0%} to {rate['high']:.0%})"


def _rest(report: Report, total: int, shown: int) -> None:
    if total > shown:
        report.line(styled(f"and {total - shown:,} more", "dim"), indent=2)


def trusts(found: Sequence[Reply]) -> Report:
    if not found:
        return Report().line("No trust is set or learned. `beliefgraph calibrate` learns it from outcomes.")
    rows = [
        [
            f"{t['confidence']:.2f}",
            f"{t['low']:.2f}-{t['high']:.2f}",
            str(t["right"]),
            str(t["wrong"]),
            _basis(t),
            _whose(t),
        ]
        for t in found
    ]
    return Report().rows([_titles("trust", "interval", "right", "wrong", "basis", "in"), *rows], indent=0)


def _basis(trust: Reply) -> str:
    if trust["locked"]:
        return "locked"
    if trust["statedConfidence"] is not None:
        return f"set to {trust['statedConfidence']:g}"
    return "calibrated" if trust["calibrated"] else "few outcomes"


def _whose(trust: Reply) -> str:
    if trust["source"] is None:
        return f"agent {trust['agent']}"
    return f"source {trust['source']}" + (f", as {trust['agent']} reports it" if trust["agent"] else "")


def calibration(found: Reply, *, dry_run: bool) -> Report:
    scores, report = found["scores"]["nodes"], Report()
    ending = " Nothing was stored." if dry_run else ""
    report.line(f"Calibrated on the history up to commit {found['throughSeq']}.{ending}")
    if not scores:
        report.line("Nothing can be scored yet: no sighting has a later verdict, and no action a result.")
    for label, question in _LABELS.items():
        if labelled := [score for score in scores if score["label"] == label]:
            _scores(report.heading(question), labelled)
    if found["regions"]["nodes"]:
        _regions(report, found["regions"])
    return report


def _scores(report: Report, scores: Sequence[Reply]) -> None:
    rows, seen = [_titles("class", "count", "Brier", "base", "ECE", "", "name")], Counter[str]()
    for score in scores:
        seen[score["by"]] += 1
        if seen[score["by"]] <= _ROWS or score["overconfident"]:
            figures = (f"{score[field]:.3f}" for field in ("brier", "baseBrier", "ece"))
            flag = styled("overconfident" if score["overconfident"] else "", "red")
            rows.append([score["by"].lower(), str(score["count"]), *figures, flag, score["name"]])
    _rest(report.rows(rows), len(scores), len(rows) - 1)
    if scores[0]["by"] == "ALL":
        bins = [
            [
                f"{row['low']:.1f}-{row['high']:.1f}",
                str(row["count"]),
                f"{row['forecast']:.2f}",
                f"{row['observed']:.2f}",
            ]
            for row in scores[0]["reliability"]
        ]
        report.gap().rows([_titles("bin", "count", "forecast", "observed"), *bins])


def _regions(report: Report, page: Reply) -> None:
    changes = Counter(region["change"].lower() for region in page["nodes"])
    report.heading(
        "Regions: " + ", ".join(f"{changes[word]} {word}" for word in ("born", "drifted", "died", "kept"))
    )
    shown = sorted(page["nodes"], key=lambda region: region["change"] == "KEPT")[:_ROWS]
    report.rows(
        [
            name(r["id"]),
            r["change"].lower(),
            counted(r["support"], "observation"),
            r["typed"] or r["exemplar"] or "",
        ]
        for r in shown
    )
    _rest(report, page["totalCount"], len(shown))


def forecast(found: Reply) -> Report:
    report = Report().line(found["summary"])
    if found["outcomes"]:
        report.heading("Outcomes").rows(
            [standing(o["result"]), _rate(o["frequency"])] for o in found["outcomes"]
        )
    if found["changes"]:
        report.heading("Changes of belief").rows(
            [
                f"{c['before'] or 'new'} -> {c['after']}",
                _rate(c["frequency"]),
                f"such as: {c['example']['text']}",
            ]
            for c in found["changes"]
        )
    return report


def replay(found: Reply) -> Report:
    if not found["actions"]:
        return Report().line("No action of this tool has started, so there is nothing to replay.")
    report = Report().line(
        f"Replayed {counted(found['actions'], 'action')}, {found['unlabelled']} with no known result. "
        "A positive is one that the gate would have stopped."
    )
    titles = _titles("policy", "true positives", "false positives", "false negatives", "true negatives")
    for label, heading in (
        ("outcomes", "Actions that failed"),
        ("beliefs", "Actions on beliefs that proved wrong"),
    ):
        rows = [
            [policy, *(str(counts[field]) for field in _COUNTS)] for policy, counts in found[label].items()
        ]
        report.heading(heading).rows([titles, *rows])
    if changed := found["changed"]["nodes"]:
        report.heading("Answers that would change").rows(
            [name(c["action"]["id"]), f"{c['current']} -> {c['proposed']}", _ending(c), c["action"]["intent"]]
            for c in changed
        )
        _rest(report, found["changed"]["totalCount"], len(changed))
    return report


def _ending(replayed: Reply) -> str:
    ending = {True: "failed", False: "succeeded", None: "no result"}[replayed["failed"]]
    return f"{ending}, on a wrong belief" if replayed["misled"] else ending
