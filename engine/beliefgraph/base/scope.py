"""Layers: inside a namespace they nest as space, agent, user, thread. Any may be left out."""

from typing import NamedTuple

# The names of a layer, widest first.
NESTING = ("agent", "user", "thread")


class Layer(NamedTuple):
    agent: str | None = None
    thread: str | None = None
    user: str | None = None

    @property
    def hashed(self) -> tuple[str | None, ...]:
        """What stored keys are made from. An absent user adds nothing to them."""
        return self[:2] if self.user is None else self

    @property
    def without_thread(self) -> "Layer":
        return Layer(self.agent, user=self.user)

    def with_wider(self) -> tuple["Layer", ...]:
        """What a reader in this layer sees, widest first."""
        return tuple(dict.fromkeys((SPACE, Layer(self.agent), self.without_thread, self)))

    def sees(self, other: "Layer") -> bool:
        return other in self.with_wider()

    def is_stranger_to(self, other: "Layer") -> bool:
        return None not in (self.user, other.user) and self.user != other.user

    def __str__(self) -> str:
        parts = [f"{name} {value!r}" for name in NESTING if (value := getattr(self, name)) is not None]
        return ", ".join(parts) or "the space"


SPACE = Layer()
