import json

import pytest

from beliefgraph import BadInput, Forbidden, NotFound
from beliefgraph.base.identity import claim_identity, fingerprint
from beliefgraph.base.scope import Layer
from beliefgraph.store.codec import layer_key
from tests.support.client import client_of
from tests.support.storage import places_of


@pytest.fixture
def nora(api):
    with client_of(api, agent="support", user="nora", thread="one") as client:
        yield client


def texts(client):
    return " ".join(belief.text for belief in client.list(holds=True))


def test_an_absent_user_adds_nothing_to_stored_keys():
    assert layer_key("shop", Layer("a", "t")) == f"l{fingerprint('shop', 'a', 't')}0"
    assert claim_identity(Layer("a"), "x", "s", "p", "v") == fingerprint("a", None, "s", "p", "v", None)
    assert layer_key("shop", Layer(user="t")) != layer_key("shop", Layer(thread="t"))


def test_a_users_words_outlast_the_thread_and_reach_nobody_else(nora):
    (said,) = nora.heard("I live in Porto.").beliefs
    (aside,) = nora.heard("The van is red.", speaker="omar").beliefs
    noted = nora.add("The ticket is urgent.")
    assert [(b.user, b.thread) for b in (said, aside, noted)] == [("nora", None), *[("nora", "one")] * 2]
    assert [belief.id for belief in nora.list(source="person:nora")] == [said.id]

    assert "Porto" in nora.with_thread("two").before("Where does Nora live?").prompt
    assert "urgent" not in texts(nora.with_thread("two"))
    for other in (nora.with_user("omar"), nora.with_user("omar").with_thread("one"), nora.with_user(None)):
        assert other.before("Where does Nora live?").prompt == ""
        assert other.list() == []


def test_a_thread_takes_back_and_erases_its_users_words_but_not_another_threads(nora):
    (said,) = nora.heard("I live in Porto.").beliefs
    elsewhere = nora.with_thread("two").add("The ticket is urgent.")
    assert nora.what_if(said.id).change_count == 1
    assert nora.retract(said.id).beliefs[0].truth == "RETRACTED"
    assert nora.reinstate(said.id).beliefs[0].truth == "SUPPORTED"
    with pytest.raises(BadInput, match="belongs to"):
        nora.remove(elsewhere.id)
    with pytest.raises(NotFound):
        nora.with_user("omar").remove(said.id)
    nora.remove(said.id)
    nora.heard("I drive a Volvo.")
    nora.add("The Volvo is old.", source="person:nora")
    assert len(nora.remove_where(source="person:nora").beliefs) == 2
    assert texts(nora.with_thread("two")) == "The ticket is urgent."


def test_reset_takes_narrower_layers_only_when_told_to(beliefs, nora):
    nora.heard("I live in Porto.")
    nora.add("The ticket is urgent.")
    for wider in (beliefs, nora.with_user(None), nora.with_thread(None)):
        with pytest.raises(BadInput, match="recursive"):
            wider.reset()
    assert len(nora.list()) == 2
    nora.reset()
    assert "Porto" in texts(nora)
    # What was erased already stands in nobody's way.
    nora.with_thread(None).reset()
    assert nora.list() == []


def test_erasing_a_user_takes_them_from_under_every_agent(api, beliefs, nora):
    nora.heard("I live in Porto.")
    nora.add("The ticket from Porto is urgent.")
    beliefs.with_user("nora").heard("I swim in Porto.")
    omar = nora.with_user("omar")
    omar.heard("I live in Leeds.")
    beliefs.erase_user("nora")
    assert places_of(api, "Porto", "person:nora") == []
    assert "Leeds" in texts(omar)
    assert api.problems() == []


def test_a_key_that_is_pinned_to_a_user_reads_the_wider_layers_and_writes_only_theirs(api, nora):
    nora.with_user(None).add("The shop opens at nine.")
    nora.with_user(None).with_thread("staff").add("The safe is behind the till.")
    nora.with_user("omar").heard("I live in Leeds.")
    pinned = api.as_role("OWNER", user="nora")
    own = client_of(pinned, agent="support", user="nora", thread="one")
    own.heard("I live in Porto.")
    assert len(own.list()) == 2
    assert "omar" not in json.dumps(pinned.call("scopes", "nodes { user }"))
    for refused in (
        lambda: own.with_user("omar").list(),
        lambda: own.with_user(None).with_thread("staff").list(),
        lambda: own.with_user(None).add("The shop is shut."),
        lambda: own.erase_user("omar"),
    ):
        with pytest.raises(Forbidden, match="pinned"):
            refused()
    with pytest.raises(Exception, match="FORBIDDEN"):
        pinned.as_role("READER")
