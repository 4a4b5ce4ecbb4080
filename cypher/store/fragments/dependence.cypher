// The edges from a record to what its standing follows from.
DERIVED_FROM|DEFEATED_BY|INVOLVES|BOUND_BY|RELIES_ON|EXECUTES|NEEDS
