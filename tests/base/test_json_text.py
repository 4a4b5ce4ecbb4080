import pytest

from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import MAX_DEPTH, parse_json


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r'"a\ud83db"', "a\ufffdb"),
        (r'{"\udc00": "\ud83d\ude42"}', {"\ufffd": "🙂"}),
        (r'"\\ud83d"', r"\ud83d"),
        (r'"\\\ud83d\ud83d\ude42"', "\\\ufffd🙂"),
    ],
)
def test_only_lone_surrogates_are_replaced(text, value):
    assert parse_json(text, "f") == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n "a": 1 // note\n}', "f, line 11, column 9: .*comments"),
        ('{"a": [1,]}', "comma before a closing"),
        ("{\n<<<<<<< HEAD\n}", "line 11, column 1: .*merge conflict"),
        ("```json\n{}\n```", "code fence"),
        ("{} {}", "column 4: more text follows"),
        ("{'a': 1}", "column 2: .*double quotes"),
        ('{"a": "b\nc"}', "line break"),
        (" ", "no JSON"),
        ("9" * 5000, "too many digits"),
        ("[" * 100_000, "nested"),
        ("[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1), "nested"),
    ],
    ids=range(11),
)
def test_damage_is_named_with_its_place(text, message):
    with pytest.raises(BadInput, match=message):
        parse_json(text, "f", line=10)


def test_json_cut_anywhere_is_called_cut_off():
    text = r'{"a": [true, null, -1.5e3], "b": "caf\u00e9 \" x"}'
    for end in range(1, len(text)):
        with pytest.raises(BadInput, match="cut off"):
            parse_json(text[:end], "f")


def test_numbers_and_pairs_can_be_kept_as_written():
    pairs = parse_json('{"a": 1.10, "a": 2}', "f", build_object=list, build_number=str)
    assert pairs == [("a", "1.10"), ("a", "2")]
