"""Looks for words in all that Neo4j holds of a namespace."""


def places_of(api, *words):
    """Each property that has one of the words, with its node's labels."""
    rows = api.cypher("MATCH (n {namespace: $namespace}) RETURN labels(n), properties(n)")
    assert rows
    return [
        (labels, name)
        for labels, properties in rows
        for name, value in properties.items()
        if any(word.lower() in str(value).lower() for word in words)
    ]
