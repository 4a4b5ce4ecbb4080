import pytest

from tests.support.ledger import Shell


@pytest.fixture
def shell(api, tmp_path, monkeypatch, capsys):
    return Shell(api, tmp_path, monkeypatch, capsys)
