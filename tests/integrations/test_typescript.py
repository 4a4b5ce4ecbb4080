"""The TypeScript package, as `npm pack` builds it, against the real server."""

import shutil
import subprocess
import tarfile
from pathlib import Path

from tests.support.client import environment_for

GRAPHQL = Path(__file__).parents[2] / "graphql"
COMPILE = "--ignoreConfig --strict --skipLibCheck --module nodenext --target es2023 --types node"


def test_the_packed_package_passes_its_own_tests(api, tmp_path):
    shutil.copytree(
        GRAPHQL, tmp_path / "graphql", ignore=shutil.ignore_patterns("node_modules", "dist", "*.tgz")
    )
    package = tmp_path / "graphql" / "typescript"

    def run(*command):
        environment = environment_for(api, tmp_path)
        ended = subprocess.run(
            command, env=environment, cwd=package, capture_output=True, text=True, timeout=600
        )
        assert ended.returncode == 0, ended.stdout + ended.stderr
        return ended.stdout

    run("npm", "install", "--ignore-scripts", "--prefer-offline")
    run("npm", "pack")
    # The tests see the archive alone, as a project of their own would.
    with tarfile.open(next(package.glob("*.tgz"))) as archive:
        archive.extractall(tmp_path, filter="data")
    (tmp_path / "package").rename(package / "node_modules" / "beliefgraph")
    (package / "test" / "package.json").write_text('{"type": "module"}')
    run("node_modules/.bin/tsc", *COMPILE.split(), "test/client.test.ts")
    report = run("node", "--test", "--test-reporter=tap", "test/client.test.js")
    assert "# pass 10\n# fail 0" in report
