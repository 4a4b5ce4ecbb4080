"""The program that a coding agent runs for each hook: `python -I -S claude_code_hook.py CONFIG`.

It starts anew for every tool call, so it imports little of the standard library and nothing of the package,
and speaks HTTP itself: `http.client` alone would take a third of its time. Whatever goes wrong, it says so,
exits with 0, and catches up at a later hook: from the disk and, for Claude Code, from the transcript.
"""
# pathlib and typing are slow to import.
# ruff: noqa: PTH100, PTH103, PTH108, PTH110, PTH111, PTH118, PTH120, PTH123

import contextlib
import fcntl
import json
import os
import re
import socket
import sys
import time
import zlib

_HOOK = """mutation ClaudeCodeHook($scope: Scope!, $payload: JSON!, $results: [String!], $rules: String) {
  claudeCodeHook(scope: $scope, payload: $payload, results: $results, rules: $rules) { output behind checked }
}"""
_CONNECT_SECONDS = 2
_REPLY_SECONDS = 10
_CATCH_UP_SECONDS = 40
_MOST_RESULTS = 5_000
_OUTPUT_END_BYTES = 400_000
_MOST_OPEN_CALLS = 20
_READERS = {
    "Read",
    "Grep",
    "Glob",
    "WebFetch",
    "WebSearch",
    "read_file",
    "grep_search",
    "glob",
    "list_directory",
}
_RESULT = re.compile(rb'"tool_use_id": ?"([\w-]{1,200})"')
_URL = re.compile(r"(https?)://(\[[^]]+\]|[^:/]+)(?::(\d+))?(.*)")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO


class Trouble(Exception):
    """Its text is for the user."""


def _read(path: str, offset: int = 0) -> bytes | None:
    try:
        with open(path, "rb") as file:
            file.seek(offset)
            return file.read()
    except OSError:
        return None


def _write(path: str, text: str) -> None:
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    with open(path, "w", encoding="ascii") as file:
        file.write(text)


def _saved(path: str) -> "dict[str, Any]":
    """A hook that was killed may have left half a file."""
    try:
        return dict(json.loads(_read(path) or b"{}"))
    except ValueError:
        return {}


def _local_url(data_dir: str) -> str:
    """A server locks its state file while it lives. A leftover's port may be a stranger's by now."""
    try:
        with open(os.path.join(data_dir, "server.json"), encoding="utf-8") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return str(json.load(file)["url"])
    except FileNotFoundError:
        pass
    raise Trouble("its server is not running (`beliefgraph serve` starts it)")


def _post(url: str, key: str, request: "dict[str, Any]") -> "dict[str, Any]":
    address = _URL.fullmatch(url)
    if address is None:
        raise Trouble(f"{url} is no server address (run `beliefgraph install` again)")
    scheme, host, port, path = address.groups()
    body = json.dumps(request, ensure_ascii=False).encode("utf-8", "replace")
    head = (
        f"POST {path.rstrip('/').removesuffix('/graphql')}/graphql HTTP/1.1\r\nConnection: close\r\n"
        f"Host: {host}{f':{port}' if port else ''}\r\nAuthorization: Bearer {key}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    try:
        place = host.strip("[]"), int(port or (443 if scheme == "https" else 80))
        connection = socket.create_connection(place, _CONNECT_SECONDS)
        if scheme == "https":
            import ssl

            connection = ssl.create_default_context().wrap_socket(connection, server_hostname=place[0])
        with connection:
            connection.settimeout(_REPLY_SECONDS)
            connection.sendall(head.encode() + body)
            reply = _reply(connection.makefile("rb"))
    except (OSError, ValueError) as error:
        raise Trouble(f"its server at {url} doesn't answer ({error})") from None
    if reply.get("errors"):
        raise Trouble(f"its server refused ({reply['errors'][0]['message'].rstrip('.')})")
    data: dict[str, Any] = reply["data"]
    return data


def _reply(stream: "BinaryIO") -> "dict[str, Any]":
    status, headers = stream.readline().strip(), {}
    while line := stream.readline().strip().lower():
        name, _, value = line.partition(b":")
        headers[name] = value.strip()
    if b"chunked" in headers.get(b"transfer-encoding", b""):
        body = b""
        while size := int(stream.readline().split(b";")[0], 16):
            body += stream.read(size + 2)[:size]
    else:
        body = stream.read(int(headers.get(b"content-length", -1)))
    reply = json.loads(body) if body.lstrip().startswith(b"{") else {}
    if not reply.keys() & {"data", "errors"}:
        raise ValueError(status.decode("ascii", "replace")[:100] or "no reply")
    return dict(reply)


def _with_whole_output(payload: "dict[str, Any]") -> "dict[str, Any]":
    """Claude Code saves a long output to a file, and passes on only its start."""
    response = payload.get("tool_response")
    if not isinstance(response, dict) or not isinstance(response.get("persistedOutputPath"), str):
        return payload
    try:
        with open(response["persistedOutputPath"], "rb") as file:
            output = file.read(_OUTPUT_END_BYTES)
            rest = max(file.seek(0, os.SEEK_END) - _OUTPUT_END_BYTES, len(output))
            file.seek(rest)
            output += (b"\n<response clipped>\n" if rest > len(output) else b"") + file.read()
    except OSError:
        return payload
    return payload | {
        "tool_response": response | {"stdout": output.decode("utf-8", "replace"), "persistedOutputPath": None}
    }


def _project_rules(folder: str) -> str | None:
    while (rules := _read(os.path.join(folder, ".beliefgraph", "rules.toml"))) is None:
        if folder == (folder := os.path.dirname(folder)):
            return None
    return rules.decode(json.detect_encoding(rules), "replace")


class Hook:
    """Files keep a session's place: how far its log is checked, whether it is behind, and what it saw."""

    def __init__(self, config_path: str, payload: "dict[str, Any]") -> None:
        self._config = json.loads(_read(config_path) or b"")
        self._payload = _with_whole_output(payload)
        self._agent = self._config.get("agent", "claude-code")
        self._home = os.path.dirname(config_path)
        self._session = str(payload["session_id"])
        self._cwd = os.path.abspath(payload.get("cwd") or ".")
        self._transcript = os.path.abspath(os.path.expanduser(payload.get("transcript_path") or os.devnull))
        name = re.sub(r"[^\w-]", "_", self._session, flags=re.ASCII)[:200]
        self._offset_file = os.path.join(os.path.dirname(config_path), "sessions", f"{name}.offset")
        self._behind_file = self._offset_file.removesuffix("offset") + "behind"
        self._seen_file = self._offset_file.removesuffix("offset") + "seen"

    def answer(self) -> "dict[str, Any]":
        try:
            return self._watching()
        except BaseException:
            _write(self._behind_file, "")
            raise

    def _watching(self) -> "dict[str, Any]":
        """Hooks run side by side, and take turns here so that each change is reported once."""
        url = self._config["url"] or _local_url(self._config["data_dir"])
        os.makedirs(os.path.dirname(self._seen_file), mode=0o700, exist_ok=True)
        with open(self._seen_file, "ab") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            seen = _saved(self._seen_file)
            top, note = self._look(seen)
            reply = self._answer(url) if self._agent == "claude-code" else self._ask(url, [])
            _write(self._seen_file, json.dumps(seen))
        if top and reply["checked"]:
            _write(self._checked_file(top), json.dumps(seen["trees"][top]))
        return {**note, **reply["output"]}

    def _checked_file(self, top: str) -> str:
        """A checkout as it was when nothing in it was unchecked. A new session starts from there."""
        return os.path.join(self._home, "checkouts", f"{zlib.crc32(os.fsencode(top)):08x}.json")

    def _look(self, seen: "dict[str, Any]") -> tuple[str | None, dict[str, str]]:
        """Adds to the payload what has changed on disk, and updates `seen`. Returns the checkout."""
        payload, now = self._payload, time.time()
        speaker, call = str(payload.get("agent_id")), str(payload.get("tool_use_id"))
        folders, calls, trees = (seen.setdefault(name, {}) for name in ("folders", "calls", "trees"))
        added = payload["beliefgraph"] = {"agent": self._agent, "cwd": folders.get(speaker)}
        folders[speaker] = self._cwd
        took = payload.get("duration_ms")
        since = now - took / 1000 if isinstance(took, int | float) else float("inf")
        if payload.get("hook_event_name") in ("PreToolUse", "BeforeTool"):
            seen["calls"] = dict(list(calls.items())[-_MOST_OPEN_CALLS:]) | {call: now}
        elif payload.get("tool_name") and call in calls:
            # What had changed before the call was reported then.
            payload.setdefault("duration_ms", (now - calls.pop(call)) * 1000)
            since = -1
        if payload.get("tool_name") in _READERS:
            return None, {}
        if TYPE_CHECKING:
            from beliefgraph.features.transcripts import working_tree
        else:
            sys.path.append(os.path.join(os.path.dirname(__file__), "features", "transcripts"))
            import working_tree
        top = working_tree.top_of(self._cwd)
        if top is None:
            return None, {}
        is_first = top not in trees
        try:
            earlier = _saved(self._checked_file(top)) if is_first else trees[top]
            if not earlier:
                earlier = working_tree.starting_point(top)
                _write(self._checked_file(top), json.dumps(earlier))
            trees[top], changes = working_tree.look(
                top, earlier, is_first, float("inf") if is_first else since
            )
        except OSError as error:
            is_news, seen["blind"] = not seen.get("blind"), True
            return None, {
                "systemMessage": f"beliefgraph can't see changes on disk: {error}."
            } if is_news else {}
        added["tree"] = {"top": top, "stamp": repr(now), "first": is_first, "changes": changes}
        return top, {}

    def _answer(self, url: str) -> "dict[str, Any]":
        saved = _read(self._offset_file) or b""
        offset = int(saved) if saved.isdigit() else 0
        lines = (_read(self._transcript, offset) or b"").split(b"\n")[:-1]
        # A call that was malformed fires no hook, and isn't worth the wait for catching up.
        ran = (line for line in lines if b'"tool_result"' in line and b'"<tool_use_error>' not in line)
        results = [id.decode() for line in ran for id in _RESULT.findall(line)]

        behind = os.path.exists(self._behind_file) or len(results) > _MOST_RESULTS or not saved
        reply = None if behind and lines else self._ask(url, results)
        note = {}
        if reply is None or reply["behind"]:
            note = self._catch_up(url, results)
            reply = self._ask(url, [])
        _write(self._offset_file, str(offset + sum(len(line) + 1 for line in lines)))
        return reply | {"output": reply["output"] | note}

    def _ask(self, url: str, results: list[str]) -> "dict[str, Any]":
        variables = {
            "scope": {"namespace": self._config["namespace"], "thread": self._session},
            "payload": self._payload,
            "results": results,
            "rules": _project_rules(self._cwd),
        }
        reply = _post(url, self._config["key"], {"query": _HOOK, "variables": variables})
        return dict(reply["claudeCodeHook"])

    def _catch_up(self, url: str, results: list[str]) -> dict[str, str]:
        """Reading a transcript takes the whole package, so it is left to another process."""
        _post(url, self._config["key"], {"query": "{ me { id } }"})
        import subprocess

        # Before the transcript is read, so that a hook that fails meanwhile is not forgotten.
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self._behind_file)
        options = {"namespace": self._config["namespace"], "thread": self._session, "project": self._cwd}
        command = [sys.executable, "-P", "-m", "beliefgraph", "catch-up", self._transcript, "--json"]
        try:
            done = subprocess.run(
                command + [f"--{name}={value}" for name, value in options.items()],
                input=" ".join(results).encode(),
                env=os.environ | {"BELIEFGRAPH_URL": url, "BELIEFGRAPH_KEY": self._config["key"]},
                capture_output=True,
                timeout=_CATCH_UP_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise Trouble("it is still reading this session's transcript") from None
        error = json.loads(done.stdout).get("error")
        if error and error["code"] != "BAD_INPUT":
            raise Trouble(f"it couldn't catch up ({error['message'].rstrip('.')})")
        # Another try would read the same file, so the hooks go on without it.
        return {"systemMessage": f"beliefgraph may have missed events: {error['message']}"} if error else {}


def main(config_path: str) -> None:
    try:
        payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        if not isinstance(payload, dict) or not payload.get("session_id"):
            raise Trouble("the hook's input has no session_id")
        output = Hook(config_path, payload).answer()
    except Exception as error:
        reason = error if isinstance(error, Trouble) else f"the hook failed ({type(error).__name__}: {error})"
        notice = f"beliefgraph is not checking this work: {reason}. It will catch up at a later hook."
        output = {"systemMessage": notice}
    if output:
        print(json.dumps(output))


if __name__ == "__main__":
    main(sys.argv[1])
