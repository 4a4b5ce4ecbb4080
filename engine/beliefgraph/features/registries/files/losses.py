"""An account of what a writer had to leave out or change."""

from beliefgraph.base.phrases import some_of

_EXAMPLES = 3


class Losses:
    def __init__(self) -> None:
        self._names: dict[str, dict[str, None]] = {}

    def add(self, what: str, name: str) -> None:
        """Records that `what` happened to the claim, nogood or repo called `name`."""
        self._names.setdefault(what, {})[name] = None

    def sentences(self) -> tuple[str, ...]:
        return tuple(
            f"{what}: {some_of([*map(repr, names)], _EXAMPLES)}." for what, names in self._names.items()
        )
