import json
import subprocess
import sys

import psutil
import pytest

from beliefgraph.base.data_dir import DataDir
from tests.support.api import Api


def test_the_demo_tells_its_story_in_a_namespace_of_its_own(api, cli):
    text = cli.text("demo")
    story = [
        "The slice",
        "4 beliefs fell",
        "blocker ::",
        "Root cause",
        "HOLD",
        "already taken",
        "DENY",
        "denied by bank",
        "now free to start",
        "warning :: recheck",
        "curl",
    ]
    places = [text.index(part) for part in story]
    assert places == sorted(places)

    again = cli.json("demo")
    assert again["namespace"] not in text
    assert "ready to ship" in again["slice"]["text"]
    assert "ready to ship" not in again["newSlice"]["text"]
    assert "disk failure" in again["newSlice"]["text"]
    assert [action["id"] for action in again["recall"]["actionsTaken"]] == ["switch-staging"]
    assert (again["disputed"]["verdict"], again["freed"]["verdict"]) == ("HOLD", "ALLOW")
    first, corrected = again["prompts"]
    assert ("480" in first, "480" in corrected, "150" in corrected) == (True, False, True)
    assert Api(api.server, {"namespace": again["namespace"]}).problems() == []
    assert api.truths() == {}

    suggested = [line.split()[1:] for line in text.splitlines() if " -n demo-" in line]
    for command in (command for command in suggested if command[0] != "open"):
        assert cli.text(*command).strip()


@pytest.mark.thorough
def test_the_demo_stops_the_server_that_it_started(data_dir, outside_database):
    ran = subprocess.run(
        [sys.executable, "-m", "beliefgraph", "demo", "--json"], capture_output=True, text=True, check=True
    )
    assert json.loads(ran.stdout)["url"] is None
    assert DataDir(data_dir).server() is None
    started = [
        p for p in psutil.process_iter(["cmdline"]) if str(data_dir) in " ".join(p.info["cmdline"] or [])
    ]
    assert started == []
