"""The head of each namespace as this process last saw it. It is only ever a guess at the latest."""

from beliefgraph.kernel.draft import Head

_MOST = 4_096


class Heads:
    def __init__(self) -> None:
        self._heads: dict[str, Head] = {}

    def note(self, namespace: str, head: Head) -> None:
        """Call it once the transaction has ended: from then on, bookmarks make reads wait for that commit."""
        if len(self._heads) >= _MOST:
            self._heads.clear()
        self._heads[namespace] = head

    def last(self, namespace: str) -> Head | None:
        return self._heads.get(namespace)
