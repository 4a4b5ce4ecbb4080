"""The managed Neo4j's folder: its configuration and its password."""

import hashlib
import secrets
from collections.abc import Iterable
from pathlib import Path

from beliefgraph.base import private
from beliefgraph.base.errors import Unavailable

USERNAME = "neo4j"
_HASH_ROUNDS = 1024

# Neo4j refuses to start on an unknown or repeated setting.
_CONFIGURATION = {
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    "server.http.enabled": "false",
    "server.https.enabled": "false",
    # Cypher may read neither files nor URLs.
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
    # Otherwise any local user could lock the server out with three wrong passwords. Ours can't be guessed.
    "dbms.security.auth_lock_time": "0s",
    # Frequent checkpoints keep recovery short, and let erased text leave the transaction logs soon.
    "db.checkpoint.interval.time": "30s",
    "db.tx_log.rotation.size": "32M",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.transaction.timeout": "10m",
    "db.lock.acquisition.timeout": "5m",
    # A driver gives up on a Neo4j that has been silent for the interval times the probes: 2 min by default.
    "server.bolt.connection_keep_alive": "2s",
    "server.bolt.connection_keep_alive_probes": "4",
    "server.bolt.connection_keep_alive_streaming_scheduling_interval": "1s",
    # Otherwise a statement is planned again for each mix of its parameters' sizes, which a request feels.
    "internal.cypher.use_parameter_size": "false",
    # The default adds ten seconds to every stop.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
}


def configure(home: Path, port: int, page_cache: str, more: Iterable[str] = ()) -> None:
    """`more` has the user's settings, as `name=value`. They can't move the server off its loopback port."""
    settings = _CONFIGURATION | {name: value for name, _, value in (line.partition("=") for line in more)}
    settings |= {
        "server.bolt.listen_address": f"127.0.0.1:{port}",
        "server.bolt.advertised_address": f"127.0.0.1:{port}",
        "server.memory.pagecache.size": page_cache,
    }
    lines = ["# Written at every start: edits are lost.", *(f"{k}={v}" for k, v in settings.items())]
    private.write(home / "conf" / "neo4j.conf", "\n".join(lines) + "\n")


def password(home: Path) -> str:
    """The database's password, generated for a new database."""
    file = home / "password"
    if file.exists():
        return file.read_text(encoding="utf-8", errors="replace").strip()
    if (home / "data" / "databases" / "system").exists():
        raise lost_password(home)
    generated = secrets.token_urlsafe(32)
    set_password(home, generated)
    return generated


def set_password(home: Path, secret: str) -> None:
    """It counts only before the first start."""
    private.write(home / "data" / "dbms" / "auth.ini", _initial_user(secret))
    private.write(home / "password", secret + "\n")


def lost_password(home: Path) -> Unavailable:
    return Unavailable(
        f"{home / 'password'} doesn't hold the local database's password. Restore that file, or get a new "
        f"password by deleting it along with {home / 'data' / 'databases' / 'system'} and "
        f"{home / 'data' / 'transactions' / 'system'}, which hold no beliefs."
    )


def _initial_user(secret: str) -> str:
    """What `neo4j-admin dbms set-initial-password` writes. That command would show it in process lists."""
    salt = secrets.token_bytes(32)
    digest = salt + secret.encode()
    for _ in range(_HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{_HASH_ROUNDS}:\n"
