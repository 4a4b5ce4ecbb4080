"""The report of an import of a registry."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from beliefgraph.base.phrases import counted, some_of

_FORMATS = {"NETWORK_JSON": "network.json", "BELIEFS_MD": "beliefs.md", "NOGOODS_MD": "nogoods.md"}
_CHANGES = ("added", "edited", "replaced", "removed")
_EXAMPLES = 5


def result_of(reply: dict[str, Any], namespace: str, dry_run: bool) -> dict[str, Any]:
    delta = reply["delta"]
    return {
        **{key: value for key, value in reply.items() if key != "delta"},
        "format": _FORMATS[reply["format"]],
        "namespace": namespace,
        "dryRun": dry_run,
        "seq": delta["seq"],
        "changed": delta["seq"] != delta["baseSeq"],
        "undermined": delta["undermined"]["nodes"],
    }


def report_lines(result: dict[str, Any], name: str) -> Iterator[str]:
    parts = []
    if result["entries"] or result["format"] != "nogoods.md":
        parts.append(f"{counted(result['entries'], 'entry', 'entries')}, {result['holding']:,} of them IN")
    parts += [counted(result[key], key[:-1]) for key in ("conflicts", "notes") if result[key]]
    yield f"Read {name} as {result['format']}: {'; '.join(parts) or 'no nogoods'}."
    if not result["changed"]:
        yield f"Nothing changed: {result['namespace']} stays at commit {result['seq']}."
    elif result["dryRun"]:
        yield f"Dry run: nothing was stored in {result['namespace']}. It would do this:"
    else:
        yield f"Stored in {result['namespace']} as commit {result['seq']}."
    for change in _CHANGES:
        if result[change]:
            yield f"  {change} {len(result[change]):,}: {some_of(result[change])}"
    if result["changed"] and result["entries"] and not any(result[change] for change in _CHANGES):
        yield "  no claim changed"
    for decision in result["undermined"]:
        yield f"  undermined the decision {decision['id']}: {decision['choice']}"
    yield from result["notices"]
    if names := result["placeholders"]:
        yield f"{counted(len(names), 'placeholder')} without support, for unknown ids: {some_of(names)}"

    if differences := result["differences"]:
        yield ""
        yield f"Stored labels that differ from the computed ones ({len(differences):,}):"
        for each in differences:
            now = each["belief"]["truth"]
            yield f"  {each['name']}: stored {each['stored']}, now {now}: {each['cause']}."
    elif result["entries"]:
        yield "Every stored label equals the computed one."

    by_kind = defaultdict(list)
    for quirk in result["quirks"]:
        by_kind[quirk["kind"]].append(quirk)
    if by_kind:
        yield ""
        yield f"Quirks ({len(result['quirks']):,}):"
    for kind, quirks in by_kind.items():
        yield f"  {kind} ({len(quirks):,})"
        for quirk in quirks[:_EXAMPLES]:
            yield f"    {quirk['place']}: {quirk['message']}"
        if len(quirks) > _EXAMPLES:
            yield f"    and {len(quirks) - _EXAMPLES:,} more, which --json lists"
