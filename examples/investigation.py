"""Three agents look into a purchase: a copied press release, a dispute, two hypotheses, and the report.

With a folder as its argument, it saves the report there as Markdown and as HTML.
"""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from beliefgraph import Assuming, Beliefs, Held

RELEASE = "Acme today announced that its revenue rose to 40 million in the year to June, a record."
PAGE = "https://acme.example/news/results"
REPRINTS = [PAGE, "http://www.acme.example/news/results?utm_source=mail", "https://wire.example/acme"]
REWRITE = "https://daily.example/acme-record"
NEW_KEY = """mutation($name: String!, $role: Role!, $in: [String!]!) {
  createKey(name: $name, role: $role, namespaces: $in) { secret } }"""


def member(owner: Beliefs, name: str, role: str = "AGENT") -> Beliefs:
    """A client on a key of its own, so that what it writes bears its name."""
    made = owner.execute(NEW_KEY, {"name": name, "role": role, "in": [owner.namespace]})
    return Beliefs(owner.namespace, key=made["createKey"]["secret"])


def revenue(by: Beliefs, millions: int, source: str, quality: str, excerpt: str) -> int:
    """Records one sighting of the revenue, and gives the number of voices for that figure."""
    return by.add(
        f"Acme's revenue is {millions} million.",
        id=f"revenue-{millions}",
        triple=("Acme", "revenue", f"{millions}000000"),
        source=source,
        quality=quality,
        excerpt=excerpt,
    ).evidence_count


def main() -> None:
    owner = Beliefs()
    finance, press, risk = (member(owner, name) for name in ("finance", "press", "risk"))
    harness, partner = member(owner, "harness", "HARNESS"), member(owner, "partner", "APPROVER")
    harness.declare_predicate("revenue", value_type="NUMBER", tolerance=0.02)

    # The harness records what the finance agent's tools return.
    revenue(harness, 28, "tool:ledger", "TOOL_RESULT", "Invoiced, July to June: 28,000,000")
    harness.add(
        "84 million is three times revenue.", id="fair-price", requires="revenue-28", quality="TOOL_RESULT"
    )
    harness.add(
        "Acme holds an export licence.",
        id="licensed",
        source="tool:licence-register",
        quality="TOOL_RESULT",
        valid_until=datetime.now(UTC) + timedelta(days=180),
    )
    offer = finance.action(
        "Send Acme a binding offer of 84 million",
        id="offer",
        tool="send_offer",
        arguments={"to": "Acme", "amount": 84_000_000},
        relies_on=["fair-price", "licensed"],
        question="What should we offer for Acme?",
        rationale="Our limit is three times revenue.",
    )

    # The press agent finds a higher figure in four places. All four are one press release.
    for address in REPRINTS:
        revenue(press, 40, address, "EXTERNAL_DOCUMENT", RELEASE)
    voices = revenue(press, 40, REWRITE, "EXTERNAL_DOCUMENT", "A record 40 million for Acme")
    print(f"Four addresses, {voices} voices.")
    harness.sources.declare_copy(REWRITE, of=PAGE, reason="It rewords the release")
    (higher,) = press.list(source=PAGE)
    print(f"With the rewrite declared a copy, {higher.evidence_count} voice.")
    try:
        offer.start()
    except Held as held:
        print("Held:", *held.reasons, sep="\n  ")

    # The risk agent has two explanations, and asks what each would mean before anything is checked.
    risk.add("The ledger leaves out a subsidiary.", id="subsidiary", requires="revenue-40")
    risk.add("The release counts unsigned orders.", id="unsigned", requires="revenue-28")
    worlds = risk.compare(Assuming(holds="revenue-40"), Assuming(holds="revenue-28"))
    for belief in worlds.beliefs:
        print(f"  {belief.id}: {belief.a.truth} if the release is right, {belief.b.truth} if the ledger is")
    for action in worlds.actions:
        print(f"The offer: {action.a.verdict} if the release is right, {action.b.verdict} if the ledger is.")

    # The offer turns on it, so it is worth a check. A fresh settling sighting answers the challenge.
    revenue(
        harness, 28, "tool:audited-accounts", "TOOL_RESULT", "Group revenue, with subsidiaries: 28,000,000"
    )
    partner.approve("offer", "The audited accounts confirm the ledger")
    offer.start()
    harness.record_outcome("offer", "SUCCESS", "Acme acknowledged the offer")
    print("The offer is sent.")

    # Afterwards the release is withdrawn, and so is the licence.
    recalled = harness.sources.quarantine(PAGE, "Acme withdrew it")
    print(f"Recalling the release takes {len(recalled.copies)} copies.")
    harness.add(
        "Acme holds an export licence.",
        id="licensed",
        source="tool:licence-register",
        quality="TOOL_RESULT",
        stance="CONTRADICTS",
        excerpt="Licence 4471: suspended",
    )

    report = partner.report("offer")
    print(f"\n{report.text}")
    for folder in map(Path, sys.argv[1:]):
        (folder / "report.md").write_text(report.text, "utf-8")
        (folder / "report.html").write_text(report.html, "utf-8")


if __name__ == "__main__":
    main()
