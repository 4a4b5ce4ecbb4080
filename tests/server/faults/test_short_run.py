from benchmarks.faults.run import Plan, run


def test_nothing_is_lost_through_kills_and_cut_connections(tmp_path):
    outcome = run(Plan(server_kills=1, neo4j_kills=1, freezes=0, cut_share=0.2), tmp_path)
    assert outcome.violations == []
    assert [name for name, count in outcome.counts.items() if not count] == []
    for log in tmp_path.glob("*.log"):
        assert "Neo4j stopped answering" in log.read_text()
