"""The short form of `python -m benchmarks.limits refusals`."""

import sys

import pytest

from benchmarks.limits import REFUSALS, capped_server, refused


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps another process's memory.")
@pytest.mark.thorough
def test_a_server_with_capped_memory_refuses_what_is_past_each_limit_and_serves_on(neo4j, tmp_path):
    with capped_server(neo4j, tmp_path) as server:
        assert [name for name in REFUSALS if not refused(server, name)[0]] == []
