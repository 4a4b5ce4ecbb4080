import hashlib
import multiprocessing
import socket
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from beliefgraph.base.errors import BadInput, Unavailable
from beliefgraph.store.local import Settings, jars
from beliefgraph.store.local.download import obtain
from tests.support.loopback import http_server

CONTENT = {
    "/org/example/a/1.0/a-1.0.jar": b"a" * 30_000,
    "/org/example/b/1.0/b-1.0-linux.jar": b"b" * 50_000,
}
JARS = [
    jars.Jar(hashlib.sha256(content).hexdigest(), len(content), "org.example", artifact, "1.0", classifier)
    for content, (artifact, classifier) in zip(CONTENT.values(), [("a", ""), ("b", "linux")], strict=True)
]
A, B = CONTENT


@pytest.fixture
def mirror(tmp_path):
    """A Maven repository. `faults` maps a path to what its next requests get instead."""
    state = SimpleNamespace(requests=[], faults={})

    def respond(request):
        if request.path not in CONTENT:
            return request.reply(404)
        state.requests.append(request.path)
        if faults := state.faults.get(request.path):
            return faults.pop()(request)
        return request.reply(200, CONTENT[request.path])

    with http_server(respond) as url:
        state.settings = Settings(cache_dir=tmp_path / "cache", mirror=url + "/")
        yield state


def tampered(request):
    request.reply(200, b"x" * len(CONTENT[request.path]))


def cut_off(request):
    request.reply(200, CONTENT[request.path][:100], length=len(CONTENT[request.path]))
    request.close_connection = True


def missing(request):
    request.reply(404)


def contents(paths):
    return [path.read_bytes() for path in paths]


def test_the_lock_file_names_each_jar_of_neo4j_once():
    locked = jars.locked()
    assert len({jar.name for jar in locked}) == len(locked)
    assert f"neo4j-{jars.NEO4J_VERSION}.jar" in {jar.name for jar in locked}
    assert all(len(jar.sha256) == 64 for jar in locked)


def test_jars_are_downloaded_once_with_progress(mirror, capsys):
    assert contents(obtain(JARS, mirror.settings)) == list(CONTENT.values())
    assert "[####################]" in capsys.readouterr().err
    obtain(JARS, mirror.settings)
    assert sorted(mirror.requests) == [A, B]
    assert capsys.readouterr().err == ""


def test_only_a_damaged_jar_is_downloaded_again(mirror):
    obtain(JARS, mirror.settings)[1].write_bytes(b"rot")
    mirror.requests.clear()
    assert contents(obtain(JARS, mirror.settings)) == list(CONTENT.values())
    assert mirror.requests == [B]


@pytest.mark.parametrize("fault", [tampered, cut_off, missing])
def test_a_passing_fault_is_retried(mirror, fault):
    mirror.faults[B] = [fault]
    assert contents(obtain(JARS, mirror.settings)) == list(CONTENT.values())


@pytest.mark.parametrize(
    ("fault", "cause"), [(tampered, "SHA-256"), (cut_off, "connection failed"), (missing, "no sound copy")]
)
def test_a_bad_download_is_explained_and_not_kept(mirror, fault, cause):
    mirror.faults[B] = [fault] * 3
    with pytest.raises(Unavailable, match=f"b-1.0-linux.jar.*{cause}"):
        obtain(JARS, mirror.settings)
    assert not list(mirror.settings.cache_dir.rglob("b-1.0-linux.jar"))
    assert contents(obtain(JARS, mirror.settings)) == list(CONTENT.values())


def test_a_killed_download_resumes_and_its_leftovers_are_not_trusted(mirror):
    folder = obtain(JARS[:1], mirror.settings)[0].parent
    leftover = folder / ".partial" / JARS[1].name / B.lstrip("/")
    leftover.parent.mkdir(parents=True)
    leftover.write_bytes(b"b")
    assert contents(obtain(JARS, mirror.settings)) == list(CONTENT.values())
    assert mirror.requests == [A, B]


def test_two_processes_share_one_download(mirror):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        results = list(pool.map(obtain, [JARS] * 2, [mirror.settings] * 2))
    assert [contents(paths) for paths in results] == [list(CONTENT.values())] * 2
    assert sorted(mirror.requests) == [A, B]


def test_an_unreachable_mirror_is_explained_without_its_password(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = Settings(tmp_path, mirror=f"http://me:hunter2@127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(Unavailable, match="connection failed") as raised:
            obtain(JARS, settings)
    assert "hunter2" not in str(raised.value)


def test_a_folder_of_jars_is_verified_and_never_added_to(mirror, tmp_path):
    offline = replace(mirror.settings, jars_dir=tmp_path)
    for jar, content in zip(JARS, CONTENT.values(), strict=True):
        (tmp_path / jar.name).write_bytes(content)
    assert obtain(JARS, offline) == [tmp_path / jar.name for jar in JARS]
    (tmp_path / JARS[0].name).write_bytes(b"other")
    with pytest.raises(Unavailable, match=r"1 of the 2 jars.*a-1\.0\.jar"):
        obtain(JARS, offline)
    assert mirror.requests == []


def test_settings_come_from_the_environment(tmp_path):
    environ = {
        "BELIEFGRAPH_CACHE_DIR": str(tmp_path / "cache"),
        "BELIEFGRAPH_NEO4J_MIRROR": "https://mirror.example/maven",
        "BELIEFGRAPH_NEO4J_JARS": str(tmp_path / "jars"),
        "BELIEFGRAPH_NEO4J_HEAP": "4g",
        "BELIEFGRAPH_NEO4J_PAGE_CACHE": "900M",
    }
    expected = Settings(tmp_path / "cache", "https://mirror.example/maven", tmp_path / "jars", "4g", "900M")
    assert Settings.from_environment(environ) == expected


@pytest.mark.parametrize("name", ["HEAP", "PAGE_CACHE", "MIRROR"])
@pytest.mark.parametrize("value", ["lots", "1g\nserver.http.enabled=true"])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(BadInput, match=f"BELIEFGRAPH_NEO4J_{name}"):
        Settings.from_environment({f"BELIEFGRAPH_NEO4J_{name}": value})
