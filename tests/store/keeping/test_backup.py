"""Backups are whole and of one commit, and a restore stores all of one or nothing."""

import gzip
import hashlib
import json
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from beliefgraph.base.errors import Unavailable
from beliefgraph.base.scope import SPACE
from beliefgraph.store import batches, codec, stages
from beliefgraph.store.backup import copying, file, restoring
from beliefgraph.store.database import Database
from beliefgraph.store.embeddings import Embeddings
from tests.store.keeping import graphs, story
from tests.store.keeping.graphs import graph, lose
from tests.support.api import Api, Refused, derived, fact
from tests.support.command_line import CommandLine
from tests.support.loopback import http_server
from tests.support.processes import eventually


@pytest.fixture
def cli(api, monkeypatch, capsys):
    return CommandLine(api, monkeypatch, capsys)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "shop.backup"


@pytest.fixture
def other(api):
    return Api(api.server, {"namespace": f"{api.namespace} \N{SECTION SIGN}&copy"})


@pytest.fixture
def small(api, cli, path):
    """A backup of two commits."""
    api.claim(fact("a"), derived("b", "a"))
    api.call("retract", id="a", reason="Wrong.")
    cli.text("backup", path)
    return path


def head(api):
    return api.call("audit", "seq head problems")


def without_embeddings(nodes):
    """A server that has a model adds them in the background."""
    return {node: count for node, count in nodes.items() if "'Embedding'" not in node}


def test_a_lost_namespace_comes_back_node_for_node(api, cli, path, monkeypatch):
    # A server that has its model would embed in the background, and could replace the embedding below.
    monkeypatch.setattr(api.server.engine.meanings, "_save", lambda *_: None)
    story.tell(api)
    database = api.server.engine.database
    Embeddings(database, api.namespace, "another-model").put(
        [("rumour", "Refunds are unlimited.", b"\0\xff")]
    )
    assert not graphs.missing_kinds(graphs.dump(database, graphs.OF_NAMESPACE, namespace=api.namespace))
    audit, before, lines = head(api), graph(api), api.lines(layers=["ALL"], budget=2000)
    told = {"file": str(path), "namespace": api.namespace, "seq": audit["seq"], "head": audit["head"]}
    assert cli.json("backup", path) == told
    assert (stat.S_IMODE(path.stat().st_mode), list(path.parent.iterdir())) == (0o600, [path])

    lose(api)
    assert cli.json("restore", path) == told
    assert graph(api) == before
    assert b'"another-model"' in gzip.decompress(path.read_bytes())
    assert (head(api), api.lines(layers=["ALL"], budget=2000)) == (audit, lines)
    assert story.first_writes(api) == (1, 1)
    assert api.claim(derived("later", "cache"))["seq"] == audit["seq"] + 1
    assert api.problems() == []


def test_a_copy_under_another_name_keeps_the_chain_and_goes_its_own_way(api, cli, small, other):
    audit, before = head(api), graph(api)
    cli.text("restore", small, "--namespace", other.namespace)
    assert head(other) == audit
    other.call("reinstate", id="a")
    assert (len(other.lines()), other.problems()) == (2, [])
    assert len(other.call("beliefs", "nodes { id }", filter={"text": "conclusion follows"})["nodes"]) >= 1
    assert (api.lines(), without_embeddings(graph(api))) == ([], without_embeddings(before))

    audit = head(other)
    cli.text("backup", small, "-n", other.namespace)
    lose(other)
    cli.text("restore", small)
    assert head(other) == audit


def meanwhile(api, monkeypatch, *steps):
    """Takes each step after one of the backup's rounds."""
    left, open_round = list(steps), copying._Copy._open_round

    def then_step(copy):
        open_round(copy)
        if left:
            left.pop(0)()
        return copying._FEW + len(left)

    monkeypatch.setattr(copying._Copy, "_open_round", then_step)
    return left


def test_what_moves_on_or_is_erased_during_a_backup_is_in_it_as_it_ends(api, cli, path, monkeypatch):
    api.call("declarePredicate", "seq", predicate="p", singleValued=True)
    api.claim(
        fact("a"), derived("b", "a"), fact("gone"), fact("v1", subject="s", predicate="p", value="1"),
        fact("v2", subject="s", predicate="p", value="2"), fact("mira", "Mira is allergic."),
    )  # fmt: skip
    api.call("retract", id="mira", reason="Mira asked.")
    api.call("erase", ids=["gone"])
    api.call("retract", id="gone", reason="Mira again.")
    Embeddings(api.server.engine.database, api.namespace, "m").put([("mira", "Mira is allergic.", b"Mir")])
    left = meanwhile(
        api,
        monkeypatch,
        lambda: api.call("retract", id="a"),
        # These change evidence and a slot, which get no revision for it.
        lambda: api.call("setRetrieval", "seq", id="b", retrieval="BLOCKED"),
        lambda: api.claim(fact("v3", subject="s", predicate="p", value="3")),
        lambda: api.within(thread="new").claim(fact("c")),
        lambda: api.call("erase", ids=["gone"]),
        lambda: api.call("retract", id="a", options={"idempotencyKey": "changes-nothing"}),
        lambda: api.call("erase", ids=["mira"]),
    )
    assert (cli.json("backup", path)["head"], left) == (head(api)["head"], [])
    content = gzip.decompress(path.read_bytes())
    assert (b"Mira" in content, b"embedding_mira" in content) == (False, False)
    before = graph(api)
    lose(api)
    cli.text("restore", path)
    assert without_embeddings(graph(api)) == without_embeddings(before)


def test_a_backup_finishes_a_commit_that_was_cut_off_between_its_stages(api, cli, path, other, monkeypatch):
    api.claim(fact("root"), *(derived(f"d{n}", "root") for n in range(30)))
    monkeypatch.setattr(batches, "BATCH_ROWS", 30)
    next_stage, allowed = stages._next_stage, iter(range(2))

    def two_stages_only(database, namespace):
        if namespace == api.namespace and next(allowed, None) is None:
            raise Unavailable("cut off")
        return next_stage(database, namespace)

    monkeypatch.setattr(stages, "_next_stage", two_stages_only)
    with pytest.raises(Refused, match="UNAVAILABLE"):
        api.call("retract", id="root")
    meanwhile(api, monkeypatch, lambda: monkeypatch.setattr(stages, "_next_stage", next_stage))
    assert cli.json("backup", path)["seq"] == 2
    cli.text("restore", path, "-n", other.namespace)
    assert (head(other), other.lines()) == (head(api), [])


def test_writers_go_on_and_the_backup_is_one_of_their_commits(api, cli, path, other, monkeypatch):
    api.claim(fact("root"), *(derived(f"d{n}", "root") for n in range(30)))
    monkeypatch.setattr(batches, "BATCH_ROWS", 60)
    done, wrote = threading.Event(), threading.Semaphore(0)

    def write():
        while not done.is_set():
            for field in ("retract", "reinstate"):
                api.call(field, "seq", id="root")
                wrote.release()

    meanwhile(api, monkeypatch, *[lambda: wrote.acquire(timeout=60)] * 2)
    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        try:
            made = cli.json("backup", path)
        finally:
            done.set()
    writer.result()
    cli.text("restore", path, "-n", other.namespace)
    assert head(other) == {"seq": made["seq"], "head": made["head"], "problems": []}
    assert made["seq"] >= 3
    assert api.call("audit", "problems", head=made["head"]) == {"problems": []}
    assert other.lines() == api.lines(asOf={"seq": made["seq"]})


def test_only_an_owner_of_the_namespace_who_sees_everything_may(api, cli, small, other):
    before = small.read_bytes()
    both = [api.namespace, other.namespace]
    for key in (
        api.as_role("HARNESS", clearance="SECRET", namespaces=both),
        api.as_role("OWNER", namespaces=both),
        api.as_role("OWNER", clearance="SECRET", agent="a", namespaces=both),
        api.as_role("OWNER", clearance="SECRET", namespaces=["elsewhere"]),
    ):
        cli.become(key)
        for command in (["backup"], ["restore"], ["restore", "-n", other.namespace]):
            assert cli.refusal(*command, small).startswith("FORBIDDEN")
    assert (small.read_bytes(), list(small.parent.iterdir()), graph(other)) == (before, [small], {})

    owner = api.as_role("OWNER", clearance="SECRET")
    cli.become(owner)
    assert cli.json("backup", small)["seq"] == 2
    api.call("revokeKey", id=owner.key_id)
    assert cli.refusal("backup", small).startswith("UNAUTHENTICATED")


def test_mistakes_are_named(api, cli, small, other):
    assert "already at this backup's commit" in cli.refusal("restore", small)
    other.claim(fact("mine"))
    assert "has data, and a restore replaces none" in cli.refusal("restore", small, "-n", other.namespace)
    assert list(other.truths()) == ["mine"]
    assert cli.refusal("backup", small, "-n", "no such name").startswith("NOT_FOUND")
    assert cli.refusal("restore", small, "-n", "*").startswith("BAD_INPUT")
    assert "is not a file" in cli.refusal("restore", small.parent)
    for nowhere in (small.parent, small.parent / "missing" / "file", "-"):
        assert "can't be written" in cli.refusal("backup", nowhere)
    for query in ("", f"namespace={api.namespace}&seq=1"):
        reply = api.server.http.get(f"/backup?{query}", headers={"Authorization": f"Bearer {api.key}"})
        assert reply.status_code == 400


def test_a_download_that_breaks_off_leaves_the_earlier_file(cli, small, monkeypatch):
    whole = small.read_bytes()
    for length, message in ((len(whole), "broke"), (None, "cut off")):

        def respond(request, length=length):
            request.close_connection = True
            request.reply(200, whole[:-20], length)

        with http_server(respond) as url:
            monkeypatch.setenv("BELIEFGRAPH_URL", url)
            assert message in cli.refusal("backup", small)
        assert (small.read_bytes(), list(small.parent.iterdir())) == (whole, [small])


def packed(lines):
    body = "".join(json.dumps(line) + "\n" for line in lines).encode()
    return gzip.compress(body + b'{"sha256":"%b"}\n' % hashlib.sha256(body).hexdigest().encode())


def test_a_damaged_newer_or_forged_file_is_refused_and_nothing_is_stored(api, small, other, monkeypatch):
    whole = small.read_bytes()
    text = gzip.decompress(whole)
    header, *lines, _ = map(json.loads, text.splitlines())
    theirs = codec.layer_key(other.namespace + "2", SPACE)

    def first(label, **match):
        return next(n for n in lines if n["label"] == label and match.items() <= n["properties"].items())

    def changed(line, **properties):
        new = line | {"properties": line["properties"] | properties}
        return packed([header, *(new if old is line else old for old in lines)])

    def added(line):
        return packed([header, *lines, line])

    claim, warrant = first("Record", id="a"), first("Record", recordType="Warrant", claim="b")
    cases = [
        (b"", "not a backup"),
        (text, "not a backup"),
        (gzip.compress(b'{"claims": []}\n'), "not a backup"),
        (whole[: len(whole) // 2], "cut off"),
        (whole[:-1], "cut off"),
        (whole[:-5] + bytes([whole[-5] ^ 1]) + whole[-4:], "can't be unpacked"),
        (gzip.compress(text.replace(b"Fact a", b"Fact z")), "checksum"),
        (gzip.compress(text[: text.rindex(b"\n", 0, -1) + 1]), "checksum"),
        (packed([{"kind": header["kind"], "format": header["format"] + 1}]), "Upgrade the server"),
        (packed([header | {"seq": "2"}, *lines]), "first line"),
        (packed([header | {"head": header["head"] | {"name": "x"}}, *lines]), "sets 'name'"),
        (packed([header | {"head": header["head"] | {"dueAt": 1}}, *lines]), "can't be read"),
        (packed([header | {"seq": 3}, *lines]), "2 of its 3 commits"),
        *(
            (added({"label": label, "properties": {"id": "k", "hash": "0", "seq": 1}}), "no nodes labelled")
            for label in ("Key", "Ticket", "Stage", "Format", "Namespace", "Record:Key")
        ),
        (added(claim | {"labels": ["Key"]}), "no part called 'labels'"),
        (added(claim | {"edges": [["REQUIRES", "x"]]}), "no part called 'edges'"),
        (added(claim), "repeats"),
        (added([1]), "can't be read"),
        (changed(claim, recordType="Key"), "can't be read"),
        (changed(claim, truth=7), "can't be read"),
        (changed(claim, namespace=api.namespace), "a namespace of its own"),
        (changed(claim, seq=3), "no commit"),
        (changed(claim, extra=[1, "a"]), "can't store"),
        (changed(first("Layer"), key=theirs), "layer of another namespace"),
        *(
            (changed(line, layer=theirs), "isn't one of this namespace's")
            for line in (claim, first("Revision"), first("Census"))
        ),
        (changed(warrant, requires=["elsewhere"]), "edge to 'elsewhere'"),
        (changed(first("Revision"), cause="elsewhere"), "edge to 'elsewhere'"),
        (changed(claim, subject="x" * 10_000), "Neo4j"),
        (changed(claim, text="x" * 30_000), "is over"),
    ]
    monkeypatch.setattr(file, "LINE_BYTES", 20_000)
    for content, message in cases:
        reply = api.server.http.post(
            "/restore",
            params={"namespace": other.namespace},
            content=content,
            headers={"Authorization": f"Bearer {api.key}"},
        )
        assert message in reply.json()["errors"][0]["message"]
    assert graph(other) == {}
    assert other.claim(fact("mine"))["seq"] == 1


def test_a_restored_receipt_cannot_answer_for_another_namespace(api, cli, small, other):
    api.claim(fact("c"), idempotencyKey="once")
    cli.text("backup", small)
    cli.text("restore", small, "-n", other.namespace)
    lose(api)
    assert api.claim(fact("c"), idempotencyKey="once")["seq"] == 1


@pytest.fixture
def interrupted(cli, small, other, monkeypatch):
    """The database went away after some of the nodes were stored."""
    step = restoring._Run._step

    def four_steps_only(run, name, /, **parameters):
        if run._steps >= 4:
            raise Unavailable("cut off")
        return step(run, name, **parameters)

    monkeypatch.setattr(restoring, "STEP_ROWS", 4)
    with monkeypatch.context() as cut:
        cut.setattr(restoring._Run, "_step", four_steps_only)
        assert "cut off" in cli.refusal("restore", small, "-n", other.namespace)
    assert other.cypher("MATCH (n:Claim {namespace: $namespace}) RETURN n.id")
    return other


def test_an_interrupted_restore_shows_nothing_and_can_be_run_again(api, cli, small, interrupted):
    for use in (interrupted.lines, interrupted.truths, lambda: interrupted.claim(fact("c"))):
        with pytest.raises(Refused, match=r"UNAVAILABLE.*being restored"):
            use()
    assert {"name": interrupted.namespace} not in api.call("namespaces", "name")
    cli.text("restore", small, "-n", interrupted.namespace)
    assert head(interrupted) == head(api)
    assert sum(without_embeddings(graph(interrupted)).values()) == len(without_embeddings(graph(api)))


def test_a_restore_that_nobody_runs_again_is_cleared_away(interrupted):
    restoring.clear_abandoned(interrupted.server.engine.database)
    assert graph(interrupted)
    interrupted.cypher("MATCH (n:Namespace {name: $namespace}) SET n.restoringAt = datetime('2020')")
    eventually(lambda: not graph(interrupted))
    assert interrupted.claim(fact("a"))["seq"] == 1


def test_of_two_restores_at_once_the_later_wins(api, cli, small, other, monkeypatch):
    fill, database = restoring._Run.fill, api.server.engine.database

    def overtaken(run, checked):
        monkeypatch.setattr(restoring._Run, "fill", fill)
        fill(run, checked)
        with small.open("rb") as source:
            restoring.restore(database, other.namespace, file.verify(source), source)

    monkeypatch.setattr(restoring._Run, "fill", overtaken)
    assert "Another restore has taken over" in cli.refusal("restore", small, "-n", other.namespace)
    assert head(other) == head(api)


def test_a_step_whose_reply_is_lost_is_stored_once(api, cli, small, monkeypatch):
    execute, before = Database.execute, graph(api)

    def twice(database, cypher, /, **parameters):
        if "step" in parameters:
            execute(database, cypher, **parameters)
        return execute(database, cypher, **parameters)

    lose(api)
    monkeypatch.setattr(Database, "execute", twice)
    cli.text("restore", small)
    assert without_embeddings(graph(api)) == without_embeddings(before)


def test_a_server_that_outlives_its_database_forgets_the_later_commits(api, cli, small):
    def claims_to_search():
        return sum(api.call("embeddings", "embedded pending").values())

    api.claim(fact("c"), fact("d"), fact("e"))
    assert claims_to_search() == 5
    lose(api)
    cli.text("restore", small)
    api.claim(fact("f"))
    assert claims_to_search() == 3
