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
    "openai_agents_support.py": ["Paused: The action is irreversible", "refund was not run", "undermined"],
    "pydantic_ai_support.py": ["post: Held. It rests on an unverified", "API: A replacement"],
}


def output_of(command, environment):
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_a_python_example_tells_its_story(api, tmp_path, name):
    printed = output_of([sys.executable, EXAMPLES / name], environment_for(api, tmp_path))
    assert [printed.count(line) for line in STORIES[name]] == [1] * len(STORIES[name]), printed
    assert sorted(STORIES[name], key=printed.index) == STORIES[name]
    assert api.problems() == []
