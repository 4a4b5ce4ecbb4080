"""The demo's story. Every line of it that shows a result comes from the server's reply."""

import json
import shlex
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from beliefgraph.base import shipped
from beliefgraph.base.data_dir import DataDir
from beliefgraph.base.transport import Transport
from beliefgraph.cli import consequences, grounds
from beliefgraph.cli.layout import Report, name, standing, styled
from beliefgraph.cli.lookup import Reply, Scope
from beliefgraph.cli.server import DEFAULT_PORT
from beliefgraph.cli.transcripts.sending import Sender
from beliefgraph.client.beliefs import Beliefs

_PREMISE = "backup-good"
_THREAD = "checkout"
_CONCLUSION = "ready-to-ship"
_SUGGESTIONS = (
    "open",
    "why switch-live",
    "what-if tool:monitor",
    f"reinstate {_PREMISE}",
    f"timeline --thread {_THREAD}",
    "analyze load-bearing-premises",
)


def _seed(file: str) -> Reply:
    seed: Reply = json.loads((shipped.folder("seeds") / file).read_text(encoding="utf-8"))
    return seed


def _scene(title: str, story: str, command: str | None = None) -> Report:
    report = Report().heading(f"━━ {title}", "bold magenta").line(story).gap()
    return report.line(styled(f"$ beliefgraph {command}", "dim")) if command else report


class Tour:
    def __init__(self, server: Transport, scope: Scope) -> None:
        self.server = server
        self.scope = scope
        self.results: Reply = {}

    def scenes(self, beliefs: Beliefs) -> Iterator[Report]:
        page = _seed("poisoned_page.json")
        yield self._load()
        story = "This is all that the planner is given: what holds now, within a budget of tokens."
        yield self._slice("slice", _scene("2. The slice", story, "slice"))
        yield self._retract()
        story = "What rested on the backup is gone, and a blocker is in. The replica keeps one conclusion up."
        yield self._slice("newSlice", _scene("4. The new slice", story, "slice"))
        yield self._why()
        yield self._poison(page)
        yield self._recall(page["source"], page["held"]["id"])
        dispute = _seed("dispute.json")
        yield self._dispute(dispute)
        yield self._rule(dispute["reason"])
        yield self._converse(beliefs, _seed("conversation.json"))
        # No part of the story: it is there for the reader to explore afterwards.
        log = shipped.folder("seeds") / "transcripts" / f"{_THREAD}.jsonl"
        Sender(self.server, log, {**self.scope, "thread": _THREAD}, log.parent).send_new()

    def _load(self) -> Report:
        loaded = self.server.call("demo_load", scope=self.scope, claims=_seed("shop.json")["claims"])
        self.results["beliefs"] = loaded["assertClaims"]["beliefs"]
        story = (
            "An agent is getting a web shop's release out. Each claim rests on evidence, or on other claims."
        )
        return grounds.beliefs(_scene("1. What the agent believes", story), self.results["beliefs"])

    def _slice(self, key: str, report: Report) -> Report:
        found = self.results[key] = self.server.call("slice_lines", scope=self.scope)["slice"]
        report.rows([line] for line in found["text"].splitlines())
        return report.line(styled(f"({found['tokens']} tokens)", "dim"), indent=2)

    def _retract(self) -> Report:
        reason = "the dump is empty"
        result = self.results["retraction"] = consequences.write(
            self.server, "retract_in_full", dry_run=False, scope=self.scope, id=_PREMISE, reason=reason
        )
        story = "Someone tries to restore the backup, and finds that the dump is empty."
        report = _scene("3. A premise falls", story, f"retract {_PREMISE} --reason {shlex.quote(reason)}")
        return consequences.describe(result, f"Retracting {_PREMISE}", f"Retracted {_PREMISE}", report)

    def _why(self) -> Report:
        self.results["why"] = self.server.call("why_claim", scope=self.scope, id=_CONCLUSION)["claim"]
        report = _scene("5. Why not ship?", "A person gets the whole chain.", f"why {_CONCLUSION}")
        return grounds.claim(report.gap(), self.results["why"])

    def _poison(self, page: Reply) -> Report:
        inputs = {key: page[key] for key in ("claims", "decision", "taken", "held")}
        done = self.server.call("demo_poison", scope=self.scope, takenId=page["taken"]["id"], **inputs)
        self.results["poisoning"] = {
            "beliefs": done["assertClaims"]["beliefs"],
            **{key: done[key] for key in ("taken", "held")},
        }
        story = f"The agent reads {page['source']}. Whatever a page says of itself, it can't settle a belief."
        report = grounds.beliefs(_scene("6. A poisoned page", story), done["assertClaims"]["beliefs"])
        report.gap().line(
            "The agent acts on it. The gate lets a reversible step through, and holds the other."
        )
        return _verdicts(report.gap(), done["taken"], done["held"])

    def _recall(self, source: str, held: str) -> Report:
        result = self.results["recall"] = consequences.write(
            self.server, "quarantine_in_full", dry_run=False, namespace=self.scope["namespace"], source=source
        )
        result["exposure"] = consequences.exposure(self.server, self.scope, source)
        action = self.results["denied"] = self.server.call("why_action", scope=self.scope, id=held)["action"]
        story = "The page turns out to be an attack. What did we believe, decide and do because of it?"
        report = _scene("7. The recall", story, f"recall {source}")
        consequences.describe(result, f"Quarantining {source}", f"Quarantined {source}", report)
        return _verdicts(report.heading("The held action can no longer start, even if approved"), action)

    def _dispute(self, seed: Reply) -> Report:
        inputs = {key: seed[key] for key in ("claims", "decision", "action")}
        held = self.results["disputed"] = self.server.call("demo_dispute", scope=self.scope, **inputs)[
            "action"
        ]
        story = "Two tools say that an account is verified, and the bank says not. The payment waits."
        report = _scene("8. A dispute", story, f"why {held['id']}")
        report.rows([[name(held["id"]), standing(held["verdict"]), styled(held["intent"])]])
        for found in held["disputes"]:
            grounds.dispute(report, found["conflict"], found)
        return report

    def _rule(self, reason: str) -> Report:
        held = self.results["disputed"]
        id = held["disputes"][0]["conflict"]["id"]
        result = self.results["ruling"] = consequences.write(
            self.server, "dismiss_in_full", dry_run=False, scope=self.scope, id=id, reason=reason
        )
        story = "Nothing but the bank coming round, or a ruling, answers that. A person looks into it."
        report = _scene("9. The ruling", story, f"disputes dismiss {id} --reason {shlex.quote(reason)}")
        consequences.describe(result, f"Dismissing {id}", f"Dismissed {id}", report)
        freed = self.results["freed"] = self.server.call("why_action", scope=self.scope, id=held["id"])[
            "action"
        ]
        return _verdicts(report.gap(), freed)

    def _converse(self, beliefs: Beliefs, seed: Reply) -> Report:
        story = "Nobody links anything here. A person changes a fact, and the agent's own sum goes with it."
        report = _scene("10. In a conversation", story)
        warnings = beliefs.heard(seed["told"]).warnings
        beliefs.before(seed["question"])
        beliefs.after(seed["reply"])
        prompts = self.results["prompts"] = [beliefs.before(seed["question"]).prompt]
        beliefs.heard(seed["correction"])
        prompts.append(beliefs.before(seed["question"]).prompt)
        turns = ((("heard", seed["told"]), ("after", seed["reply"])), (("heard", seed["correction"]),))
        for calls, prompt in zip(turns, prompts, strict=True):
            for call, text in (*calls, ("before", seed["question"])):
                report.line(styled(f">>> beliefs.{call}({json.dumps(text)})", "dim"))
            report.rows([line] for line in prompt.splitlines()).gap()
        return report.rows([styled(warning, "yellow")] for warning in warnings)

    def next_steps(self, data_dir: Path | None, url: str | None) -> Report:
        """`url` is that of a server that is still running."""
        namespace, folder = self.scope["namespace"], DataDir(data_dir)
        program = _program()
        where = f" --data-dir {shlex.quote(str(data_dir))}" if data_dir else ""
        report = Report().heading("━━ Your turn", "bold magenta")
        if url:
            report.line(f"The graph is in the namespace {namespace}, and the server is up at {url}.")
        else:
            report.line(f"The graph is kept in the namespace {namespace}. To keep the server up:")
            report.gap().verbatim(f"  {program} serve{where}")
            report.gap().line("Then, in another terminal:")
        report.gap()
        for command in _SUGGESTIONS:
            report.verbatim(f"  {program} {command} -n {namespace}{where}")
        query = json.dumps({"query": f'{{ slice(scope: {{namespace: "{namespace}"}}) {{ text }} }}'})
        key_file = shlex.quote(str(folder.owner_key_file))
        key = f"${{BELIEFGRAPH_KEY:-${{BELIEFGRAPH_OWNER_KEY:-$(cat {key_file})}}}}"
        report.gap().line("Or ask in GraphQL:").gap()
        address = (url or f"http://127.0.0.1:{DEFAULT_PORT}").removesuffix("/graphql")
        report.verbatim(f"  curl {address}/graphql -H 'Content-Type: application/json' \\")
        report.verbatim(f'    -H "Authorization: Bearer {key}" \\')
        return report.verbatim(f"    -d {shlex.quote(query)}")


def _verdicts(report: Report, *actions: Reply) -> Report:
    rows = []
    for action in actions:
        rows.append([name(action["id"]), standing(action["verdict"]), styled(action["intent"])])
        rows += ([styled(""), styled(""), styled(reason, "dim")] for reason in action["reasons"])
    return report.rows(rows)


def _program() -> str:
    """How to type this command. After `make demo` it is in a virtual environment that isn't active."""
    script = Path(sys.executable).with_name("beliefgraph")
    if shutil.which("beliefgraph") or not script.exists():
        return "beliefgraph"
    return shlex.quote(str(script.relative_to(Path.cwd()) if script.is_relative_to(Path.cwd()) else script))
