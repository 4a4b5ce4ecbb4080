"""The benchmark at a small size, so that it can't rot. It checks its own answers, and no time is judged."""

from benchmarks.speed.__main__ import main
from benchmarks.speed.sheet import LOOP, WORKS

SMALL = """--sizes 50 100 --rounds 1 --revisions 12 --namespaces 2 --cascade 20 --dependants 20
--warm-up 0 --observations 0 --users 1 2 --pasts 2 3 --visits 0 --peers"""


def test_a_small_run_reports_every_kind_of_work(neo4j, monkeypatch, tmp_path, capsys):
    for name, value in neo4j.as_environment().items():
        monkeypatch.setenv(name, value)
    page = tmp_path / "measurements.md"
    page.write_text("Before.\n<!-- results -->\nOld.\n<!-- end of results -->\nAfter.\n")
    main([*SMALL.split(), "--docs", str(tmp_path)])
    text = page.read_text("utf-8")
    printed = capsys.readouterr().out
    assert {text.count(f"| {work} |") for work in (*WORKS, *LOOP)} == {1}
    assert text.count(printed.strip()) == 1
    assert [word in text for word in ("Before.", "Old.", "After.")] == [True, False, True]
    assert "beliefgraph" in (tmp_path / "growth.svg").read_text("utf-8")
