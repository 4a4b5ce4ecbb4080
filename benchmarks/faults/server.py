"""`beliefgraph serve`, staging commits from a smaller size on: `server.py ROWS TALLY ARGUMENTS...`.

At the real size a staged commit takes seconds, and few would be made between two kills. The file TALLY
gains a byte whenever a write joins another's transaction.
"""

import sys
from pathlib import Path

from beliefgraph.base.calls import Lines
from beliefgraph.cli import main
from beliefgraph.store import batches

if __name__ == "__main__":
    batches.BATCH_ROWS, take = int(sys.argv[1]), Lines.take
    with Path(sys.argv[2]).open("ab", buffering=0) as tally:
        Lines.take = lambda *arguments: take(*arguments) and bool(tally.write(b"."))
        main(["serve", *sys.argv[3:]])
