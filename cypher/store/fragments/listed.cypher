// Returns each n with its state s. In rows of 500, since the driver spends more on each row than on its content.
WITH collect([n, CASE WHEN s <> n THEN s END]) AS pairs
UNWIND range(0, size(pairs), 500) AS at
WITH [pair IN pairs[at..at + 500] | [node IN pair | {{record node}}]] AS found
// The head is read after them, so the last row tells whether a commit landed meanwhile.
{{head}}, found
