"""Gets the AGENT key that the tools work on. A model never holds a stronger one."""

import os
import sys
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from beliefgraph.base import discovery, private
from beliefgraph.base.data_dir import DataDir
from beliefgraph.base.errors import BadInput, Forbidden, Unauthenticated, Unavailable
from beliefgraph.base.identity import fingerprint
from beliefgraph.base.scope import Layer
from beliefgraph.base.transport import Transport
from beliefgraph.base.vocabulary import Role, Sensitivity
from beliefgraph.client.beliefs import Beliefs

_UNKEPT = (
    "{} can't be written, so the next run gets another AGENT key, which can't retract what this one writes. "
    "To keep one, set BELIEFGRAPH_KEY to an AGENT key."
)


@dataclass(frozen=True)
class Grant:
    beliefs: Beliefs
    endpoint: discovery.Endpoint
    # Where the key is kept, unless it was given or can't be kept.
    key_file: Path | None
    is_given: bool


class Access:
    """Connects at first use, since starting a local server can outlast an MCP client's handshake."""

    def __init__(self, namespace: str, layer: Layer, data_dir: Path | None) -> None:
        self._namespace, self._layer, self._data_dir = namespace, layer, data_dir
        self._grant: Grant | None = None
        self._lock = threading.Lock()

    def grant(self) -> Grant:
        with self._lock:
            self._grant = self._grant or self._obtain()
            return self._grant

    def _obtain(self) -> Grant:
        found = discovery.find(self._data_dir)
        me = _identity(found.url, found.key)
        if me["role"] not in (Role.AGENT, Role.OWNER):
            raise Forbidden(
                f"The MCP server works on an AGENT key, and BELIEFGRAPH_KEY has the role {me['role']}. "
                "Give it an AGENT key, or an OWNER key from which it can make one."
            )
        if not {"*", self._namespace} & set(me["namespaces"]):
            raise Forbidden(f"The key is not for the namespace {self._namespace!r}. Name one that it is for.")
        pin = Layer(self._layer.agent or me["agent"], user=self._layer.user or me["user"])
        key, file = (found.key, None) if me["role"] == Role.AGENT else self._kept_key(found, me, pin)
        layer = pin._replace(thread=self._layer.thread)._asdict()
        beliefs = Beliefs(self._namespace, **layer, key=key, data_dir=self._data_dir)
        return Grant(beliefs, discovery.Endpoint(found.url, key), file, key == found.key)

    def _kept_key(
        self, found: discovery.Endpoint, owner: dict[str, Any], pin: Layer
    ) -> tuple[str, Path | None]:
        """The same key each time, because an AGENT may take back only what its own key wrote."""
        folder = DataDir(self._data_dir)
        names = (pin.agent,) if pin.user is None else (pin.agent, pin.user)
        file = folder.path / "mcp" / f"{fingerprint(found.key, self._namespace, *names)}.key"
        with ExitStack() as locks:
            with suppress(Unavailable):
                locks.enter_context(folder.lock("mcp", wait=True))
            key = file.read_text("utf-8", "replace").strip() if os.access(file, os.R_OK) else ""
            if _is_agent_key(found.url, key):
                return key, file
            key = self._new_key(found, owner, pin)
            try:
                private.write(file, key + "\n")
            except Unavailable:
                print(_UNKEPT.format(folder.path), file=sys.stderr)
                return key, None
        return key, file

    def _new_key(self, found: discovery.Endpoint, owner: dict[str, Any], pin: Layer) -> str:
        clearance = min(Sensitivity(owner["clearance"]), Sensitivity.INTERNAL, key=lambda s: s.rank)
        place = {"namespaces": [self._namespace], "agent": pin.agent, "user": pin.user}
        with Transport(found.url, found.key) as server:
            made = server.call("issue_key", name="mcp", role=Role.AGENT, clearance=clearance, **place)
        return str(made["createKey"]["secret"])


def _identity(url: str, key: str) -> dict[str, Any]:
    with Transport(url, key) as server:
        me: dict[str, Any] = server.call("client_me")["me"]
    return me


def _is_agent_key(url: str, key: str) -> bool:
    try:
        return bool(key) and _identity(url, key)["role"] == Role.AGENT
    except (Unauthenticated, BadInput):
        return False
