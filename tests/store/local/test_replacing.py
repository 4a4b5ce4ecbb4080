"""The exchange of two stores, cut short after each of its steps."""

import os
import shutil

import pytest

from beliefgraph.store.local import home, replacing


class Killed(BaseException):
    pass


@pytest.mark.parametrize("steps", range(8))
def test_whenever_it_is_killed_the_next_start_finds_one_whole_store(tmp_path, monkeypatch, steps):
    secret = home.password(tmp_path)
    new = replacing.begin(tmp_path) / "neo4j"
    assert home.password(new) == secret
    for folder, word in ((tmp_path / "data", "old"), (tmp_path / "logs", "old"), (new / "data", "new")):
        folder.mkdir(exist_ok=True)
        for name in "ab":
            (folder / name).write_text(word)
    left = [steps]

    def dying(step):
        def run(*arguments, **options):
            if not left[0]:
                raise Killed
            left[0] -= 1
            return step(*arguments, **options)

        return run

    with monkeypatch.context() as patch:
        for module, name in ((os, "rename"), (os, "unlink"), (shutil, "rmtree")):
            patch.setattr(module, name, dying(getattr(module, name)))
        with pytest.raises(Killed):
            replacing.accept(tmp_path)
    replacing.settle(tmp_path)

    words = {str(file.relative_to(tmp_path)): file.read_text() for file in tmp_path.rglob("[ab]")}
    kept = dict.fromkeys(("data/a", "data/b", "logs/a", "logs/b"), "old")
    assert words == ({"data/a": "new", "data/b": "new"} if steps else kept)
    assert {path.name for path in tmp_path.iterdir()} <= {"data", "logs", "password"}
