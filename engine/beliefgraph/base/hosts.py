"""The host names under which a server may be reached."""

from collections.abc import Collection, Mapping
from urllib.parse import urlsplit

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def allowed_in(environment: Mapping[str, str]) -> list[str]:
    hosts = (host.strip() for host in environment.get("BELIEFGRAPH_ALLOWED_HOSTS", "").split(","))
    return [host for host in hosts if host]


def _name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


class Hosts:
    """Loopback and the names given, on any port. `*` is every name."""

    def __init__(self, allowed: Collection[str]) -> None:
        self._names = {*_LOOPBACK, *(_name(host) or host for host in allowed)}

    def __contains__(self, host: str) -> bool:
        return "*" in self._names or _name(host) in self._names
