import subprocess
import sys
from pathlib import Path

from tests.support.client import environment_for


def test_forked_workers_get_their_own_replies_and_their_own_feed(api, tmp_path):
    command = [sys.executable, "-P", str(Path(__file__).with_name("forking.py"))]
    done = subprocess.run(
        command, env=environment_for(api, tmp_path), capture_output=True, text=True, timeout=150, check=False
    )
    assert done.stdout.split() == ["0", "5", "6", "6"], done.stderr
