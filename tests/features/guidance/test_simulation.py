from benchmarks import moves


def test_the_top_move_mends_wrong_decisions_in_half_the_checks_of_a_random_order(server, capsys):
    share = moves.compare(server.engine, range(1), moves.Size(premises=36, conclusions=24, decisions=6))
    assert share <= moves.TARGET
    assert "lowest confidence first" in capsys.readouterr().out
