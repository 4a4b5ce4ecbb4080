"""Runs installed hooks as a coding agent does."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.transcripts import json_lines

EDIT = {
    "tool_name": "Edit",
    "tool_input": {"file_path": "/app/cart.py", "old_string": "a", "new_string": "b"},
}


def bash(command):
    return {"tool_name": "Bash", "tool_input": {"command": command, "description": "Run it"}}


class Session:
    """Runs the commands that `install` wrote, with the documented payloads."""

    def __init__(self, cli, api, agent="claude-code"):
        installed = cli.json("install", agent)
        self.config, self.settings = Path(installed["keyFile"]), Path(installed["settings"])
        self.api, self.id = api.within(thread="s"), "s"
        self.transcript = Path("../s.jsonl").resolve()
        assert self("SessionStart", source="startup") == {}

    def __call__(self, name, **fields):
        (hook,) = json.loads(self.settings.read_text())["hooks"][name][-1]["hooks"]
        common = {"session_id": self.id, "transcript_path": str(self.transcript), "cwd": str(Path.cwd())}
        payload = json.dumps({**common, "permission_mode": "default", "hook_event_name": name, **fields})
        done = subprocess.run(
            hook["command"], shell=True, input=payload, capture_output=True, text=True, env={}
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def edit(self, id):
        return self("PostToolUse", **EDIT, tool_use_id=id, tool_response={"filePath": "/app/cart.py"})

    def run(self, id, command, stdout):
        response = {"stdout": stdout, "stderr": "", "interrupted": False, "isImage": False}
        return self("PostToolUse", **bash(command), tool_use_id=id, tool_response=response, duration_ms=9)

    def before(self, command):
        return self("PreToolUse", **bash(command), tool_use_id="next")

    def stop(self, message, again=False):
        return self("Stop", stop_hook_active=again, last_assistant_message=message)

    def log(self, *records):
        with self.transcript.open("a") as file:
            file.write(json_lines(records))

    @contextmanager
    def configured(self, **changes):
        saved = self.config.read_text()
        self.config.write_text(json.dumps(json.loads(saved) | changes))
        yield
        self.config.write_text(saved)
