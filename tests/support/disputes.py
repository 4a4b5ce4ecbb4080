"""The smallest graph in which a dispute holds an action."""

from tests.support.api import derived, fact, seen


def dispute_account(api):
    evidence = [seen("kyc"), seen("registry"), seen("bank", stance="CONTRADICTS")]
    api.claim(fact("verified", "The account is verified.", evidence=evidence), derived("payable", "verified"))


def hold_payment(api):
    """Gives the conflict's id."""
    dispute_account(api)
    api.call("decide", decision={"id": "d", "question": "Pay?", "choice": "Pay", "reliesOn": ["payable"]})
    action = {"id": "pay", "intent": "Pay the courier", "decision": "d", "reversibility": "COMPENSABLE"}
    held = api.call(
        "proposeAction", "disputes { conflict { id } }", action=action | {"arguments": {"euros": 5}}
    )
    return held["disputes"][0]["conflict"]["id"]
