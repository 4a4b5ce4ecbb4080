"""Sends a tool's JSON through the Python client: a long price feed, and one large result.

    python -m benchmarks.feeds [--snapshots N]

Exits with 1 if a prompt ever has anything but the one current price.
"""

import argparse
import json
import random
import statistics
import sys
import time
import uuid

from beliefgraph import Beliefs
from benchmarks.served import served


def timed(beliefs: Beliefs, result: str) -> float:
    start = time.perf_counter()
    beliefs.after(result, tool="shop", quality="TOOL_RESULT")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--snapshots", type=int, default=2_000, metavar="N")
    count, chance, seconds, right = parser.parse_args().snapshots, random.Random(1), [], 0
    with (
        served() as endpoint,
        Beliefs(f"feed-{uuid.uuid4().hex}", url=endpoint.url, key=endpoint.key) as beliefs,
    ):
        for _ in range(count):
            price = chance.randrange(1_000, 1_600)
            seconds.append(timed(beliefs, json.dumps({"symbol": "ACME", "price": price})))
            right += [belief.value for belief in beliefs.before("ACME price").beliefs] == [str(price)]
        first, last = (1000 * statistics.median(part) for part in (seconds[:100], seconds[-100:]))
        print(
            f"Exactly one current price: {right} of {count}. A snapshot: {first:.0f} ms, later {last:.0f} ms."
        )
        rows = [
            {"sku": f"S-{n}", "stock": n % 97, "bay": f"b{n % 40}", "price": n / 4} for n in range(16_000)
        ]
        large = json.dumps({"results": rows})
        print(f"A result of {len(large) / 1e6:.1f} MB: {timed(beliefs.with_thread('large'), large):.1f} s.")
    sys.exit(right < count)


if __name__ == "__main__":
    main()
