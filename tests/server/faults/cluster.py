"""A stand-in for a Neo4j cluster: proxies of one Neo4j, which answer requests for the routing table."""

import time
from urllib.parse import urlsplit

from benchmarks.faults.deployment import BOLT_COMMIT
from benchmarks.faults.proxy import Cut, Proxy

ROUTE = b"\xb3\x66"


def packed(value):
    """PackStream, for small values."""
    match value:
        case int():
            return bytes([value])
        case str():
            return bytes([0xD0, len(value)]) + value.encode()
        case list():
            return bytes([0x90 + len(value)]) + b"".join(map(packed, value))
    return bytes([0xA0 + len(value)]) + b"".join(packed(key) + packed(item) for key, item in value.items())


class Member:
    def __init__(self, cluster):
        self.cluster = cluster
        self.heard = b""
        self.proxy = Proxy(lambda: cluster.port, self.judge)
        self.address = f"127.0.0.1:{self.proxy.port}"

    def judge(self, data):
        cluster = self.cluster
        if data[2:4] == ROUTE:
            reply = b"\xb1\x70" + packed({"rt": cluster.table()})
            return len(reply).to_bytes(2) + reply + b"\0\0"
        self.heard += data
        if cluster.doom and cluster.doom[0] in self.heard and BOLT_COMMIT in data:
            cluster.leaderless_until = time.monotonic() + cluster.doom[1]
            cluster.leader, cluster.heir, cluster.doom = cluster.heir, cluster.leader, None
            return Cut.AFTER
        return None


class Cluster:
    def __init__(self, connection):
        self.port, self.database = urlsplit(connection.uri).port, connection.database
        self.reader, self.leader, self.heir = self.members = [Member(self) for _ in range(3)]
        self.uri = f"neo4j://{self.reader.address}"
        self.doom = None
        self.leaderless_until = 0

    def table(self):
        writers = [self.leader] if time.monotonic() > self.leaderless_until else []
        roles = {"ROUTE": [self.reader], "READ": [self.reader], "WRITE": writers}
        servers = [{"role": role, "addresses": [m.address for m in roles[role]]} for role in roles]
        return {"ttl": 100, "db": self.database, "servers": servers}

    def lose_leader(self, on_committing, seconds):
        """The write with these bytes is committed and not acknowledged, and an election follows."""
        self.doom = on_committing, seconds

    def forget(self):
        for member in self.members:
            member.heard = b""

    def close(self):
        for member in self.members:
            member.proxy.close()
