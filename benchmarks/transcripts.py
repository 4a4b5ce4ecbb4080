"""Scores the validation states in DATA_FOLDER/labels.jsonl, and measures slice size, import speed and hooks.

    python benchmarks/transcripts.py DATA_FOLDER

It starts `beliefgraph serve` in a temporary folder, on the database that NEO4J_URI names or else on its own.
Exits with 1 if fewer than 43 in 45 states are right, or if any `validation_complete` is false.
"""

import argparse
import json
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from beliefgraph.base import discovery
from beliefgraph.base.transport import Transport
from beliefgraph.cli.transcripts.importing import send_transcript
from beliefgraph.features.transcripts.logs import TranscriptReader, load_rules
from beliefgraph.views.tokens import count_tokens

TARGET = 43 / 45
RECENT_TURNS = 20
HOOK_ROUNDS = 25
WARM_ROUNDS = 5
CHECKOUT_FILES = 2_000
STATES = """query ($scope: Scope!) {
  beliefs(scope: $scope, filter: {holds: true}, first: 1000) { nodes { type } }
}"""


def new_namespace() -> str:
    return f"benchmark-{secrets.token_hex(6)}"


def recent_text(log: Path) -> str:
    """The last turns as they are stored. Clipping makes this less than an agent would reread."""
    events = list(TranscriptReader(log, load_rules()).read())
    starts = [index for index, event in enumerate(events) if event.is_turn][-RECENT_TURNS:]
    return "\n".join(f"{event.command or ''}\n{event.text}" for event in events[starts[0] if starts else 0 :])


def score(folder: Path, transport: Transport, scratch: Path) -> bool:
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8").split("\n") if line]
    labels = [label for label in labels if label["state"] != "ambiguous"]
    right = false_complete = 0
    tokens, speeds = [], []
    for number, label in enumerate(labels):
        lines = (folder / label["file"]).read_bytes().split(b"\n")
        log, scope = scratch / f"log-{number}", {"namespace": new_namespace()}
        log.write_bytes(b"\n".join(lines[: label["lines"]]) + b"\n")
        started = time.perf_counter()
        imported = send_transcript(transport, log, scope)
        speeds.append((time.perf_counter() - started, log.stat().st_size / 1e6))
        tokens.append((count_tokens(imported["slice"]), max(count_tokens(recent_text(log)), 1)))
        held = [belief["type"] for belief in transport.execute(STATES, {"scope": scope})["beliefs"]["nodes"]]
        state = " and ".join(kind for kind in held if kind.startswith("validation_")) or "none"
        right += state == label["state"]
        if state != label["state"]:
            false_complete += "validation_complete" in state
            print(f"{label['file']} to line {label['lines'] or 'end'}: {state}, not {label['state']}")
    print(f"States right: {right} of {len(labels)}. False validation_complete: {false_complete}.")

    shares = [cut / recent for cut, recent in tokens]
    cut, recent = (statistics.median(counts) for counts in zip(*tokens, strict=True))
    print(
        f"Tokens of the slice at the last turn: median {cut:.0f}, against {recent:.0f} in the last "
        f"{RECENT_TURNS} turns. Share: median {statistics.median(shares):.1%}, largest {max(shares):.1%}, "
        f"over a tenth in {sum(share > 0.1 for share in shares)} of {len(shares)}."
    )
    seconds, megabytes = map(sum, zip(*speeds, strict=True))
    print(f"Import in a running client: {seconds / megabytes:.2f} s per MB over {megabytes:.1f} MB.")
    return right >= TARGET * len(labels) - 1e-9 and not false_complete


def beliefgraph(*arguments: object) -> Any:
    command = [sys.executable, "-m", "beliefgraph", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def time_import(scratch: Path) -> None:
    log = max(scratch.glob("log-*"), key=lambda path: path.stat().st_size)
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        beliefgraph("import", log, "--namespace", new_namespace())
        seconds.append(time.perf_counter() - started)
    size = log.stat().st_size / 1e6
    print(
        f"`beliefgraph import` of the largest log, {size:.2f} MB: median {statistics.median(seconds):.2f} s."
    )


def hook_round(number: int) -> dict[str, dict[str, Any]]:
    """One prompt's worth of payloads, by what they measure."""

    def shell(hook: str, command: str, **fields: Any) -> dict[str, Any]:
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": secrets.token_hex(8)}
        return {"hook_event_name": hook, **call, **fields}

    edit = {"tool_name": "Edit", "tool_input": {"file_path": f"m{number}.py"}, "tool_response": {}}
    return {
        "prompt": {"hook_event_name": "UserPromptSubmit", "prompt": f"Change module {number}"},
        "before a command": shell("PreToolUse", "ls"),
        "after a read": shell("PostToolUse", "ls", tool_response={"stdout": "m1.py\n" * 200}),
        "after an edit": shell("PostToolUse", "") | edit,
        "before a commit": shell("PreToolUse", "git commit -m x"),
        "stop": {"hook_event_name": "Stop", "last_assistant_message": f"Done with module {number}."},
        "after a check": shell("PostToolUse", "pytest", tool_response={"stdout": "3 passed in 0.1s"}),
    }


def new_checkout(folder: Path) -> Path:
    for number in range(CHECKOUT_FILES):
        path = folder / f"package{number // 25}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"value = {number}\n" * 200)
    # Git reads again any file that is no older than its index.
    time.sleep(1)
    git = ["git", "-C", str(folder), "-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Begin"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    return folder


def time_hooks(scratch: Path) -> None:
    scratch = new_checkout(scratch / "project")
    installed = beliefgraph("install", "claude-code", "--project", scratch, "--namespace", new_namespace())
    hooks = json.loads(Path(installed["settings"]).read_text("utf-8"))["hooks"]
    times = defaultdict(list)
    for number in range(WARM_ROUNDS + HOOK_ROUNDS):
        for name, fields in hook_round(number).items():
            command = hooks[fields["hook_event_name"]][0]["hooks"][0]["command"]
            payload = json.dumps({"session_id": "s", "cwd": str(scratch), **fields}).encode()
            started = time.perf_counter()
            done = subprocess.run(command, shell=True, input=payload, check=True, capture_output=True)
            times[name].append((time.perf_counter() - started) * 1000)
            if b"systemMessage" in done.stdout:
                sys.exit(f"A hook failed: {done.stdout.decode()}")
    beliefgraph("uninstall", "--project", scratch)
    print(
        f"Hooks in a checkout of {CHECKOUT_FILES:,} files, from start to exit, over {HOOK_ROUNDS} calls each:"
    )
    for name, taken in times.items():
        warm = taken[WARM_ROUNDS:]
        print(f"  {name}: median {statistics.median(warm):.0f} ms, slowest {max(warm):.0f} ms")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    folder = parser.parse_args().folder
    if not (folder / "labels.jsonl").is_file():
        parser.error(f"{folder} has no labels.jsonl")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for setting in ("BELIEFGRAPH_URL", "BELIEFGRAPH_KEY"):
            os.environ.pop(setting, None)
        os.environ["BELIEFGRAPH_DATA_DIR"] = str(scratch / "data")
        try:
            endpoint = discovery.find(report=lambda _: None)
            with Transport(endpoint.url, endpoint.key) as transport:
                passed = score(folder, transport, scratch)
            time_import(scratch)
            time_hooks(scratch)
        finally:
            discovery.stop()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
