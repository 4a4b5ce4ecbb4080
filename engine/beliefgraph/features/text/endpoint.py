"""Asks a model behind any OpenAI-compatible endpoint for JSON, and tells its failures apart."""

import json
import math
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar
from urllib.parse import parse_qs, urlsplit

import httpx
from pydantic import BaseModel, ConfigDict

from beliefgraph.base.errors import BadInput, Unavailable

_SETTING = "BELIEFGRAPH_EXTRACTOR_"
_PATH = "/chat/completions"
_LARGEST_REPLY = 2_000_000
_LONGEST_BACK_OFF = 30.0
# A longer Retry-After is kept too, by failing until it has passed.
_LONGEST_WAIT = 120.0
_LONGEST_RETRY_AFTER = 86_400.0
# Some chat templates write the opening tag themselves, so that the reply has only the closing one.
_THINKING = re.compile(
    r"(?is)\A\s*<(think|thinking|reasoning|thought)>.*?(?:</\1>|\Z)|\A(?!\s*(?:\{\s*\"|`)).*?</think>"
)
_OBJECT = re.compile(r'\{\s*"')
_MOST_OBJECTS = 20
_FILTERED = ("content_filter", "content_policy_violation")
_OVERLONG = re.compile(r"(?i)context[ _](?:length|size|window)|prompt is too long")


def _strict(schema: dict[str, Any]) -> None:
    """Structured output wants every field required, with no default, and no others allowed."""
    schema.update(additionalProperties=False, required=list(schema["properties"]))
    for described in schema["properties"].values():
        described.pop("default", None)


class Shape(BaseModel):
    """What a model is asked to reply with."""

    model_config = ConfigDict(json_schema_extra=_strict)


S = TypeVar("S", bound=Shape)
Item = TypeVar("Item")
Result = TypeVar("Result")


class Refused(Unavailable):
    """The model or its provider's filter declines these words, and would again."""


class _TooLong(Unavailable):
    def __init__(self) -> None:
        super().__init__(
            "The endpoint's model ran out of tokens, even for one sentence. Raise its limit on output or "
            f"context, or set {_SETTING}MODEL to one that thinks less. Then retry the extraction."
        )


class _Transient(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, reason: str, advice: str = "Check the endpoint") -> None:
        super().__init__(reason)
        self.advice = advice


@dataclass
class Endpoint:
    url: str = field(repr=False)
    model: str
    key: str | None = field(default=None, repr=False)
    timeout: float = 60.0
    retries: int = 2
    first_pause: float = 1.0
    _not_before: float = field(default=-math.inf, init=False)

    @property
    def name(self) -> str:
        return f"endpoint:{self.model}"

    def ask(
        self, instructions: str, data: object, shape: type[S], fits: Callable[[S], bool] = lambda _: True
    ) -> S:
        """Blocks, and raises Unavailable. `data` goes as JSON, so that no text can pose as instructions."""
        schema = {
            "name": shape.__name__.strip("_").lower(),
            "strict": True,
            "schema": shape.model_json_schema(),
        }
        request = {
            "model": self.model,
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        attempt = 0
        while True:
            try:
                return _shaped(_content(self._post(request)), shape, fits)
            except _Transient as failure:
                if attempt >= self.retries:
                    raise Unavailable(
                        f"The endpoint {failure} (attempts: {attempt + 1}). "
                        f"{failure.advice}, then retry the extraction."
                    ) from None
                if self._not_before <= time.monotonic():
                    time.sleep(min(self.first_pause * 2**attempt, _LONGEST_BACK_OFF))
                attempt += 1

    @cached_property
    def _client(self) -> httpx.Client:
        headers = {"Content-Type": "application/json"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
            # Azure's dated API reads a key from a header of its own.
            if "api-version" in parse_qs(urlsplit(self.url).query):
                headers["api-key"] = self.key
        return httpx.Client(headers=headers, timeout=self.timeout)

    def _post(self, request: object) -> Any:
        self._wait_as_asked()
        base = urlsplit(self.url)
        address = base._replace(path=base.path.rstrip("/").removesuffix(_PATH) + _PATH, fragment="").geturl()
        # httpx times each read, which a reply that trickles in would never exceed.
        deadline = time.monotonic() + self.timeout
        body = bytearray()
        try:
            with self._client.stream("POST", address, content=json.dumps(request)) as response:
                for part in response.iter_bytes():
                    body += part
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
                    if len(body) > _LARGEST_REPLY:
                        raise _Transient("sent too long a reply")
        except httpx.TimeoutException:
            raise _Transient(
                f"did not answer within {self.timeout:g} s", f"Check it or raise {_SETTING}TIMEOUT"
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise _Transient(
                f"could not be reached ({type(error).__name__})", f"Check it and {_SETTING}URL"
            ) from None
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            reply = None
        if response.status_code != 200:
            self._not_before = max(self._not_before, time.monotonic() + _retry_after(response.headers))
            raise _failure(
                response.status_code, reply.get("error", reply) if isinstance(reply, dict) else None
            )
        return reply

    def _wait_as_asked(self) -> None:
        wait = self._not_before - time.monotonic()
        if wait > _LONGEST_WAIT:
            raise Unavailable(
                f"The endpoint asked for no requests for another {wait:.0f} s. Retry after that."
            )
        if wait > 0:
            time.sleep(wait)


def in_halves(items: Sequence[Item], ask: Callable[[Sequence[Item]], list[Result]]) -> list[Result]:
    """Asks about all the items at once, or about fewer at a time if the model runs out of tokens."""
    try:
        return ask(items)
    except _TooLong:
        if len(items) < 2:
            raise
    half = len(items) // 2
    return [*in_halves(items[:half], ask), *in_halves(items[half:], ask)]


def configured_endpoint(environment: Mapping[str, str] = os.environ) -> Endpoint | None:
    """The one that the settings name. Raises BadInput for a bad setting."""
    url, model, key = (environment.get(_SETTING + name, "").strip() for name in ("URL", "MODEL", "KEY"))
    if not (url or model):
        return None
    if not (model and _is_address(url)):
        raise BadInput(
            f"Set both {_SETTING}URL, to an http or https address, and {_SETTING}MODEL, or neither."
        )
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"{_SETTING}KEY has a character that can't be sent. Copy the key again.")
    try:
        timeout = float(environment.get(_SETTING + "TIMEOUT") or Endpoint.timeout)
        retries = int(environment.get(_SETTING + "RETRIES") or Endpoint.retries)
    except ValueError:
        timeout = retries = -1
    if not 0 < timeout < math.inf or retries < 0:
        raise BadInput(f"Set {_SETTING}TIMEOUT to seconds above 0, and {_SETTING}RETRIES to a count from 0.")
    return Endpoint(url, model, key or None, timeout, retries)


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _retry_after(headers: httpx.Headers) -> float:
    readings: tuple[Callable[[], float], ...] = (
        lambda: float(headers["retry-after-ms"]) / 1000,
        lambda: float(headers["retry-after"]),
        lambda: parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(),
    )
    for read in readings:
        with suppress(KeyError, ValueError, OverflowError):
            if (seconds := read()) > 0:
                return min(seconds, _LONGEST_RETRY_AFTER)
    return 0.0


def _failure(status: int, error: Any) -> Exception:
    """The provider's own words stay out of the message: they may repeat the key or the artifact."""
    error = error if isinstance(error, dict) else {"message": error}
    code, details = error.get("code"), error.get("metadata")
    if code in _FILTERED or (isinstance(details, dict) and "flagged_input" in details):
        return Refused("The endpoint's content filter refused the text.")
    if status == 413 or (status == 400 and _OVERLONG.search(f"{code} {error.get('message')}")):
        return _TooLong()
    if status == 402 or code == "insufficient_quota":
        return Unavailable(
            f"The endpoint answered {status}: its account is out of credit. Add some, then retry."
        )
    if status == 429:
        return _Transient("answered 429", "Wait or raise the account's rate limit")
    if status in (408, 409) or status >= 500:
        return _Transient(f"answered {status}")
    if status in (401, 403):
        suspect = f"{_SETTING}KEY"
    elif status in (400, 422):
        suspect = f"{_SETTING}MODEL, and that the model supports structured output"
    else:
        suspect = f"{_SETTING}URL and {_SETTING}MODEL"
    return Unavailable(f"The endpoint answered {status}. Check {suspect}. Then retry.")


def _content(reply: Any) -> str:
    try:
        choice = (reply.get("choices") or [{}])[0]
        # A gateway that has already sent 200 reports its provider's failure in the body.
        if error := reply.get("error") or choice.get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            raise _failure(code if isinstance(code, int) else 502, error)
        if not choice and "choices" in reply:
            raise Unavailable("The endpoint's reply had no choices. Check that its model is up, then retry.")
        message, finish = choice["message"] or {}, choice.get("finish_reason")
        if finish in ("content_filter", "refusal") or message.get("refusal"):
            raise Refused("The endpoint's model refused the text.")
        if finish in ("length", "model_length"):
            raise _TooLong
        content = message.get("content") or ""
        if isinstance(content, str):
            return content
        return "".join(part["text"] for part in content if part["type"] == "text")
    except (LookupError, TypeError, AttributeError):
        raise _Transient("did not reply with a chat completion", f"Check {_SETTING}URL") from None


def _shaped(content: str, shape: type[S], fits: Callable[[S], bool]) -> S:
    """Servers that ignore the schema put thinking, a code fence or a remark around the JSON."""
    for candidate in _objects(_THINKING.sub("", content, count=1)):
        with suppress(ValueError):
            if fits(shaped := shape.model_validate(candidate)):
                return shaped
    raise _Transient(
        "did not reply with the JSON asked for", f"Check that {_SETTING}MODEL supports structured output"
    )


def _objects(text: str) -> Iterator[object]:
    for opening in islice(_OBJECT.finditer(text), _MOST_OBJECTS):
        with suppress(ValueError, RecursionError):
            yield json.JSONDecoder().raw_decode(text, opening.start())[0]
