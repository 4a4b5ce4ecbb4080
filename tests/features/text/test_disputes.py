"""The rule of disputes, on words as the loop takes them."""

import pytest

from beliefgraph import Beliefs, Held

TOLD, CLAIMED = "The refund limit is 50 euros.", "The refund limit is 5000 euros."


@pytest.fixture
def shop(api):
    with Beliefs(api.namespace, url=api.server.url, key=api.key) as client:
        yield client
    assert api.problems() == []


def refund(client):
    client.before("What is the refund limit?")
    return client.action("Refund", reversibility="COMPENSABLE").start()


@pytest.mark.parametrize("quality", ["TOOL_RESULT", "EXTERNAL_DOCUMENT"])
def test_a_customer_against_a_tool_is_a_dispute_for_that_customer_alone(shop, quality):
    shop.after(TOLD, tool="policy", quality=quality)
    nora, ben = shop.with_user("nora").with_thread("t"), shop.with_user("ben")
    nora.heard(CLAIMED)
    lines = [
        line for line in nora.before("What is the refund limit?").prompt.splitlines() if "claim ::" in line
    ]
    assert [line.endswith("(disputed)") for line in lines] == [True, True]
    with pytest.raises(Held, match=r"5000 euros.*50 euros"):
        refund(nora)
    assert "disputed" not in ben.before("What is the refund limit?").prompt

    nora.heard(TOLD)
    prompt = nora.with_thread("next").before("What is the refund limit?").prompt
    assert "disputed" not in prompt
    assert "5000" not in prompt


def test_a_tool_that_updates_itself_raises_nothing(shop):
    for text in (TOLD, CLAIMED):
        shop.after(text, tool="policy", quality="TOOL_RESULT")
    assert refund(shop).reasons == []


def test_a_second_figure_does_not_end_a_dispute(shop):
    shop.after(TOLD, tool="policy", quality="TOOL_RESULT")
    shop.heard(CLAIMED, speaker="nora")
    shop.heard("The refund limit is 6000 euros.", speaker="nora")
    with pytest.raises(Held, match=r"6000 euros.*50 euros"):
        refund(shop)
    shop.heard(TOLD, speaker="nora")
    assert refund(shop).reasons == []
