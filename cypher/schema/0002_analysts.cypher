// What an analyst's first query relies on: a claim has each of its flags, and `number` if its value is one.
MATCH (c:Claim) WHERE c.undecided IS NULL OR c.calibrated IS NULL OR c.tainted IS NULL OR c.overconfident IS NULL
  OR c.disputed IS NULL OR c.outdated IS NULL OR c.provisional IS NULL OR c.closed IS NULL
  OR c.challenging IS NULL OR c.byPerson IS NULL
CALL (c) {
  SET c.undecided = coalesce(c.undecided, false), c.calibrated = coalesce(c.calibrated, false),
    c.tainted = coalesce(c.tainted, false), c.overconfident = coalesce(c.overconfident, false),
    c.disputed = coalesce(c.disputed, false), c.outdated = coalesce(c.outdated, false),
    c.provisional = coalesce(c.provisional, false), c.closed = coalesce(c.closed, false),
    c.challenging = coalesce(c.challenging, false), c.byPerson = coalesce(c.byPerson, false)
} IN TRANSACTIONS OF 5000 ROWS;

MATCH (c:Claim) WHERE c.number IS NULL
  AND c.value =~ ' *[+-]?(([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)([.][0-9]+)?|[.][0-9]+)([eE][+-]?[0-9]+)? *'
  AND abs(toFloat(replace(trim(c.value), ',', ''))) < Infinity
CALL (c) {
  SET c.number = toFloat(replace(trim(c.value), ',', ''))
} IN TRANSACTIONS OF 5000 ROWS;

// A running server finds by it the namespaces in which something has come due.
CREATE INDEX beliefgraph_namespace_due IF NOT EXISTS FOR (n:Namespace) ON (n.dueAt);
