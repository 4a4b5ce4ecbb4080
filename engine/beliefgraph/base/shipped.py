"""Finds the folders that ship beside the code: `cypher`, `graphql` and `seeds`."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def folder(name: str) -> Path:
    """The folder inside the installed wheel or, in a checkout, at the top of the repository."""
    packaged = _PACKAGE / "_shipped" / name
    return packaged if packaged.is_dir() else _PACKAGE.parents[1] / name
