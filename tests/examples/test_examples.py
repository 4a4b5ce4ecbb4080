import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.client import environment_for

EXAMPLES = Path(__file__).parents[2] / "examples"
# What each prints, in this order.
STORIES = {
    "research_agent.py": [
        "First answer: Tern is fast enough",
        'Top move: Verify "Tern handles 50,000',
        "Undermined: Draft the migration plan",
        "Final answer: Tern is too slow",
    ],
    "investigation.py": [
        "Four addresses, 2 voices.",
        "declared a copy, 1 voice.",
        "Held:",
        "The offer: DENY if the release is right, HOLD if the ledger is.",
        "Recalling the release takes 3 copies.",
        "# Report on the action offer",
        "The decision is now undermined: licensed is CONTRADICTED.",
    ],
    "shared_space.py": [
        "hunch: False",
        "Plan: Ship the order from Leeds",
        "UNVERIFIED -> UNSUPPORTED",
        "Denied: The decision is undermined",
    ],
    "langgraph_support.py": ["Paused: The action is irreversible", "Approved.", "Paid out", "on its way"],
    "pydantic_ai_support.py": ["post: Nothing was sent. It rests on an unverified", "API: A replacement"],
}


def output_of(command, environment, folder=None):
    ended = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, timeout=600)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_a_python_example_tells_its_story(api, tmp_path, name):
    printed = output_of([sys.executable, EXAMPLES / name], environment_for(api, tmp_path))
    assert [printed.count(line) for line in STORIES[name]] == [1] * len(STORIES[name]), printed
    assert sorted(STORIES[name], key=printed.index) == STORIES[name]
    assert api.problems() == []


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_the_typescript_client_compiles_and_runs_on_an_agent_key(api, tmp_path):
    folder = tmp_path / "typescript"
    shutil.copytree(EXAMPLES / "typescript", folder, ignore=shutil.ignore_patterns("node_modules", "dist"))
    environment = environment_for(api.as_role("AGENT"), tmp_path)
    output_of(["npm", "install", "--ignore-scripts", "--prefer-offline"], environment, folder)
    first, second = output_of(["npm", "start", "--silent"], environment, folder).splitlines()
    assert first == "clarity 0.00, then UNVERIFIED: The build runs on Node 20."
    assert second.endswith("UNVERIFIED: The deploy image needs no upgrade.")
