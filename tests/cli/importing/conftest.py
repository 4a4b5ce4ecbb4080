import pytest

from tests.support.command_line import CommandLine


@pytest.fixture
def cli(api, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    return CommandLine(api, monkeypatch, capsys)
