import pytest

from beliefgraph.base.errors import Forbidden
from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.mcp.access import Access
from beliefgraph.mcp.tools import Tools
from tests.support.client import environment_for


def point(monkeypatch, api, data_dir):
    for name, value in environment_for(api, data_dir).items():
        monkeypatch.setenv(name, value)


def test_it_works_where_no_folder_can_be_written(api, monkeypatch, tmp_path, capsys):
    # Unlike a folder's mode, this stops root too.
    (tmp_path / "home").write_text("")
    point(monkeypatch, api, tmp_path / "home" / "data")
    assert Tools(Access(api.namespace, SPACE, None)).believe("The van is red.")["truth"] == "UNVERIFIED"
    assert "can't be written" in capsys.readouterr().err


def test_a_users_tools_work_on_a_key_that_is_pinned_to_them(api, monkeypatch, tmp_path):
    point(monkeypatch, api, tmp_path)
    nora, omar = (Access(api.namespace, Layer(user=name), None) for name in ("nora", "omar"))
    Tools(nora).believe("The van is red.")
    assert len(Tools(nora).read("van")["beliefs"]) == 1
    assert "beliefs" not in Tools(omar).read("van")
    with pytest.raises(Forbidden):
        omar.grant().beliefs.with_user("nora").list()
