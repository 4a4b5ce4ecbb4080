import json
import re
import stat

import pytest

from beliefgraph.base.errors import BadInput, Conflict
from beliefgraph.cli.app import main
from beliefgraph.mcp.installation import add_server, add_skill, remove_server, remove_skill, skill_file
from beliefgraph.mcp.tools import Tools


def test_the_entry_comes_and_goes_and_leaves_the_rest(tmp_path):
    theirs = {"theme": "dark", "mcpServers": {"other": {"command": "other"}}}
    real, config = tmp_path / "real.json", tmp_path / ".mcp.json"
    real.write_text(json.dumps(theirs))
    real.chmod(0o600)
    config.symlink_to(real)

    assert [add_server(config, ["--namespace", "shop"]) for _ in range(2)] == [True, False]
    assert json.loads(real.read_text())["mcpServers"]["beliefgraph"]["args"][-2:] == ["--namespace", "shop"]
    assert [remove_server(config) for _ in range(2)] == [True, False]
    assert json.loads(real.read_text()) == theirs
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


def test_removal_leaves_no_trace(tmp_path):
    config, skills = tmp_path / ".mcp.json", tmp_path / "skills"
    assert [add_server(config), add_skill(skills), add_skill(skills)] == [True, True, False]
    assert [remove_server(config), remove_skill(skills), remove_skill(skills)] == [True, True, False]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("content", [b"{oops", b"[]", b'{"mcpServers": 3}', b"\xff\xfe"])
def test_a_broken_file_is_left_alone(tmp_path, content):
    config = tmp_path / ".mcp.json"
    config.write_bytes(content)
    with pytest.raises(BadInput, match="Nothing was changed"):
        add_server(config)
    assert config.read_bytes() == content


def test_an_edited_skill_is_kept(tmp_path):
    add_skill(tmp_path)
    edited = skill_file(tmp_path).read_text().replace("Each task", "Every task")
    skill_file(tmp_path).write_text(edited)
    with pytest.raises(Conflict, match="edited"):
        add_skill(tmp_path)
    assert not remove_skill(tmp_path)
    assert skill_file(tmp_path).read_text() == edited


def test_the_installed_skill_names_real_tools(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["install-skill", "--skill-dir", str(tmp_path), "--json"])
    assert json.loads(capsys.readouterr().out) == {"path": str(skill_file(tmp_path)), "changed": True}
    text = skill_file(tmp_path).read_text()
    assert text.startswith("---\nname: beliefgraph\n")
    words = {"beliefgraph", "source", "requires", "goal", "gap", "id", "excerpt"}
    assert set(re.findall(r"`(\w+)`", text)) - words <= set(vars(Tools))
