"""The server's socket. It is bound before the slow start of Neo4j, so that a taken port is known at once."""

import errno
import ipaddress
import socket
import sys
from typing import Self

from beliefgraph.base.errors import BadInput, Unavailable


class Listener:
    """Holds the port but refuses connections, until the server that it is handed to is ready."""

    def __init__(self, host: str, port: int, *, any_port: bool = False) -> None:
        try:
            self._socket = _bind(host, port)
        except Unavailable:
            if not any_port:
                raise
            self._socket = _bind(host, 0)
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        if address.is_unspecified:
            address = ipaddress.ip_address("127.0.0.1" if address.version == 4 else "::1")
        self.url = f"http://{address}:{port}" if address.version == 4 else f"http://[{address}]:{port}"
        """Where a client on this machine reaches the server."""
        self.host_names = [str(address)] if host == bound else [str(address), host]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def hand_over(self) -> socket.socket:
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        return self._socket


def _bind(host: str, port: int) -> socket.socket:
    try:
        # IPv4 comes first, since that is what clients try for `localhost`.
        family, kind, protocol, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        bound = socket.socket(family, kind, protocol)
    except (OSError, UnicodeError):
        raise _not_ours(host) from None
    try:
        # With this option the last run's closing connections are no obstacle.
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind(address)
        if sys.platform == "linux":
            # There it also lets others bind the port until we listen, so it is off until `hand_over`.
            # Linux only looks at that again once some socket has listened on the port.
            socket.create_server(bound.getsockname(), family=family).close()
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
    except OSError as error:
        bound.close()
        if error.errno == errno.EADDRNOTAVAIL:
            raise _not_ours(host) from None
        problem = (
            "is already in use" if error.errno == errno.EADDRINUSE else f"can't be used ({error.strerror})"
        )
        raise Unavailable(f"Port {port} on {host} {problem}. Choose another with --port.") from None
    return bound


def _not_ours(host: str) -> BadInput:
    return BadInput(f"--host {host!r} isn't an address of this machine. Try 127.0.0.1, or 0.0.0.0 for all.")
