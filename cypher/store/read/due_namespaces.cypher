MATCH (namespace:Namespace) WHERE namespace.dueAt <= $now AND namespace.restoringAt IS NULL
RETURN namespace.name AS name ORDER BY namespace.dueAt
