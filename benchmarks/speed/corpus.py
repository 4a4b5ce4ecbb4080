"""Seeded claims about services, customers and orders. The claim with a given number is always the same."""

import random

# Each link of the chain is a claim and a warrant, so its provenance has about 200 nodes.
CHAIN = 98
SOURCES = 50
# Every fifth claim is a conclusion.
_DERIVED = 5
_FACTS_A_SUBJECT = 4
_INPUT = ("id", "text", "subject", "predicate", "value", "evidence", "warrants")

_SYLLABLES = [start + end for start in "bdfghklmnprstvz" for end in ("a", "e", "i", "o", "u", "an", "or")]
_CITIES = ["Leeds", "Porto", "Lyon", "Osaka", "Austin", "Perth", "Bergen", "Quito", "Pune", "Gdansk", "Cork"]
_WORDS = {
    "city": _CITIES,
    "day": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"],
    "plan": ["starter", "team", "business", "enterprise"],
    "team": ["billing", "search", "checkout", "identity", "catalogue", "shipping", "reporting", "mobile"],
}
# For each kind of subject: what is said of it, the value, and a question that has that answer.
_KINDS = {
    "The {} service": [
        ("listens on port", "{n}", "Which port does {} use?"),
        ("was deployed as build", "{n}", "What build of {} is live?"),
        ("has a p95 latency of", "{n} ms", "How slow is {} at p95?"),
        ("keeps its logs for", "{n} days", "How long does {} retain logs?"),
        ("is limited to", "{n} requests a second", "What is the request limit of {}?"),
        ("is owned by", "the {team} team", "Who owns {}?"),
        ("runs in", "the {city} data centre", "Where is {} hosted?"),
    ],
    "The {} database": [
        ("holds", "{n} GB of data", "How big is {}?"),
        ("is backed up every", "{day} night", "When is the backup of {}?"),
        ("has a read replica in", "{city}", "Where is the replica of {}?"),
        ("accepts at most", "{n} connections", "How many connections can {} take?"),
        ("was last migrated to schema", "{n}", "Which schema does {} have?"),
    ],
    "The customer {}": [
        ("lives in", "{city}", "Where does {} live?"),
        ("pays for", "the {plan} plan", "Which plan is {} on?"),
        ("prefers to be called on", "{day}s", "When should we call {}?"),
        ("was refunded", "{n} euros last month", "How much of a refund did {} get?"),
        ("opened support ticket", "{n}", "Which ticket did {} file?"),
        ("asked us to close", "account {n}", "Which account does {} want closed?"),
    ],
    "The supplier {}": [
        ("ships from", "a warehouse in {city}", "Where is the warehouse of {}?"),
        ("delivers every", "{day} morning", "When does {} deliver?"),
        ("quoted", "{n} dollars a pallet", "What price did {} quote?"),
        ("missed", "{n} deliveries this year", "How often did {} miss a delivery?"),
        ("renewed contract", "{n}", "Which contract did {} renew?"),
    ],
}


def _name(number: int) -> str:
    # Multiplying by a prime keeps names distinct, and neighbours unlike each other.
    base = len(_SYLLABLES)
    code = (number * 7_368_787 + 12_345) % base**3
    return "".join(_SYLLABLES[code // base**place % base] for place in range(3)).capitalize()


def lowered(phrase: str) -> str:
    return phrase[0].lower() + phrase[1:]


def fact(number: int) -> dict:
    """The sentence with its parts, and a question that it answers in other words."""
    subject, place = divmod(number, _FACTS_A_SUBJECT)
    kind = list(_KINDS)[subject % len(_KINDS)]
    about, rng = kind.format(_name(subject)), random.Random(number)
    relation, value, question = _KINDS[kind][(subject + place) % len(_KINDS[kind])]
    value = value.format(n=rng.randrange(2, 9_000), **{k: rng.choice(words) for k, words in _WORDS.items()})
    return {
        "text": f"{about} {relation} {value}.",
        "about": about,
        "relation": relation,
        "object": value,
        "question": question.format(lowered(about)),
    }


class Corpus:
    """Numbers from 0 are the bulk of a graph. Negative ones are its fixtures and what rounds add."""

    def __init__(self, sources: int = SOURCES, dependants: int = 1_000) -> None:
        self.dependants = dependants
        self._sources = sources
        self._spare = 0

    def sighting(self, number: int) -> dict:
        source = int(self._sources * random.Random(-number).random() ** 3)
        return {"source": f"monitor-{source}", "quality": "TOOL_RESULT"}

    def claim(self, number: int) -> dict:
        if number % _DERIVED < _DERIVED - 1:
            return {"id": f"c{number}", **fact(number), "evidence": [self.sighting(number)]}
        # Premises are skewed toward the oldest, so a few gather many dependants, and chains form.
        rng = random.Random(number)
        requires = {f"c{int(number * rng.random() ** 2)}" for _ in range(rng.randint(1, 3))}
        return {"id": f"c{number}", **fact(number), "warrants": [_warrant(sorted(requires))]}

    def own_claim(self, number: int) -> dict:
        """The same, but a conclusion rests on the claim just before it, which is the same user's."""
        claim = self.claim(number)
        return claim | {"warrants": [_warrant([f"c{number - 1}"])]} if "warrants" in claim else claim

    def premise(self, id: str | None = None) -> dict:
        self._spare -= 1
        number = self._spare
        return {"id": id or f"extra{-number}", **fact(number), "evidence": [self.sighting(number)]}

    def conclusion(self, id: str, premise: str) -> dict:
        self._spare -= 1
        return {"id": id, **fact(self._spare), "warrants": [_warrant([premise])]}

    def fixtures(self) -> list[dict]:
        """What every size has: a hub with its dependants, and a chain."""
        claims = [self.premise("hub"), self.premise("link0")]
        claims += (self.conclusion(f"leaf{number}", "hub") for number in range(self.dependants))
        claims += (self.conclusion(f"link{number + 1}", f"link{number}") for number in range(CHAIN))
        return claims

    def history(self, start: int, end: int) -> list[dict]:
        """One premise in twenty is seen again."""
        return [{"id": f"c{n}", "evidence": [self.sighting(n)]} for n in range(start, end) if n % 25 == 0]


def _warrant(requires: list[str]) -> dict:
    return {"requires": requires, "quality": "TOOL_RESULT"}


def as_input(claims: list[dict]) -> list[dict]:
    """Without the parts that only peers and checks use."""
    return [{name: claim[name] for name in _INPUT if name in claim} for claim in claims]
