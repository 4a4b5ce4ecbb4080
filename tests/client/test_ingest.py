import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage, messages_to_dict
from openai.types.chat import ChatCompletionMessage

from beliefgraph import AsyncBeliefs, BadInput
from beliefgraph.client.messages import read_messages
from tests.support.client import client_of

SAID, REPLY, RESULT = (
    "My kettle arrived broken.",
    "I am a helpful assistant.",
    '{"order_id": 7, "paid": true}',
)
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
CALL = {"id": "c1", "type": "function", "function": {"name": "orders", "arguments": "{}"}}
LANGCHAIN = [
    SystemMessage("Be brief."),
    HumanMessage("A summary of the talk.", additional_kwargs={"lc_source": "summarization"}),
    HumanMessage([SAID, IMAGE]),
    AIMessage("", tool_calls=[{"id": "c1", "name": "orders", "args": {}}]),
    ToolMessage(RESULT, tool_call_id="c1"),
    ToolMessage("Timed out.", tool_call_id="c2", status="error"),
    AIMessage([{"type": "reasoning", "reasoning": "Hmm."}, {"type": "text", "text": REPLY}]),
]
FORMATS = {
    "chat completions": [
        {"role": "system", "content": "Be brief."},
        {"role": "developer", "content": [{"type": "text", "text": "Be kind."}]},
        {"role": "user", "content": [{"type": "text", "text": SAID}, IMAGE]},
        ChatCompletionMessage(role="assistant", content=None, tool_calls=[CALL]),
        {"role": "tool", "tool_call_id": "c1", "content": RESULT},
        {"role": "assistant", "content": REPLY, "tool_calls": None},
    ],
    "responses": [
        {"role": "user", "content": [{"type": "input_text", "text": SAID}]},
        {"type": "reasoning", "summary": [], "content": [{"type": "reasoning_text", "text": "Hmm."}]},
        {"type": "web_search_call", "id": "w1"},
        {"type": "function_call", "id": "f1", "call_id": "c1", "name": "orders", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c1", "output": RESULT},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": REPLY}]},
    ],
    "anthropic": [
        {"role": "user", "content": SAID},
        {
            "role": "assistant",
            "content": [
                {"type": "thinking", "thinking": "Hmm."},
                {"type": "tool_use", "id": "c1", "name": "orders"},
            ],
        },
        {
            "role": "user",
            "content": [
                {"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": RESULT}]},
                {"type": "tool_result", "tool_use_id": "c2", "content": "Timed out.", "is_error": True},
            ],
        },
        {"role": "assistant", "content": [{"type": "text", "text": REPLY}]},
    ],
    "langchain": LANGCHAIN,
    "langchain, stored": messages_to_dict(LANGCHAIN),
    "langchain, serialised": json.loads(json.dumps([dumpd(message) for message in LANGCHAIN])),
}


def talk(*texts):
    return [("assistant" if at % 2 else "user", text) for at, text in enumerate(texts)]


def added(beliefs, messages, **options):
    return [update.text for update in beliefs.ingest(messages, **options)]


def stored(api):
    rows = api.call("observations", "nodes { source quality scope { thread } }", layers=["ALL"])["nodes"]
    return [(row["source"], row["quality"], row["scope"]["thread"]) for row in rows]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_reads_the_same(name):
    found = [message[:3] for message in read_messages(FORMATS[name]) if message.text and not message.failed]
    assert found == [("person", SAID, None), ("result", RESULT, "orders"), ("reply", REPLY, None)]


def test_each_role_has_its_class_and_any_client_adds_only_what_is_new(api):
    layer = {"user": "nora", "thread": "1"}
    assert added(client_of(api, **layer), FORMATS["chat completions"][:4]) == [SAID]
    other = client_of(api.as_role("HARNESS"), AsyncBeliefs, **layer)
    assert [update.text for update in asyncio.run(other.ingest(FORMATS["anthropic"]))] == [RESULT, REPLY]
    assert [added(client_of(api, **layer), messages) for messages in FORMATS.values()] == [[]] * len(FORMATS)
    assert stored(api) == [
        ("person:nora", "HUMAN_ASSERTION", None),
        ("tool:orders", "TOOL_RESULT", "1"),
        ("agent", "MODEL_INFERENCE", "1"),
    ]
    assert added(client_of(api, user="nora", thread="2"), talk(SAID)) == [SAID]
    assert api.problems() == []


@pytest.mark.parametrize("thread", [None, "1"])
def test_words_said_again_are_new_and_a_window_is_not(beliefs, thread):
    beliefs = beliefs.with_thread(thread)
    whole = talk("Yes.", "Noted.", "No.", "Noted.", "Yes.", "Noted.", "No.")
    for end in range(1, len(whole) + 1):
        assert added(beliefs, whole[max(0, end - 4) : end]) == [whole[end - 1][1]]
    assert added(beliefs, whole) == added(beliefs, whole[:3]) == added(beliefs, whole[-2:]) == []
    assert added(beliefs, [whole[0], *whole[4:], ("assistant", "Bye.")]) == ["Bye."]


def test_an_edit_is_new_and_so_is_another_conversation_with_the_same_small_talk(beliefs):
    beliefs.ingest(talk("Hi.", "Hello.", "Blue.", "Noted."))
    assert added(beliefs, talk("Hi.", "Hello.", "Green.", "Noted.")) == ["Green.", "Noted."]
    assert added(beliefs, talk("Hey.", "Hello.", "Blue.")) == ["Hey.", "Hello.", "Blue."]


def test_an_id_or_a_time_tells_equal_messages_apart(beliefs):
    marks = [{"id": "a"}, {"id": "b"}, {"id": "a"}, {"at": "2026-03-09T10:00Z"}, {"at": "2026-03-09T10:00Z"}]
    counts = [len(beliefs.ingest([{"role": "user", "content": SAID} | mark])) for mark in marks]
    assert counts == [1, 1, 0, 1, 0]


def test_one_list_from_several_callers_at_once_is_stored_once(api):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: client_of(api).ingest(talk(SAID, REPLY)), range(3)))
    assert len(stored(api)) == 2


def test_a_reply_rests_on_a_message_that_an_earlier_call_stored(api):
    messages = talk("My locker code is 4417.", "Your locker code is 4417.")
    (said,) = client_of(api).ingest(messages[:1])[0].beliefs
    beliefs = client_of(api)
    beliefs.ingest(messages)
    beliefs.retract(said.id)
    assert beliefs.list(holds=True) == []


def test_an_erased_message_does_not_come_back_but_a_reset_begins_again(api, beliefs):
    messages = talk("My salary is 61,000.", "Thanks!", "My cat is called Miso.", "Lovely!")
    updates = beliefs.ingest(messages)
    beliefs.remove([belief.id for update in updates[::2] for belief in update.beliefs])
    assert added(beliefs, [*messages, ("user", SAID)]) == [SAID]
    beliefs.reset()
    assert len(beliefs.ingest(messages)) == len(messages)
    assert api.problems() == []


def test_names_are_speakers_and_tools_have_the_class_that_is_given(api):
    results = [
        {"role": "tool", "name": name, "content": "Open."} for name in ("web", "clock", "orders", None)
    ]
    people = [{"role": "user", "name": name, "content": SAID} for name in ("Nora", "omar")]
    client_of(api, user="nora", thread="1").ingest(
        people + results, tools={"web": "EXTERNAL_DOCUMENT", "clock": None}
    )
    assert stored(api) == [
        ("person:nora", "HUMAN_ASSERTION", None),
        ("person:omar", "HUMAN_ASSERTION", "1"),
        ("tool:web", "EXTERNAL_DOCUMENT", "1"),
        ("tool:orders", "TOOL_RESULT", "1"),
    ]


@pytest.mark.parametrize(
    "bad",
    [
        "Hello",
        None,
        {"content": "Hello"},
        {"role": "usr", "content": "Hello"},
        {"type": "usr", "content": "Hello"},
        {"role": "user", "content": 7},
        {"role": "user", "content": "Hello", "at": "2026-03-09"},
    ],
)
def test_a_list_with_a_bad_message_stores_nothing(api, beliefs, bad):
    with pytest.raises(BadInput, match="Message 2"):
        beliefs.ingest([("user", SAID), bad])
    with pytest.raises(BadInput, match="list of messages"):
        beliefs.ingest(bad)
    assert stored(api) == []
