"""The reads that learning needs beyond lists and edges."""

from beliefgraph.base.vocabulary import SETTLING
from beliefgraph.store import codec
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Claim


def judged_claims(snapshot: Snapshot) -> list[str]:
    """It may name claims that turn out to have no trial, and spares loading the many that can't have one."""
    layers = [codec.layer_key(snapshot.namespace, layer) for layer in snapshot.layers()]
    rows = snapshot.run(
        statement("learning/judged"), layers=layers, types=codec.type_names(Claim), settling=list(SETTLING)
    )
    return sorted(row["id"] for row in rows)
