"""The features through each interface: the client, MCP, the command line, hooks, the explorer."""

import asyncio
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlencode

from mcp import Client

from beliefgraph import Held
from beliefgraph.base.scope import Layer
from beliefgraph.cli.explorer import sign_in_link
from beliefgraph.mcp.access import Access
from beliefgraph.mcp.tools import build
from benchmarks import browser
from benchmarks.speed.corpus import CHAIN, fact
from benchmarks.speed.graph import Graph, repeat
from benchmarks.speed.sheet import Check

NAMES = CLIENT, MCP, COMMAND, HOOK, EXPLORER = "Client", "MCP", "Command", "Hook", "Explorer"
_DEEP = f"link{CHAIN}"
_ROWS = 100
# As a page's script would, and not as a test that polls.
_DRAWN = """(loaded) => new Promise((resolve) => {
  const look = () => document.querySelector(loaded) && resolve(document.querySelector("main").innerText);
  new MutationObserver(look).observe(document.body, { attributes: true, subtree: true });
  look();
})"""


class Interfaces:
    def __init__(self, graph: Graph, folder: Path, rounds: int) -> None:
        self._graph, self._sheet, self._ours, self._rounds = graph, graph.rig.sheet, graph.searcher, rounds
        self._folder = Path(tempfile.mkdtemp(dir=folder))
        ours, self._numbers = self._ours, itertools.count(graph.size * 1_000)
        given = {
            "URL": ours.server.url,
            "KEY": ours.key,
            "NAMESPACE": ours.namespace,
            "DATA_DIR": self._folder,
        }
        self._settings = {f"BELIEFGRAPH_{name}": str(value) for name, value in given.items()}
        self.timings = self._client, self._mcp, self._commands, self._hooks, self._explorer

    def _known(self) -> dict:
        return fact(self._graph.any_number())

    def _news(self, count: int = 1) -> str:
        return " ".join(self._graph.corpus.premise()["text"] for _ in range(count))

    def _timer(self, interface: str) -> Callable[..., object]:
        def timed(work: str, call: Callable[[], object], right: Check = bool) -> object:
            return self._sheet.time(work, interface, call, right)

        return timed

    def _client(self) -> None:
        timed = self._timer(CLIENT)

        def records(count: int) -> list[dict]:
            return [{"id": next(self._numbers), "city": "Leeds", "stock": n} for n in range(count)]

        def act(id: str, premise: str) -> str:
            with suppress(Held), b.action("Ship it", id=id, relies_on=[premise], reversibility="COMPENSABLE"):
                return "allowed"
            return "held"

        def one_round() -> None:
            belief = timed("`add`", lambda: b.add(self._news(), source="probe", quality="TOOL_RESULT"))
            timed("`why`, 99 deep", lambda: b.why(_DEEP), lambda why: len(why.roots) == 1)
            timed("`list`, 100", lambda: b.list(limit=_ROWS), lambda found: len(found) == _ROWS)
            timed("`before`, no text", b.before, lambda context: context.prompt)
            timed(
                "`before`, 40 sentences", lambda: b.before(" ".join(self._known()["text"] for _ in range(40)))
            )
            timed("`after`, a record", lambda: b.after(records(1), tool="stock").beliefs)
            timed("`after`, 1,000 records", lambda: b.after(records(1_000), tool="stock").beliefs)
            messages = [{"role": role, "content": self._news()} for role in ("user", "assistant")]
            timed("`ingest`, 2 messages", lambda: b.ingest(messages), lambda updates: len(updates) == 2)
            action = f"{belief.id}-ship"
            timed("`action`, start to end", lambda: act(action, belief.id), lambda said: said == "allowed")
            timed("`report`", lambda: b.report(action))
            timed("A dispute", lambda: b.add_evidence(belief.id, **denial), lambda delta: delta.changes)
            timed("`disputes.list`", lambda: b.disputes.list(belief.id))
            timed("`moves.list`", lambda: b.moves.list())
            timed("`suppose`", lambda: b.suppose(fails="hub").beliefs)
            timed("`impact`", lambda: b.impact("hub").nodes)
            timed("`trace`", b.trace)
            timed("`remove`", lambda: b.remove(belief.id).changes)

        denial = {"stance": "CONTRADICTS", "source": "audit", "quality": "TOOL_RESULT"}
        with self._ours.client(agent="clerk") as b:
            repeat(self._sheet, one_round, self._rounds)

    def _mcp(self) -> None:
        """In one process with its client, so that only the pipe is left out."""

        async def session() -> None:
            async with Client(build(Access(self._ours.namespace, Layer("model"), self._folder))) as client:

                async def timed(tool: str, **arguments: object) -> dict:
                    start = time.perf_counter()
                    result = await client.call_tool(tool, arguments)
                    took = (time.perf_counter() - start) * 1_000
                    self._sheet.enter(f"`{tool}`", MCP, took, result, lambda _: not result.is_error)
                    return result.structured_content

                for turn in range(self._rounds + 1):
                    self._sheet.warming = turn == 0
                    await timed("read", query=self._known()["question"])
                    belief = await timed("believe", text=self._news())
                    await timed("observe", text=self._news())
                    await timed("why", id=_DEEP)
                    await timed("suppose", fails=["hub"])
                    await timed(
                        "request_action",
                        intent="Refund it",
                        reversibility="COMPENSABLE",
                        relies_on=[belief["id"]],
                    )
                    await timed("next_moves")

        with patch.dict(os.environ, self._settings):
            asyncio.run(session())

    def _run(self, *arguments: str | Path) -> str:
        line = [sys.executable, "-m", "beliefgraph", *arguments]
        environment = os.environ | self._settings | {"PYTHONDONTWRITEBYTECODE": ""}
        done = subprocess.run(line, env=environment, cwd=self._folder, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"`beliefgraph {arguments[0]}` failed: {done.stderr}")
        return done.stdout

    def _commands(self) -> None:
        timed, file = self._timer(COMMAND), self._folder / "claims.csv"

        def one_round() -> None:
            file.write_text("\n".join(["text", *(self._news() for _ in range(_ROWS))]))
            timed("`--help`", lambda: self._run("--help"), lambda text: "Usage:" in text)
            timed("`slice`", lambda: self._run("slice"), lambda text: "claim ::" in text)
            timed("`why`", lambda: self._run("why", _DEEP), lambda text: _DEEP in text)
            timed("`what-if`", lambda: self._run("what-if", "hub"), lambda text: "UNSUPPORTED" in text)
            timed("`observe`", lambda: self._run("observe", self._news(), "--agent=typist"))
            timed("`import`, 100 rows", lambda: self._run("import", file, "--agent=typist"))
            timed("`analyze`", lambda: self._run("analyze", "load-bearing-premises"), lambda t: "hub" in t)

        repeat(self._sheet, one_round, self._rounds)

    def _hooks(self) -> None:
        timed = self._timer(HOOK)
        installed = json.loads(self._run("install", "claude-code", "--json"))
        hooks = json.loads(Path(installed["settings"]).read_text("utf-8"))["hooks"]
        session = {"session_id": self._folder.name, "cwd": str(self._folder), "permission_mode": "default"}
        session["transcript_path"] = str(self._folder / "log.jsonl")

        def fire(event: str, **fields: object) -> bool:
            payload = json.dumps({**session, "hook_event_name": event, **fields})
            command = hooks[event][-1]["hooks"][0]["command"]
            done = subprocess.run(command, shell=True, input=payload, capture_output=True, text=True)
            return not (done.returncode or done.stderr)

        def tool(name: str, **given: str) -> dict:
            return {"tool_name": name, "tool_input": given, "tool_use_id": f"call{next(self._numbers)}"}

        def one_round() -> None:
            edit = tool("Edit", file_path=str(self._folder / "cart.py"), old_string="a", new_string="b")
            tests, passed = tool("Bash", command="pytest"), {"stdout": "3 passed in 0.1s", "stderr": ""}
            timed("After an edit", lambda: fire("PostToolUse", **edit, tool_response={}))
            timed("Before a push", lambda: fire("PreToolUse", **tool("Bash", command="git push")))
            timed("After the tests", lambda: fire("PostToolUse", **tests, tool_response=passed))
            timed("At a stop", lambda: fire("Stop", stop_hook_active=False, last_assistant_message="Done."))

        fire("SessionStart", source="startup")
        repeat(self._sheet, one_round, self._rounds)

    def _explorer(self) -> None:
        timed, ours = self._timer(EXPLORER), self._ours
        with browser.launched() as chromium:
            page = chromium.new_page()
            page.set_default_timeout(600_000)
            page.goto(sign_in_link(ours.server.url, ours.key, ours.namespace))
            page.wait_for_selector(browser.LOADED)

            def visit(view: str, **params: str) -> bool:
                page.evaluate(browser.NAVIGATE, f"#/{view}?{urlencode({'ns': ours.namespace, **params})}")
                return "Try again" not in page.evaluate(_DRAWN, browser.LOADED)

            def one_round() -> None:
                for view in (
                    "beliefs",
                    "people",
                    "decisions",
                    "approvals",
                    "conflicts",
                    "sources",
                    "changes",
                ):
                    timed(view.title(), lambda view=view: visit(view))
                timed("A search", lambda: visit("beliefs", q=self._known()["question"]))
                timed("A belief, 99 deep", lambda: visit("record", id=_DEEP))
                timed("What if", lambda: visit("what-if", id="hub"))
                timed("Transcripts", lambda: visit("transcripts"))
                timed("Inbox", lambda: visit("inbox"))

            repeat(self._sheet, one_round, self._rounds)
