import gzip
import random

import pytest

from beliefgraph.base.decoding import decode, read_text, well_formed
from beliefgraph.base.errors import BadInput

ENCODINGS = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
TEXT = "### café [IN]\n\n価格は一日に一度変わる 🙂\nlast\n"


@pytest.fixture
def saved(tmp_path):
    def save(data):
        path = tmp_path / "sample.txt"
        path.write_bytes(data)
        return path

    return save


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(saved, encoding, mark, ending):
    data = (mark + TEXT.replace("\n", ending)).encode(encoding)
    assert decode(data, "f") == read_text(saved(data)) == TEXT


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_mostly_cjk_text_needs_no_mark(encoding):
    text = "一日に一度だけ価格が変わる,真\n" * 20
    assert decode(text.encode(encoding), "f") == text


def test_marks_of_joined_files_are_dropped():
    data = "\ufeffone\n\ufefftwo\n".encode()
    assert decode(data, "f") == "one\ntwo\n"


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_empty_text(data):
    assert decode(data, "f") == ""


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_half_a_character_is_damage(encoding):
    with pytest.raises(BadInput, match="damaged"):
        decode("one \ud83d two".encode(encoding, "surrogatepass"), "f")


def test_well_formed_keeps_whole_characters():
    assert well_formed("🙂\udc00é") == "🙂\ufffdé"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_file_cut_inside_a_character_keeps_its_lines(encoding):
    assert decode("été\ntwo 価".encode(encoding)[:-1], "f") == "été\ntwo \ufffd"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *(
            ("cp1252", each)
            for each in ("Größe", "5 €", "naïve", "Muñoz", "però", "Crème à Genève", "São João", "it\u2019s")
        ),
        ("cp1250", "Příliš žluťoučký kůň"),
        ("cp1251", "Цены меняются один раз"),
        ("shift_jis", "価格は一日に一度だけ変わる。"),
    ],
)
def test_an_older_encoding_is_read_and_named(encoding, text):
    content, warnings = f"id;text;source\na;{text};notes.md\nb;Other claim;notes.md\n", []
    assert decode(content.encode(encoding), "f", warnings.append) == content
    assert "save the file as UTF-8" in warnings[0]


def test_one_letter_far_into_a_long_file_decides_too():
    content = "plain\n" * 100_000 + "café au lait\n"
    assert decode(content.encode("cp1252"), "f") == content


def test_colour_codes_are_text():
    assert decode("\x1b[32mgrün\x1b[0m\n".encode(), "f") == "\x1b[32mgrün\x1b[0m\n"


def test_a_stray_byte_does_not_garble_the_rest():
    with pytest.raises(BadInput, match="line 2: a byte isn't UTF-8"):
        decode("Größe\n".encode() + b"a \xff b\n", "f")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"text", mtime=0), "gzip"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        (b"SQLite format 3\x00\x10", "SQLite"),
        (b"\x7fELF\x02\x01\x01" + bytes(40), "binary"),
        (random.Random(1).randbytes(5000), "binary"),
        (b"a long line of ordinary text with one stray \x00 byte somewhere in it", "binary"),
    ],
    ids=range(6),
)
def test_binary_files_are_refused(data, cause):
    with pytest.raises(BadInput, match=f"sample.*{cause}"):
        decode(data, "sample")


def test_paths_that_cannot_be_read_are_named(tmp_path):
    with pytest.raises(BadInput, match="missing: there is no such file"):
        read_text(tmp_path / "missing")
    with pytest.raises(BadInput, match="is a folder"):
        read_text(tmp_path)


def test_any_bytes_give_storable_text_or_a_clear_error():
    rng = random.Random(0)
    outcomes = set()
    for _ in range(3000):
        data = bytearray(TEXT.encode(rng.choice([*ENCODINGS, "utf-16", "utf-32"])))
        for _ in range(rng.randrange(4)):
            data[rng.randrange(len(data))] = rng.choice([0, 13, 0xD8, 0xED, 0xFF, rng.randrange(256)])
        try:
            text = decode(bytes(data[: rng.randrange(len(data))]), "f")
        except BadInput:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert b"\r" not in text.encode()
    assert outcomes == {"read", "refused"}
