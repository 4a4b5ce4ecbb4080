"""What the server has yet to do in the background."""

import strawberry

from beliefgraph.api.fields import Info, described, resolver
from beliefgraph.kernel.authority import EVERY_NAMESPACE
from beliefgraph.store import backlog


@strawberry.type(description="What is left to do in one namespace. The server keeps trying.")
class Backlog:
    namespace: str = described("Its name.")
    pending: int = described("Observations whose extraction was cut short.")
    failed: int = described("Observations whose extraction failed.")
    stale: int = described("Claims that another model embedded, which are found by their words alone.")


@strawberry.type
class BacklogQueries:
    @resolver("The key's namespaces that have something left to extract or to embed. OWNER.")
    def backlog(self, info: Info) -> list[Backlog]:
        session, engine = info.context, info.context.engine
        session.verify()
        session.key.require_all("see the backlog")
        names = None if EVERY_NAMESPACE in session.key.namespaces else session.key.namespaces
        left = backlog.Backlog(engine.database, engine.models.embedder.name, names).left()
        return [Backlog(**entry._asdict()) for entry in left]
