"""An action's arguments, in the one form that they are stored and compared in."""

import json
from typing import Annotated, Any

from pydantic import BeforeValidator

from beliefgraph.base.masking import mask

MOST_CHARACTERS = 100_000


def _canonical(value: Any) -> str:
    try:
        text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
        text.encode()
    except (TypeError, ValueError, RecursionError):
        raise ValueError("the arguments must be JSON, with finite numbers and whole characters") from None
    if len(text) > MOST_CHARACTERS:
        raise ValueError(
            f"the arguments take more than {MOST_CHARACTERS:,} characters. Give a reference instead"
        )
    return mask(text)


Arguments = Annotated[str, BeforeValidator(_canonical)]
