"""Getting a key into a browser, what the server hands to one, and the console."""

import json
import re
import stat
import webbrowser
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from beliefgraph.cli.explorer import commands
from tests.support.api import fact


def exchange(server, path, bearer):
    return server.http.post(path, headers={"Authorization": f"Bearer {bearer}"})


def test_open_signs_a_browser_in_once(visitor, release, server, tmp_path, monkeypatch):
    launched = []
    monkeypatch.setattr(webbrowser, "open", lambda address: launched.append(address) or True)
    environment = {"BELIEFGRAPH_URL": server.url, "BELIEFGRAPH_KEY": release.key}
    arguments = ["migrate", "-n", release.namespace, "--data-dir", str(tmp_path), "--json"]
    link = json.loads(CliRunner().invoke(commands, arguments, env=environment).stdout)["url"]
    file = tmp_path / "open.html"
    assert launched == [file.as_uri()]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert release.key not in link + file.read_text()

    page = visitor.page
    page.goto(launched[0], wait_until="commit")
    expect(page.locator("h1")).to_have_text("Migrate the orders")
    assert page.url == f"{server.url}/#/record?ns={release.namespace}&id=migrate"
    assert exchange(server, "/tickets/redeem", link.partition("ticket=")[2]).status_code == 401
    assert page.context.storage_state() == {"cookies": [], "origins": []}

    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("h1")).to_have_text("Migrate the orders")
    other.get_by_role("button", name="Menu").click()
    other.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("API key")).to_be_visible()
    expect(other.get_by_label("API key")).to_be_visible()


def test_a_pasted_key_works_until_it_is_revoked(visitor, release):
    reader, page = release.as_role("READER"), visitor.page
    page.goto(f"{visitor.url}/#/?ticket=spent")
    expect(page.get_by_role("alert")).to_contain_text("Run `beliefgraph open` again")
    for key, answer in (("wrong", "unknown or was revoked"), (reader.key, "Migrate the orders")):
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
        expect(page.locator("body")).to_contain_text(answer)

    release.call("revokeKey", id=reader.key_id)
    expect(page.get_by_label("API key")).to_be_visible()
    visitor.complaints[:] = [complaint for complaint in visitor.complaints if "401" not in complaint]


def test_a_ticket_goes_to_one_taker_and_hides_its_key(api, server):
    reader = api.as_role("READER")
    ticket = exchange(server, "/tickets", reader.key).json()["ticket"]
    stored = str(api.cypher("MATCH (ticket:Ticket) RETURN properties(ticket)"))
    assert not any(secret in stored for secret in (ticket, reader.key, reader.key.encode().hex()))
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: exchange(server, "/tickets/redeem", ticket).json(), range(6)))
    assert [reply["key"] for reply in replies if "key" in reply] == [reader.key]


def test_a_ticket_needs_a_key_and_expires(api, server, clock):
    assert exchange(server, "/tickets", "wrong").status_code == 401
    ticket = exchange(server, "/tickets", api.key).json()["ticket"]
    assert exchange(server, "/graphql", ticket).status_code == 401
    clock.advance(minutes=3)
    assert exchange(server, "/tickets/redeem", ticket).status_code == 401


@pytest.mark.parametrize("path", ["/", "/graphql", "/static/main.js"])
def test_pages_come_under_a_strict_policy(server, path):
    reply = server.http.get(path)
    policy = reply.headers["content-security-policy"]
    assert reply.status_code == 200
    assert "default-src 'none'" in policy
    assert "trusted-types 'none'" in policy
    assert not re.search(r"unsafe|\*|https?:|data:", policy)


def test_only_the_explorers_own_files_are_served(server):
    assert server.http.get("/static/%2e%2e/pages.py").status_code == 404


@pytest.mark.thorough
def test_the_console_documents_runs_and_subscribes(visitor, release):
    page = visitor.sign_in(release)
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="GraphQL console").click()
    reply, run = page.get_by_label("Reply"), page.get_by_role("button", name="Run")

    page.get_by_role("button", name="Use slice", exact=True).click()
    run.click()
    expect(reply).to_contain_text("The backup is complete")
    page.get_by_role("link", name="Slice!", exact=True).click()
    expect(page.locator(".documentation")).to_contain_text("within a budget of tokens")

    page.get_by_label("Search the schema").fill("eraseNamespace")
    page.get_by_role("button", name="Use eraseNamespace").click()
    page.keyboard.press("Control+Enter")
    expect(reply).to_contain_text("baseSeq")
    assert release.truth("backup") == "SUPPORTED"

    release.claim(fact("late"))
    feed = "subscription($scope: Scope!) { revisions(scope: $scope, afterSeq: 3) { targetId } }"
    page.get_by_label("Variables").fill(json.dumps({"scope": release.scope}))
    page.get_by_label("Operation", exact=True).fill(feed)
    run.click()
    expect(reply).to_contain_text('"targetId": "late"')
