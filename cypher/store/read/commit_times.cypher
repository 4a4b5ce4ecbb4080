UNWIND $seqs AS seq
MATCH (commit:Commit {namespace: $namespace, seq: seq}) WHERE seq <= $seq
RETURN seq, toString(commit.recordedAt) AS recordedAt ORDER BY seq
