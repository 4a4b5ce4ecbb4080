MATCH (commit:Commit {namespace: $namespace, seq: $seq})
RETURN commit.hash AS hash
