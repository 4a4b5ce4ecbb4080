"""The report on an action, from its decision to what has changed since."""

from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.support.api import Refused, derived, fact, seen

STRUCTURE = """seq head truncated slice { text } decision { choice } actions { id outcomes { result } }
  checkpoints { occasion revision { actor reason } action { verdict }
    beliefs { id truth evidence { totalCount } } disputes { kind } }
  changes { belief { id } before after why }"""
HOSTILE = (
    "<img src=x onerror=alert(1)> **bold** [link](https://evil.example) | cell\n# Heading `code` _it_ &amp;"
)


def decide(api, *beliefs, **more):
    decision = {"id": "buy", "question": "Buy?", "choice": "Buy Acme", "reliesOn": beliefs}
    api.call("decide", decision=decision | more)
    action = {"id": "pay", "intent": "Pay the deposit", "decision": "buy", "reversibility": "IRREVERSIBLE"}
    api.call("proposeAction", action=action)


@pytest.fixture
def paid(api):
    api.claim(fact("revenue", source="ledger"), derived("fair", "revenue"), fact("trivia"))
    decide(api, "fair")
    api.claim({"id": "revenue", "evidence": [seen("blog", "EXTERNAL_DOCUMENT", stance="CONTRADICTS")]})
    api.call("approveAction", id="pay", reason="The blog is a rival's")
    api.claim({"id": "revenue", "evidence": [seen("ledger")]})
    api.call("startAction", id="pay")
    api.call("recordOutcome", action="pay", result="SUCCESS", detail="Wire 7")
    api.call("quarantineSource", source="ledger", reason="It was forged")
    return api


def test_it_gives_each_moment_as_it_stood(paid):
    report = paid.as_role("READER").call("report", STRUCTURE, id="pay")
    assert [
        (
            c["occasion"],
            c["beliefs"][1]["truth"],
            c["beliefs"][1]["evidence"]["totalCount"],
            len(c["disputes"]),
        )
        for c in report["checkpoints"]
    ] == [
        ("DECISION", "SUPPORTED", 1, 0),
        ("APPROVAL", "SUPPORTED", 2, 1),
        ("START", "SUPPORTED", 3, 0),
        ("NOW", "CONTRADICTED", 3, 0),
    ]
    approval = report["checkpoints"][1]
    assert (approval["action"], approval["revision"]["reason"]) == (
        {"verdict": "HOLD"},
        "The blog is a rival's",
    )
    assert report["actions"] == [{"id": "pay", "outcomes": [{"result": "SUCCESS"}]}]
    last = [change for change in report["changes"] if change["belief"]["id"] == "fair"][-1]
    assert last["after"] == "UNSUPPORTED"
    assert 'the source ledger: quarantined ("It was forged")' in last["why"]
    assert report["head"] == paid.call("audit", "head")["head"]


def test_its_text_says_what_an_auditor_asks_and_invents_no_slice(paid):
    report = paid.call("report", "text slice { text }", id="pay")
    for words in (
        "ended in SUCCESS",
        "with the approval of owner",
        "now undermined: fair is UNSUPPORTED",
        "Wire 7",
    ):
        assert words in report["text"]
    assert report["slice"] is None
    assert "No slice was recorded" in report["text"]
    assert "trivia" not in report["text"]


def test_a_slice_that_the_decider_named_is_given(api):
    api.claim(fact("a"), fact("trivia"))
    decide(api, "a", slice={})
    assert "claim :: Fact trivia is so." in api.call("report", "text", id="buy")["text"]


def test_a_past_report_stays_as_it_was(paid):
    then = paid.call("report", "seq head checkpoints { occasion } changes { why }", id="pay")
    paid.call("releaseSource", source="ledger")
    assert (
        paid.call(
            "report", "seq head checkpoints { occasion } changes { why }", id="pay", asOf={"seq": then["seq"]}
        )
        == then
    )
    assert paid.call("audit", "problems", head=then["head"]) == {"problems": []}


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.words = [], ""
        self.feed(page)

    def handle_starttag(self, tag, _):
        self.tags.append(tag)

    def handle_data(self, data):
        self.words += data


def test_stored_text_stays_text_in_both_forms(api, server):
    pages = []
    for text in ("Plain words", HOSTILE):
        api = type(api)(server, {"namespace": f"{api.namespace}-{len(pages)}"})
        api.claim({"id": "a", "text": text, "evidence": [seen(text, excerpt=text)]})
        decide(api, "a", choice=text, rationale=text, slice={})
        api.call("rejectAction", id="pay", reason=text)
        report = api.call("report", "text html", id="pay")
        pages.append([Tags(MarkdownIt().enable("table").render(report["text"])), Tags(report["html"])])
    for plain, hostile in zip(*pages, strict=True):
        assert hostile.tags == plain.tags
        assert hostile.words.count(" ".join(HOSTILE.split())) == plain.words.count("Plain words") > 5


def test_it_leaves_out_what_is_secret_or_erased(api):
    api.claim(fact("a", "The QUOKKA is paid"), {"id": "spy", "text": "ZANZIBAR", "sensitivity": "SECRET"})
    decide(api, "a")
    api.claim({"id": "spy", "evidence": [seen("ZANZIBAR", "EXTERNAL_DOCUMENT")]})
    api.call("recordConflict", "__typename", claims=["a", "spy"], description="ZANZIBAR")
    assert "ZANZIBAR" in api.call("report", "text", id="pay")["text"]
    shown = str(
        api.as_role("READER", clearance="INTERNAL").call("report", f"text html {STRUCTURE}", id="pay")
    )
    assert "ZANZIBAR" not in shown
    assert "spy" not in shown
    api.call("erase", ids=["a"])
    assert "QUOKKA" not in str(api.call("report", f"text html {STRUCTURE}", id="pay"))
    with pytest.raises(Refused, match="BAD_INPUT"):
        api.call("report", "text", id="spy")
