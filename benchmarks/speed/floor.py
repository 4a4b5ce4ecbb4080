"""The floor: the least storage work that each operation needs, in bare Cypher, under labels of its own.

A claim is four nodes (claim, evidence, warrant, revision) with unique ids, and five edges, under two range
indexes and a full-text index. A commit locks and reads in one statement, and writes in another.
"""

import hashlib

import neo4j

from beliefgraph.store.connection import Connection

_SCHEMA = [
    *(
        f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:Floor{kind}) REQUIRE n.id IS UNIQUE"
        for kind in ("Claim", "Evidence", "Warrant", "Revision")
    ),
    "CREATE INDEX IF NOT EXISTS FOR (n:FloorClaim) ON (n.holds, n.seq)",
    "CREATE INDEX IF NOT EXISTS FOR (n:FloorRevision) ON (n.space, n.seq)",
    "CREATE FULLTEXT INDEX floor_words IF NOT EXISTS FOR (n:FloorClaim) ON EACH [n.text]",
    "MERGE (head:FloorHead) ON CREATE SET head.seq = 0 MERGE (:FloorSource)",
    "CALL db.awaitIndexes()",
]
_LOCK = """
MATCH (head:FloorHead) SET head.seq = head.seq + 1
RETURN head.seq, COUNT { MATCH (known:FloorClaim) WHERE known.id IN $ids }
"""
_CLAIMS = """
MATCH (source:FloorSource)
UNWIND $rows AS row
CREATE (claim:FloorClaim
    {id: row.id, text: row.text, digest: row.digest, seq: $seq, holds: true, truth: 'SUPPORTED'}),
  (piece:FloorEvidence {id: row.id, observedAt: datetime(), quality: 'TOOL_RESULT'}),
  (warrant:FloorWarrant {id: row.id, valid: true}),
  (:FloorRevision {id: row.id, digest: row.digest, seq: $seq, space: 's'})-[:F_REVISES]->(claim),
  (piece)-[:F_FROM]->(source), (piece)-[:F_SUPPORTS]->(claim),
  (warrant)-[:F_CITES]->(piece), (warrant)-[:F_WARRANTS]->(claim)
"""
_LEAVES = """
MATCH (hub:FloorClaim {id: $hub})
UNWIND range(1, $count) AS number
CREATE (leaf:FloorClaim {id: $hub + number, text: 'It follows.', seq: 1, holds: true}),
  (warrant:FloorWarrant {id: leaf.id}),
  (leaf)-[:F_DERIVED_FROM]->(hub), (warrant)-[:F_REQUIRES]->(hub), (warrant)-[:F_WARRANTS]->(leaf)
"""
_CONE = """
MATCH (:FloorClaim {id: $hub})<-[:F_DERIVED_FROM*]-(claim)
WITH DISTINCT claim
MATCH (premise)<-[:F_REQUIRES]-(warrant)-[:F_WARRANTS]->(claim)
RETURN collect([claim.id, claim.holds, warrant.id, premise.id, premise.holds])
"""
_FLIP = """
UNWIND $ids AS id
MATCH (claim:FloorClaim {id: id})
SET claim.holds = NOT claim.holds, claim.truth = toString(claim.holds)
CREATE (claim)<-[:F_REVISES]-(:FloorRevision {id: id + '/' + $seq, seq: $seq, space: 's'})
"""
_NEWEST = """
MATCH (claim:FloorClaim) WHERE claim.holds = true AND claim.seq > 0
RETURN claim.id, claim.text, claim.truth ORDER BY claim.holds DESC, claim.seq DESC LIMIT 40
"""


class Floor:
    def __init__(self, connection: Connection, space: str) -> None:
        auth = connection.username, connection.password
        self._driver = neo4j.GraphDatabase.driver(connection.uri, auth=auth, notifications_min_severity="OFF")
        self._session = self._driver.session(database=connection.database)
        # Graphs that share a database are told apart by how their ids start.
        self._start = hashlib.sha256(space.encode()).hexdigest()[:6]
        for statement in _SCHEMA:
            self._session.run(statement).consume()

    def close(self) -> None:
        self._session.close()
        self._driver.close()

    def add(self, claims: list[dict]) -> int:
        rows = [
            {
                "id": self._start + claim["id"],
                "text": claim["text"],
                "digest": hashlib.sha256(claim["text"].encode()).hexdigest(),
            }
            for claim in claims
        ]
        with self._session.begin_transaction() as transaction:
            seq, _ = transaction.run(_LOCK, ids=[row["id"] for row in rows]).single(strict=True)
            return transaction.run(_CLAIMS, seq=seq, rows=rows).consume().counters.nodes_created // 4

    def add_hub(self, dependants: int) -> None:
        self.add([{"id": "hub", "text": "The hub holds."}])
        self._session.run(_LEAVES, hub=f"{self._start}hub", count=dependants).consume()

    def get(self, id: str) -> str:
        statement = "MATCH (claim:FloorClaim {id: $id}) RETURN claim.text, claim.truth"
        return self._session.run(statement, id=self._start + id).single(strict=True)[0]

    def newest(self) -> int:
        return len(self._session.run(_NEWEST).values())

    def flip_hub(self) -> int:
        """How many dependants changed."""
        with self._session.begin_transaction() as transaction:
            seq, _ = transaction.run(_LOCK, ids=[]).single(strict=True)
            (cone,) = transaction.run(_CONE, hub=f"{self._start}hub").single(strict=True)
            transaction.run(_FLIP, seq=seq, ids=[row[0] for row in cone]).consume()
        return len(cone)
