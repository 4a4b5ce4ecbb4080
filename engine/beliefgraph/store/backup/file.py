"""The backup file: gzip around lines of JSON. A header, a line for each node, then a SHA-256 of all that.

No property is a map, so a map stands for what JSON lacks: `{"time": ISO 8601}` or `{"bytes": base64}`.
"""

import gzip
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

import orjson

from beliefgraph.base.errors import BadInput, LimitExceeded

_KIND = "beliefgraph backup"
_HEADER_BYTES = 2**16
# The longest line is a commit's, at about 60 bytes for each record and revision in it.
LINE_BYTES = 2**28
_CHUNK_BYTES = 2**20
_ADVICE = "Copy it again, or use another backup."


class Header(NamedTuple):
    # The stored format of the release that wrote it.
    format: int
    namespace: str
    seq: int
    hash: str
    # The other properties of the namespace's node.
    head: dict[str, Any]


def _trailer(digest: str) -> bytes:
    return b'{"sha256":"%b"}\n' % digest.encode()


_TRAILER_BYTES = len(_trailer(hashlib.sha256().hexdigest()))


def write(target: IO[bytes], header: Header, lines: Iterable[bytes]) -> None:
    """Each of `lines` is JSON, without a line break."""
    pending = bytearray(orjson.dumps({"kind": _KIND, **header._asdict()}) + b"\n")
    digest = hashlib.sha256()
    # Embeddings are most of a file, and don't repay a higher level.
    with gzip.GzipFile("", "wb", 1, target, mtime=0) as packed:
        for line in lines:
            if len(line) >= LINE_BYTES:
                raise LimitExceeded(
                    f"A backup holds nodes of up to {LINE_BYTES >> 20} MiB, and one is larger."
                )
            pending += line + b"\n"
            if len(pending) > _CHUNK_BYTES:
                digest.update(pending)
                packed.write(pending)
                pending.clear()
        digest.update(pending)
        packed.write(pending + _trailer(digest.hexdigest()))


def verify(source: IO[bytes], newest_format: int | None = None) -> Header:
    """Reads all of the file, and gives its header if it is whole."""
    source.seek(0)
    if source.read(2) != b"\x1f\x8b":
        raise _no_backup()
    source.seek(0)
    try:
        with gzip.GzipFile("", "rb", fileobj=source) as unpacked:
            last = unpacked.readline(_HEADER_BYTES)
            header, digest = _header(last, newest_format), hashlib.sha256()
            while chunk := unpacked.read(_CHUNK_BYTES):
                last += chunk
                digest.update(last[:-_TRAILER_BYTES])
                last = last[-_TRAILER_BYTES:]
    except EOFError:
        raise BadInput(f"The backup is cut off. {_ADVICE}") from None
    except (gzip.BadGzipFile, zlib.error):
        raise BadInput(f"The backup is damaged: it can't be unpacked. {_ADVICE}") from None
    if last != _trailer(digest.hexdigest()):
        raise BadInput(f"The backup is damaged: it doesn't match its checksum. {_ADVICE}")
    return header


def lines(source: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines between the header and the checksum of a verified file, with their numbers."""
    source.seek(0)
    with gzip.GzipFile("", "rb", fileobj=source) as unpacked:
        unpacked.readline(_HEADER_BYTES)
        number, line = 2, unpacked.readline(LINE_BYTES)
        while following := unpacked.readline(LINE_BYTES if line.endswith(b"\n") else 1):
            if not line.endswith(b"\n"):
                raise LimitExceeded(f"Line {number:,} of the backup is over {LINE_BYTES >> 20} MiB.")
            yield number, line
            number, line = number + 1, following


def _header(line: bytes, newest_format: int | None) -> Header:
    try:
        fields = orjson.loads(line)
    except orjson.JSONDecodeError:
        fields = None
    if not isinstance(fields, dict) or fields.get("kind") != _KIND:
        raise _no_backup()
    match fields:
        case {"format": int(format)} if newest_format is not None and format > newest_format:
            raise BadInput(
                f"The backup has format {format}, and this release of beliefgraph reads formats up to "
                f"{newest_format}. Upgrade the server."
            )
        case {
            "format": int(format),
            "namespace": str(namespace),
            "seq": int(seq),
            "hash": str(hash),
            "head": dict(head),
        } if format > 0 and seq > 0:
            return Header(format, namespace, seq, hash, head)
    raise BadInput(f"The backup is damaged: its first line is incomplete. {_ADVICE}")


def _no_backup() -> BadInput:
    return BadInput(
        "This is not a backup, or its start is damaged. Give a file as `beliefgraph backup` wrote it, "
        "still packed. Registries and lists of claims go to `beliefgraph import`."
    )
