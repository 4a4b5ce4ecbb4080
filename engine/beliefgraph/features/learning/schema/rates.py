"""Frequencies in the schema."""

import strawberry

from beliefgraph.api.fields import described
from beliefgraph.base.vocabulary import OutcomeResult
from beliefgraph.features.learning import forecasts, rates


@strawberry.type(description="How often something happened, with its 95% interval.")
class Rate:
    count: int = described("How many times it happened.")
    of: int = described("Out of how many.")
    rate: float = described("The share.")
    low: float = described("The bottom of the interval.")
    high: float = described("The top of the interval.")

    @classmethod
    def show(cls, rate: rates.Rate) -> "Rate":
        low, high = rate.bounds
        return cls(count=rate.hits, of=rate.of, rate=rate.rate, low=low, high=high)


@strawberry.type(description="How often actions ended one way.")
class OutcomeRate:
    result: OutcomeResult = described("The result.")
    frequency: Rate = described("Out of the actions whose result is known.")

    @classmethod
    def show(cls, found: list[forecasts.OutcomeRate]) -> list["OutcomeRate"]:
        return [cls(result=result, frequency=Rate.show(frequency)) for result, frequency in found]
