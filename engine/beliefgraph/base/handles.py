"""How a model cites the lines of its prompt."""

import re

# Such as [b3], [b1, b4] or [b2][b5], with the space before it.
HANDLES = re.compile(r"[ \t]*\[b\d{1,4}(?:[,; ]+b\d{1,4})*\]")
