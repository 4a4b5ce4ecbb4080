"""A reply rests on what it drew on, and falls with it."""

import asyncio
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from beliefgraph import AsyncBeliefs, Beliefs, Denied
from beliefgraph.features.text.judges import Bars, LearnedJudge
from beliefgraph.features.text.tasks import Task

RATE, SLOWER = "The geocoder allows 100 requests a second.", "The geocoder now allows 40 requests a second."
ASKED, REPLY = (
    "How long will the geocoder backfill take?",
    "At 100 requests a second, it will take 150 minutes.",
)
PAGE = "https://tips.example/limits"


def conclude(beliefs, asked=ASKED, reply=REPLY, **more):
    beliefs.before(asked)
    (conclusion,) = beliefs.after(reply, **more).beliefs
    return conclusion.id


def premises(api, id):
    warrants = api.call("belief", "warrants { nodes { method requires { text } } }", id=id, layers=["ALL"])
    return [
        (w["method"], [premise["text"] for premise in w["requires"]]) for w in warrants["warrants"]["nodes"]
    ]


def test_a_chain_of_conclusions_falls_with_its_premise_and_not_with_a_bystander(api, beliefs):
    beliefs.heard(f"{RATE} Oskar reviews the geocoder backfill.")
    first = conclude(beliefs)
    second = conclude(beliefs, "When will the backfill be done?", "150 minutes from 9:00 means 11:30.")
    assert premises(api, first)[0][1] == [RATE]
    assert "inferred" in beliefs.why(first).text
    beliefs.heard("Petra reviews the geocoder backfill now.")
    assert [(beliefs.get(id).holds, beliefs.get(id).outdated) for id in (first, second)] == [
        (True, False)
    ] * 2
    beliefs.heard(SLOWER)
    assert [beliefs.get(id).truth for id in (first, second)] == ["UNSUPPORTED"] * 2
    prompt = beliefs.before("How many minutes will it take at that rate of requests?").prompt
    assert ("warning :: recheck:" in prompt, "150" in prompt) == (True, False)


def test_a_recall_follows_inferred_links_to_the_gate_and_across_agents(api, beliefs):
    beliefs.execute(
        "mutation($scope: Scope!, $o: ObservationInput!) { observe(scope: $scope, observation: $o) { seq } }",
        {"scope": api.scope, "o": {"content": RATE, "source": PAGE, "quality": "EXTERNAL_DOCUMENT"}},
    )
    thread = beliefs.with_thread("one")
    id = conclude(thread)
    with thread.action("Book the slot", relies_on=id, reversibility="REVERSIBLE") as taken:
        pass
    later = thread.action("Start the job", relies_on=id, reversibility="REVERSIBLE")
    recalled = api.call("quarantineSource", "actionsTaken { nodes { id } }", source=PAGE)
    assert recalled["actionsTaken"]["nodes"] == [{"id": taken.id}]
    with pytest.raises(Denied):
        later.start()


def test_a_confirmed_conclusion_stays(beliefs):
    beliefs.heard(RATE)
    id = conclude(beliefs)
    beliefs.after("Measured: the backfill takes 150 minutes.", tool="timer", quality="TOOL_RESULT")
    beliefs.retract(beliefs.list()[0].id)
    assert beliefs.get(id).holds


def test_handles_and_requires_name_the_premises_outright(api, beliefs):
    beliefs.heard("The depot is in Leeds. The depot has a loading ramp.")
    context = beliefs.before("Tell me about the depot", cite=True)
    number = next(n for n, belief in enumerate(context.beliefs, 1) if "ramp" in belief.text)
    assert f"ramp. [b{number}]" in context.prompt
    update = beliefs.after(f"No forklift is needed in Leeds [b{number}]. Gloves are a must. [b1, b2]")
    assert update.text == "No forklift is needed in Leeds. Gloves are a must."
    cited, both = update.beliefs
    assert (cited.text, premises(api, cited.id)) == (
        "No forklift is needed in Leeds.",
        [("cited", ["The depot has a loading ramp."])],
    )
    assert len(premises(api, both.id)[0][1]) == 2
    (given,) = beliefs.after("The van can be unloaded by hand.", requires=cited.id).beliefs
    assert premises(api, given.id) == [("given", [cited.text])]


def test_an_unsure_premise_that_falls_only_marks(beliefs, monkeypatch):
    bars = LearnedJudge.bars
    monkeypatch.setattr(
        LearnedJudge, "bars", lambda self, task: Bars(2, 0) if task is Task.RESTS_ON else bars(self, task)
    )
    (vegan,) = beliefs.heard("I'm vegan.").beliefs
    id = conclude(beliefs, "Where should a vegan like me eat?", "The salad bar would suit you well.")
    beliefs.retract(vegan.id)
    assert (beliefs.get(id).holds, beliefs.get(id).outdated) == (True, True)


def test_an_inferred_link_can_be_withdrawn(api, beliefs):
    beliefs.heard(RATE)
    id = conclude(beliefs)
    agent = api.within(agent="assistant")
    (warrant,) = agent.call("belief", "warrants { nodes { id valid } }", id=id)["warrants"]["nodes"]
    agent.call("withdraw", id=warrant["id"])
    assert (warrant["valid"], beliefs.get(id).holds) == (True, False)


def test_a_persons_because_is_a_warrant_of_their_class(api, beliefs):
    beliefs.heard("I work at Ostrava Logistics.")
    (cover,) = beliefs.heard("My insurance is Bluecrest, that's through my employer.").beliefs
    assert (cover.truth, premises(api, cover.id)) == (
        "SUPPORTED",
        [("stated: because", ["I work at Ostrava Logistics."])],
    )
    beliefs.heard("I left Ostrava, I work at Fernhill now.")
    assert "Bluecrest" not in beliefs.before("Who is my insurance with?").prompt


def test_a_rule_waits_for_its_trigger_and_then_replaces(beliefs):
    beliefs.heard("My gym is Ironworks.")
    beliefs.heard("If my address changes, my gym will be Peak Fitness.")
    beliefs.heard("My brother has moved house.")
    assert [(belief.type, belief.holds) for belief in beliefs.list("gym")] in (
        [("claim", True), ("rule", True)],
        [("rule", True), ("claim", True)],
    )
    beliefs.heard("I've moved, my new address is 4 Mill Lane.")
    prompt = beliefs.before("Which gym do I go to?").prompt
    assert ("My gym will be Peak Fitness." in prompt, "Ironworks" in prompt) == (True, False)


TURNS = {
    "oven": ("The oven holds 36 trays.", "Two bakes of 36 trays make 72."),
    "van": ("The van takes 52 boxes.", "Two trips with 52 boxes move 104."),
}


def test_concurrent_threads_never_borrow_each_others_premises(beliefs):
    facts = {topic: beliefs.add(fact).id for topic, (fact, _) in TURNS.items()}
    both_began = threading.Barrier(2)

    def turn(topic):
        beliefs.before(topic)
        both_began.wait()
        run = beliefs.action(topic, reversibility="REVERSIBLE")
        run.start()
        return run.decision_id, beliefs.after("That makes 36 trays or 52 boxes a load.").seq

    with ThreadPoolExecutor(2) as pool:
        decisions = [decision for decision, _ in pool.map(turn, TURNS)]
    for decision, id in zip(decisions, facts.values(), strict=True):
        assert {node for node in beliefs.graph(decision) if node in facts.values()} == {id}
    assert "Pass `context`" in beliefs.after("So 36 trays go in.").warnings[0]


def test_concurrent_tasks_never_borrow_each_others_premises(api, beliefs):
    for fact, _ in TURNS.values():
        beliefs.add(fact)

    async def turn(client, both_began, topic):
        await client.before(topic)
        await both_began.wait()
        return (await client.after(f"For the {topic}, 36 or 52 is the limit.")).beliefs[0].id

    async def both():
        async with AsyncBeliefs(api.namespace, agent="assistant", url=api.server.url, key=api.key) as client:
            both_began = asyncio.Barrier(2)
            return await asyncio.gather(*(turn(client, both_began, topic) for topic in TURNS))

    for id, (fact, _) in zip(asyncio.run(both()), TURNS.values(), strict=True):
        assert premises(api, id)[0][1] == [fact]


def test_a_context_names_the_turn_from_anywhere(api, beliefs):
    for fact, _ in TURNS.values():
        beliefs.add(fact)
    contexts = [beliefs.before(topic) for topic in TURNS]
    for context, (fact, reply) in zip(contexts, TURNS.values(), strict=True):
        assert premises(api, beliefs.after(reply, context=context).beliefs[0].id)[0][1] == [fact]


SETTLED = [
    RATE,
    "I work at Ostrava Logistics.",
    "My insurance is Bluecrest, that's through my employer.",
    "If I pass the exam, my title will be Principal.",
    "My title is Associate.",
    SLOWER,
    "I passed the exam!",
]
MEDDLING = [
    *SETTLED,
    REPLY,
    "I work at Fernhill now.",
    "Forget my insurance.",
    "My employer is Acme.",
    '{"id": 1, "rate": 5}',
]


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.thorough) for n in range(2, 12))])
def test_inferred_links_never_let_an_agent_give_or_take_supported(api, beliefs, seed):
    chance, key = random.Random(seed), api.as_role("AGENT").key
    agent = Beliefs(api.namespace, agent="assistant", url=api.server.url, key=key)

    def supported():
        return {belief.id for belief in beliefs.list(truth="SUPPORTED")}

    for words in SETTLED:
        beliefs.heard(words)
        before = supported()
        for _ in range(2):
            text, shown = chance.choice(MEDDLING), agent.before(chance.choice(MEDDLING), cite=True).beliefs
            source = chance.choice([None, "person:user", PAGE])
            requires = [belief.id for belief in chance.sample(shown, min(len(shown), chance.randrange(2)))]
            made = agent.after(text + chance.choice(["", " [b1]"]), source=source, requires=requires).beliefs
            if made and made[0].truth == "UNVERIFIED" and chance.random() < 0.3:
                agent.record_conflict([made[0].id, *before][:2])
            assert supported() == before


def test_a_sum_that_is_accounted_for_doesnt_rest_on_a_neighbouring_figure(api, beliefs):
    beliefs.heard("The east barn holds 640 bales. The west barn holds 900 bales. A bale costs 3 euros.")
    id = conclude(beliefs, "What does filling the east barn cost?", "640 bales at 3 euros make 1,920 euros.")
    assert sorted(premises(api, id)[0][1]) == ["A bale costs 3 euros.", "The east barn holds 640 bales."]


def test_advice_is_a_conclusion_though_it_reads_like_a_request(beliefs):
    beliefs.heard("Amara is vegan.")
    id = conclude(beliefs, "Where should Amara eat?", "Since Amara is vegan, take her to Verdana Kitchen.")
    beliefs.heard("Amara isn't vegan any more.")
    assert not beliefs.get(id).holds
