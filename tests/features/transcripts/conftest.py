import pytest

from tests.support.command_line import CommandLine


@pytest.fixture
def cli(api, monkeypatch, capsys, tmp_path):
    """The command line in an empty project, with a data directory of the test's own."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("BELIEFGRAPH_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home"))
    return CommandLine(api, monkeypatch, capsys)
