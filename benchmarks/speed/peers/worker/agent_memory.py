"""neo4j-agent-memory's long-term memory on Neo4j, with no extractor. A fact is one node in a vector index.

Its facts have no tenant, so all runs on one database share them.
"""

import json
from uuid import uuid4

from adapter import AWAIT_INDEXES, DIMENSIONS, RESULTS, Adapter, Claim, Vector, with_vectors
from neo4j_agent_memory import Neo4jConfig
from neo4j_agent_memory.graph.client import Neo4jClient
from neo4j_agent_memory.graph.schema import SchemaManager
from neo4j_agent_memory.memory.long_term import DeduplicationConfig, LongTermMemory

# It has no bulk path for facts. This writes the node that `add_fact` writes, many at a time.
_FILL = """
UNWIND $rows AS row
CREATE (f:Fact) SET f = row, f.confidence = 1.0, f.created_at = datetime()
RETURN count(f) AS stored
"""


class _GivenVector:
    dimensions = DIMENSIONS
    vector: Vector

    async def embed(self, text: str) -> Vector:
        return self.vector


class AgentMemoryAdapter(Adapter):
    distribution = "neo4j-agent-memory"
    bulk = False

    async def start(self, connection: dict[str, str], scratch: str, space: str) -> None:
        self._embedder = _GivenVector()
        settings = {key: connection[key] for key in ("uri", "username", "password", "database")}
        self._client = Neo4jClient(Neo4jConfig(**settings))
        await self._client.connect()
        # The backfill would rewrite Graphiti's nodes, which are also labelled Entity.
        self._schema = SchemaManager(
            self._client, vector_dimensions=DIMENSIONS, backfill_relation_types=False
        )
        await self._schema.setup_all()
        # Deduplication costs each write a vector search, and merges facts that differ only in their value.
        self._memory = LongTermMemory(
            self._client, self._embedder, deduplication=DeduplicationConfig(enabled=False)
        )
        await self.settle()

    async def close(self) -> None:
        await self._client.close()

    async def load(self, claims: list[Claim], vectors: str) -> int:
        rows = [
            {
                "id": str(uuid4()),
                "subject": claim["about"],
                "predicate": claim["relation"],
                "object": str(claim["object"]),
                "embedding": vector,
                "metadata": json.dumps({"text": claim["text"]}),
            }
            for claim, vector in with_vectors(claims, vectors)
        ]
        with self.timed():
            [result] = await self._client.execute_write(_FILL, {"rows": rows})
        return int(result["stored"])

    async def settle(self) -> None:
        with self.timed():
            await self._client.execute_read(AWAIT_INDEXES)

    async def add(self, claim: Claim, vector: Vector) -> None:
        self._embedder.vector = vector
        triple = claim["about"], claim["relation"], str(claim["object"])
        with self.timed():
            await self._memory.add_fact(*triple, metadata={"text": claim["text"]})

    async def search(self, text: str, vector: Vector) -> list[str]:
        self._embedder.vector = vector
        with self.timed():
            facts = await self._memory.search_facts(text, limit=RESULTS)
        return [fact.metadata["text"] for fact in facts]

    async def drop(self) -> None:
        await self._client.execute_write("DROP INDEX fact_embedding_idx IF EXISTS")
