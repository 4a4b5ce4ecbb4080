"""Random calls by several users under several agents. Nothing that one is given has another's words."""

import random
import re

import pytest

from beliefgraph import BeliefGraphError
from tests.support.client import client_of
from tests.support.fuzzing import EFFORT
from tests.support.probes import ROOTS

# Each user's name is also the word that marks what they write. The rest is alike, so that it would link.
USERS = ["zanzibar", "quillon", "marzipan"]
SENTENCES = [
    "I live in {}.",
    "I don't live in {} any more.",
    "The depot is in {}.",
    "The depot is not open, says {}.",
    "The refund limit is 90 euros since the {} deal.",
]
SHARED = ["The depot is open.", "The depot is in Leeds.", "The refund limit is 50 euros."]
FORMATS = list(ROOTS["query"].fields["export"].args["format"].type.of_type.values)
LISTS = """query($scope: Scope!, $format: ExportFormat!) {
  export(scope: $scope, format: $format) { text }
  observations(scope: $scope) { nodes { content subject author links { nodes { target { text } } } } }
  sources(scope: $scope) { nodes { name } }
  decisions(scope: $scope) { nodes { choice slice { text } } }
  actions(scope: $scope) { nodes { intent reasons } }
}"""


class Run:
    def __init__(self, api, seed):
        self.dice = random.Random(seed)
        shop = client_of(api)
        self.shared = [shop.add(text, source="handbook", quality="TOOL_RESULT").id for text in SHARED]
        self.shared.append(shop.add("Open the depot.", type="goal").id)
        self.ids = list(self.shared)
        # One key for everybody, as a web application has, and for one user a key of their own.
        keys = {USERS[0]: api.as_role("OWNER", user=USERS[0])}
        self.clients = [
            client_of(keys.get(user, api), agent=agent, user=user, thread=thread)
            for user in USERS
            for agent, thread in ((None, "chat"), ("support", None), ("support", "chat"))
        ]

    def calls(self, client):
        dice = self.dice
        text, asked = (
            dice.choice(SENTENCES).format(client.user.title()),
            dice.choice([*SHARED, "Who lives where?"]),
        )
        # Anybody's, so that errors are tried too.
        id, shared = dice.choice(self.ids), dice.choice(self.shared)
        return [
            lambda: client.heard(text),
            lambda: client.heard(text, speaker=f"friend of {client.user}"),
            lambda: (client.before(asked), client.after(text))[1],
            lambda: client.after(text, tool="crm", quality="TOOL_RESULT"),
            lambda: client.add(text, requires=[dice.choice([id, shared])]),
            lambda: client.add(text, type=dice.choice(["goal", "gap"])),
            lambda: client.record_conflict([shared, client.add(text).id], text),
            lambda: client.record_conflict([shared, id], text),
            lambda: client.action(text, relies_on=[shared], reversibility="COMPENSABLE").start(),
            lambda: client.action(text, relies_on=[id]).start(),
            lambda: dice.choice([client.retract, client.reinstate, client.resolve])(id, text),
            lambda: client.resolve(self.shared[-1], text),
            lambda: dice.choice([client.what_if, client.remove])(id),
            lambda: [look(id) for look in (client.get, client.why, client.impact, client.trace)],
            lambda: client.graph(id).nodes(data=True),
        ]

    def views(self, client):
        yield client.read(), client.read(" ".join([*USERS, *SHARED])), client.moves.list()
        yield client.list(), client.list(" ".join(USERS)), client.snapshot(), client.trace(limit=None)
        yield [(client.why(id), client.impact(id), client.graph(id).nodes(data=True)) for id in self.shared]
        yield list(client.subscribe(0, idle_seconds=0.2))
        for format in FORMATS if EFFORT > 1 else [self.dice.choice(FORMATS)]:
            yield client.execute(LISTS, {"scope": client.scope, "format": format})


def others_in(shown, client):
    return [user for user in USERS if user != client.user and user in repr(shown).lower()]


@pytest.mark.parametrize("seed", range(EFFORT))
def test_no_user_is_shown_anothers_words(api, seed):
    run = Run(api, seed)
    for client in run.clients:
        run.ids += (belief.id for belief in client.heard(SENTENCES[0].format(client.user.title())).beliefs)
    for _ in range(70):
        client = run.dice.choice(run.clients)
        try:
            shown = run.dice.choice(run.calls(client))()
        except BeliefGraphError as error:
            shown = error
        assert not others_in(shown, client), shown
        run.ids += re.findall(r"claim_[0-9a-f]{20}", repr(shown))[:2]
    for client in run.clients if EFFORT > 1 else run.clients[2::3]:
        shown = list(run.views(client))
        assert client.user in repr(shown).lower()
        assert not others_in(shown, client)
    assert api.problems() == []
