"""Settings of the interpreter that suit a server. Only a process that does nothing else should take them."""

import gc
import sys

# A large commit makes objects by the hundred thousand, and no cycles. The default would search them all.
_YOUNG_OBJECTS = 50_000
# A read gives up the interpreter at every socket call, and waits this long each time for a busy thread.
_SWITCH_SECONDS = 0.0005


def tune() -> None:
    gc.collect()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    sys.setswitchinterval(_SWITCH_SECONDS)
