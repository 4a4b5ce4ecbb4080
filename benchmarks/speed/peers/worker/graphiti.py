"""graphiti-core on Neo4j. A fact is an edge from the entity it is about to the entity of its value.

`add_episode` and `add_triplet` need a language model, so facts go in through the function that both end with.
"""

from datetime import UTC, datetime
from typing import Any

from adapter import AWAIT_INDEXES, RESULTS, Adapter, Claim, Vector, with_vectors
from graphiti_core import Graphiti
from graphiti_core.cross_encoder import CrossEncoderClient
from graphiti_core.driver.neo4j_driver import Neo4jDriver
from graphiti_core.edges import EntityEdge
from graphiti_core.embedder import EmbedderClient
from graphiti_core.llm_client import LLMClient
from graphiti_core.nodes import EntityNode
from graphiti_core.utils.bulk_utils import add_nodes_and_edges_bulk

# An entity must have a vector, but `search` never reads it, so Graphiti is spared storing a full one.
_NAME_VECTOR = [1.0]
_WORD_INDEXES = ("episode_content", "node_name_and_summary", "community_name", "edge_name_and_fact")


class _GivenVector(EmbedderClient):
    vector: Vector

    async def create(self, input_data: Any) -> Vector:
        return self.vector


class _NoModel(LLMClient, CrossEncoderClient):
    """Takes the place of the OpenAI clients that Graphiti would otherwise make."""

    async def _generate_response(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        raise RuntimeError("Graphiti asked for a language model, and the benchmark has none.")

    async def rank(self, query: str, passages: list[str]) -> list[tuple[str, float]]:
        raise RuntimeError("Graphiti asked for a reranking model, and the benchmark has none.")


class GraphitiAdapter(Adapter):
    distribution = "graphiti-core"
    bulk = True

    async def start(self, connection: dict[str, str], scratch: str, space: str) -> None:
        self._space = space
        self._entities: set[str] = set()
        self._embedder = _GivenVector()
        self._driver = Neo4jDriver(
            connection["uri"], connection["username"], connection["password"], connection["database"]
        )
        # The driver's constructor starts building the indexes. A second build beside it can deadlock.
        await self._driver._init_task
        model = _NoModel(None)
        self._graphiti = Graphiti(
            graph_driver=self._driver, llm_client=model, embedder=self._embedder, cross_encoder=model
        )
        await self.settle()

    async def close(self) -> None:
        await self._graphiti.close()

    async def load(self, claims: list[Claim], vectors: str) -> int:
        await self._store(with_vectors(claims, vectors))
        return len(claims)

    async def settle(self) -> None:
        with self.timed():
            await self._driver.execute_query(AWAIT_INDEXES)

    async def add(self, claim: Claim, vector: Vector) -> None:
        await self._store([(claim, vector)])

    async def get(self, id: str) -> str:
        with self.timed():
            edge = await EntityEdge.get_by_uuid(self._driver, self._uuid(id))
        return edge.fact

    async def search(self, text: str, vector: Vector) -> list[str]:
        self._embedder.vector = vector
        with self.timed():
            edges = await self._graphiti.search(text, group_ids=[self._space], num_results=RESULTS)
        return [edge.fact for edge in edges]

    async def drop(self) -> None:
        # Graphiti's own `delete_all_indexes` would take everyone else's too.
        for index in _WORD_INDEXES:
            await self._driver.execute_query(f"DROP INDEX {index} IF EXISTS")

    async def _store(self, facts: list[tuple[Claim, Vector]]) -> None:
        common = {"group_id": self._space, "created_at": datetime.now(UTC)}
        names = {str(claim[end]) for claim, _ in facts for end in ("about", "object")} - self._entities
        nodes = [
            EntityNode(uuid=self._uuid(name), name=name, name_embedding=_NAME_VECTOR, **common)
            for name in sorted(names)
        ]
        edges = [
            EntityEdge(
                uuid=self._uuid(claim["id"]),
                source_node_uuid=self._uuid(claim["about"]),
                target_node_uuid=self._uuid(claim["object"]),
                name=claim["relation"],
                fact=claim["text"],
                fact_embedding=vector,
                **common,
            )
            for claim, vector in facts
        ]
        with self.timed():
            await add_nodes_and_edges_bulk(self._driver, [], [], nodes, edges, self._embedder)
        self._entities |= names

    def _uuid(self, name: str) -> str:
        return f"{self._space}:{name}"
