"""Layers: inside a namespace they nest as space, agent, thread."""

from typing import NamedTuple


class Layer(NamedTuple):
    agent: str | None = None
    thread: str | None = None

    def with_wider(self) -> tuple["Layer", ...]:
        """What a reader in this layer sees, widest first."""
        return tuple(dict.fromkeys((SPACE, Layer(self.agent), self)))

    def sees(self, other: "Layer") -> bool:
        return other in self.with_wider()

    def __str__(self) -> str:
        parts = [f"{name} {value!r}" for name, value in self._asdict().items() if value is not None]
        return ", ".join(parts) or "the space"


SPACE = Layer()
