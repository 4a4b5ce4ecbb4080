"""Plays cases as `benchmarks.loop` does, with a model's saved answers behind the endpoint.

    python -m benchmarks.saved_answers ANSWERS.jsonl [--unanswered FILE] CASES.jsonl... [options of the loop]

A prompt with no saved answer gets an empty one, and is counted. `--unanswered` appends it to a file:
give each line an `answer`, add it to ANSWERS.jsonl and run again, since answers lead to further prompts.
"""

import argparse
import hashlib
import json
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmarks import loop


class SavedAnswers:
    """Each is known by a hash of its prompt. A judged pair is a prompt of its own, whatever its batch."""

    def __init__(self, path: Path, unanswered: Path | None = None) -> None:
        lines = path.read_text("utf-8").splitlines()
        self._answers = {saved["key"]: saved["answer"] for saved in map(json.loads, lines)}
        self._unanswered, self._lock = unanswered, threading.Lock()
        self.requests = 0
        self.asked: set[str] = set()

    @property
    def missing(self) -> int:
        return len(self.asked - self._answers.keys())

    def reply(self, request: dict[str, Any]) -> dict[str, Any]:
        instructions, content = (message["content"] for message in request["messages"])
        data = json.loads(content)
        with self._lock:
            self.requests += 1
            if "pairs" not in data:
                return {"claims": self._answer(instructions, data, [])}
            pairs = {pair.pop("id"): pair for pair in data["pairs"]}
            answers = [{"id": id, "answer": self._answer(instructions, p, "no")} for id, p in pairs.items()]
            return {"answers": answers}

    def _answer(self, instructions: str, data: object, empty: object) -> object:
        key = hashlib.sha256(json.dumps([instructions, data], sort_keys=True).encode()).hexdigest()[:16]
        if self._unanswered and key not in self._answers and key not in self.asked:
            with self._unanswered.open("a", encoding="utf-8") as file:
                print(json.dumps({"key": key, "instructions": instructions, "data": data}), file=file)
        self.asked.add(key)
        return self._answers.get(key, empty)


@contextmanager
def replaying(answers: SavedAnswers) -> Iterator[dict[str, str]]:
    """An OpenAI-compatible endpoint on loopback, as the settings that name it."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            reply = answers.reply(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            message = {"role": "assistant", "content": json.dumps(reply)}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(
                json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
            )

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}/v1"
            yield {"BELIEFGRAPH_EXTRACTOR_URL": url, "BELIEFGRAPH_EXTRACTOR_MODEL": "saved-answers"}
        finally:
            server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("answers", type=Path, metavar="ANSWERS.jsonl")
    parser.add_argument("--unanswered", type=Path, metavar="FILE")
    arguments, sys.argv[1:] = parser.parse_known_args()
    if os.environ.get("BELIEFGRAPH_URL"):
        parser.error("Unset BELIEFGRAPH_URL: a server that is already running would not use these answers.")
    answers = SavedAnswers(arguments.answers, arguments.unanswered)
    with replaying(answers) as settings:
        os.environ.update(settings)
        loop.main()
    print(f"\nRequests: {answers.requests}. Prompts: {len(answers.asked)}. Unanswered: {answers.missing}.")


if __name__ == "__main__":
    main()
