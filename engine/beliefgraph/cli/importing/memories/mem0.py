"""What mem0's `get_all` and `history` return, saved as JSON, JSON Lines or a table."""

import re
from collections.abc import Iterator, Sequence
from datetime import MAXYEAR, datetime, time, timedelta

from beliefgraph.base.dates import Dates, UnreadableDate
from beliefgraph.base.decoding import Warn
from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import holds_json
from beliefgraph.base.phrases import counted
from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.cli.importing.claim_fields import squeezed
from beliefgraph.cli.importing.memories.memory import (
    Fields,
    Memory,
    fields_of,
    records,
    relation,
    required,
    text_of,
)
from beliefgraph.cli.importing.tables import has_table, table_rows

_MARK = re.compile(r'"(new_?)?memory"\s*:|\A\s*\{\s*"results"\s*:\s*\[\s*\]', re.IGNORECASE)
_FIRST = re.compile(r'[\s\[]*+\{[^{]*?"memory(_?id)?"\s*:\s*"', re.IGNORECASE)
_NEXT_PAGE = re.compile(r'"next"\s*:\s*"')
_TIMES = ("created_at", "updated_at", "expiration_date")
_COLUMNS = {"id", "memory", "userid", "agentid", "runid", "createdat", "updatedat"}
# How many memories `get_all` returns unless it is told otherwise.
_TOP_K = 20


def is_mem0(text: str) -> bool:
    return bool(_MARK.search(text)) if holds_json(text) else has_table(text, _fit)


def opens_with_memory(text: str) -> bool:
    return bool(_FIRST.match(text))


def read_mem0(text: str, name: str, dates: Dates, warn: Warn, *, names_layer: bool) -> Iterator[Memory]:
    """`names_layer` says that the caller has named one for records that have none."""
    if holds_json(text):
        rows = list(records(text, name, _is_record))
    else:
        rows = [(place, fields_of(row)) for place, row in table_rows(text, name, _fit, warn)]
    written = ((place, text_of(fields, key, place)) for place, fields in rows for key in _TIMES)
    dates = dates.for_column((place, each) for place, each in written if each)
    present = [(place, fields) for place, fields in rows if not fields.keys() & {"memoryid", "relationship"}]
    if len(present) == _TOP_K or _NEXT_PAGE.search(text):
        warn(
            f"{name} may be only the first page. Give get_all a larger top_k, or import the other pages too."
        )

    owners = {text_of(fields, "id", place): _layer(fields, place) for place, fields in present}
    layers = {_layer(fields, place) for place, fields in present}
    unowned = 0
    for place, fields in rows:
        layer = _layer(fields, place)
        if "relationship" in fields or "memoryid" in fields:
            # These rarely say whose they are, and one user's words must not reach the others.
            id = text_of(fields, "memory_id", place)
            if layer == SPACE and id and id in owners:
                layer = owners[id]
            elif layer == SPACE and len(layers) == 1:
                (layer,) = layers
            elif layer == SPACE and (layers or not names_layer):
                unowned += 1
                continue
        elif not text_of(fields, "memory", place):
            warn(f"{place}: this memory has no text, and is left out.")
            continue
        yield from _memories(fields, place, layer, dates)
    if unowned and not present:
        raise BadInput(f"{name} doesn't say whose history it is. Give --user, or put the memories in it too.")
    if unowned:
        warn(f"Left out {counted(unowned, 'row')} of history or relations that can't be tied to one user.")


def _fit(cells: Sequence[str]) -> int:
    names = set(map(squeezed, cells))
    return len(names & _COLUMNS) if "memory" in names and not names & {"text", "claim"} else 0


def _is_record(fields: Fields) -> bool:
    is_memory = isinstance(fields.get("memory"), str) or fields.keys() >= {"id", "createdat"}
    return is_memory or fields.keys() >= {"memoryid", "event"} or "relationship" in fields


def _layer(fields: Fields, place: str) -> Layer:
    thread = text_of(fields, "run_id", place) or text_of(fields, "session_id", place)
    return Layer(text_of(fields, "agent_id", place), thread, text_of(fields, "user_id", place))


def _time(fields: Fields, key: str, place: str, dates: Dates) -> datetime | None:
    written = text_of(fields, key, place)
    try:
        return dates.read(written) if written else None
    except UnreadableDate as error:
        raise BadInput(f"{place}: {key}, {str(written)[:60]!r}, {error}.") from None


def _memories(fields: Fields, place: str, layer: Layer, dates: Dates) -> Iterator[Memory]:
    if "relationship" in fields:
        target = text_of(fields, "destination", place) or required(fields, "target", place)
        source, name = required(fields, "source", place), required(fields, "relationship", place)
        yield relation(source, name, target, place, layer)
        return
    created, updated, expiry = (_time(fields, key, place, dates) for key in _TIMES)
    id = text_of(fields, "memory_id", place) or text_of(fields, "id", place)
    speaker = text_of(fields, "attributed_to", place) or text_of(fields, "role", place) or ""

    def version(key: str, since: datetime | None, until: datetime | None) -> Memory:
        text, is_inference = required(fields, key, place), speaker.lower() == "assistant"
        return Memory(text, place, layer, since, until, key=id and f"mem0 {id}", is_inference=is_inference)

    is_history = "memoryid" in fields
    if (text_of(fields, "event", place) or "").upper() == "DELETE":
        ended = updated or created or datetime.now(dates.zone)
        # When these words began is for the rows before it to say.
        yield version("old_memory" if is_history else "memory", None, ended)
    elif is_history:
        yield version("new_memory", updated or created, None)
    else:
        yield version("memory", updated or created, expiry and _end_of(expiry))


def _end_of(expiry: datetime) -> datetime | None:
    """mem0 keeps a memory through the whole of its last day."""
    if expiry.year == MAXYEAR:
        return None
    return expiry + timedelta(days=1) if expiry.time() == time() else expiry
