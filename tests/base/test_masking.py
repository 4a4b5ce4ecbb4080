import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beliefgraph.base.masking import MASK, is_secret, mask

OPAQUE = "Zq7" * 12


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("The admin password is {}.", "hunter2"),
        ("The admin password is {} and the site is slow.", "swordfish"),
        ("my password is {}", "correct horse battery staple"),
        ("My password's {}, don't tell anyone", "Tr0ub4dor&3"),
        ("The wifi password for the Leeds office is {}", "blue-tiger-moon"),
        ("The password is now {}", "Summer2026!"),
        ('the passphrase is "{}", ok?', "we all live here"),
        ("The root password is '{}'.", "letmein"),
        ("I changed my password to {} yesterday", "p@ssw0rd"),
        ("The password was reset to {}.", "Marmalade"),
        ("Password changed from {0} to {0}.", "abc12345"),
        ("Log in as admin with password {} and look.", "s3cr3tpw"),
        ("{} is the admin password", "hunter22"),
        ("password: {}", "swordfish"),
        ("Password: {} and user: nora", "swordfish"),
        ("the password I use for everything is {}", "Fluffy99"),
        ("Here's my password, it's {}", "Rover2020"),
        ("The admin password is {}", "Spring"),
        ("The password is:\n  {}\nThanks", "hunter2"),
        ("pw is {}", "84629173"),
        ("My PIN is {}.", "4821"),
        ("the verification code is {}", "493 201"),
        ("CVV {}", "4821"),
        ("Our API key is {}, for staging.", "9f8e7d6c5b4a39281706f5e4d3c2b1a0"),
        ("use token {} for the call", "a8Fk29xLm0Qz"),
        ("The client secret for billing is {}", OPAQUE),
        ("My card number is {}, expiring in May", "4111 1111 1111 1111"),
        ("here you go: {}", "bg_" + OPAQUE),
        ("here you go: {}", "ntn_" + OPAQUE),
        ("here you go: {}", "sk-proj-" + OPAQUE),
        ("see https://example.org/report?access_token={}&page=2", OPAQUE),
    ],
)
def test_the_secret_goes_and_the_rest_of_the_sentence_stays(template, secret):
    masked = mask(template.format(secret))
    assert masked == template.format(MASK)
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my password",
        "I forgot my password and my order number is 48213907.",
        "My password is wrong.",
        "My password is not working",
        "The password is too short",
        "The password is case-sensitive.",
        "The password is case sensitive",
        "The password is 12 characters long.",
        "The password is stored in the vault.",
        "The password was changed yesterday.",
        "My password is expired, can you reset it?",
        "The password is the same as before",
        "The password is Nora's birthday.",
        "The deadline to change your password is Friday.",
        "The ticket about my password is INC-48213.",
        "I changed my password to something stronger.",
        "I reset my password to regain access.",
        "Forgot password: click the link in the mail.",
        "The password reset link is https://example.org/reset",
        "Send the password to nora@example.org",
        "I use 1Password as my password manager",
        "The secret docker-compose2.yml was deleted.",
        "password:\n  valueFrom: vault",
        "The secret is butter.",
        "The secret: be kind to people.",
        "The key is PROJ-1234 and the primary key is customer_id.",
        "The token is valid for 3600 seconds.",
        "The token limit is 128000.",
        "My PIN code is 560001 and the LED pin is 13.",
        "The discount code is SAVE2026 and the door is blue.",
        "Order 4111111111111111 has shipped, tracking 1Z999AA10123456784.",
        "The card was charged for order 4000123412341235.",
        "Commit 3426aa8f0c1d4e5b6a79881726354a5b6c7d8e9f fixed it.",
        "The id is 550e8400-e29b-41d4-a716-446655440000, customer cus_NffrFeUfNV2Hib.",
        "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
        "Authorization: pending",
        "We use sk-learn and the task-runner-for-the-2nd-stage.",
        '{"token": "USDC", "token_id": 88213, "next_page_token": "CiAKGjBp", "boarding_pass": "BA2490"}',
        '{"password": "", "name": "Nora", "has_password": true, "credentials": ["MD"], "cookie": "ginger"}',
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
@pytest.mark.parametrize(
    "fields",
    [
        {"password": 4821},
        {"password": 'a"b, c'},
        {"apiKey": "abc"},
        {"accessToken": OPAQUE},
        {"Cookie": "session=abc"},
        {"Authorization": f"Bearer {OPAQUE}"},
    ],
)
def test_a_secret_field_is_masked_and_its_neighbours_stay(fields, separators):
    masked = json.loads(mask(json.dumps([{"id": 7} | fields, {"id": 8}], separators=separators)))
    assert masked[0].pop("id") == 7
    assert masked[1] == {"id": 8}
    assert [value.removeprefix("Bearer ") for value in masked[0].values()] == [MASK]


_WORDS = "password|token|pin|card|cookie|is|to|changed|the|hunter2|4821|swordfish|:|=|,|'|\"|\\|\n|a=b|[|}"
_TEXTS = st.lists(st.sampled_from(_WORDS.split("|")), max_size=6).flatmap(
    lambda words: st.sampled_from([" ".join(words), "".join(words)])
)


@given(st.dictionaries(_TEXTS, _TEXTS | st.integers() | st.lists(_TEXTS, max_size=2), max_size=3))
def test_json_stays_json(record):
    assert isinstance(json.loads(mask(json.dumps(record))), dict)


def test_a_field_s_name_can_make_a_secret():
    assert is_secret("admin password", "swordfish")
    assert not is_secret("password policy", "strict")
