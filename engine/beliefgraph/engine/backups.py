"""Who may back up and restore a namespace."""

from typing import IO

from beliefgraph.base.inputs import Scope
from beliefgraph.base.scope import SPACE
from beliefgraph.engine.session import Session
from beliefgraph.store.backup import copying, file, restoring
from beliefgraph.store.migrations import format_version


def admit(session: Session, namespace: str | None) -> None:
    """A backup holds every record, whoever may see it."""
    session.verify()
    session.key.require_all("back up or restore")
    if namespace is not None:
        session.key.require_read(Scope.parse(namespace=namespace).namespace, SPACE)


def back_up(session: Session, namespace: str, target: IO[bytes]) -> file.Header:
    admit(session, namespace)
    return copying.back_up(session.engine.writer, namespace, target)


def restore(session: Session, namespace: str | None, source: IO[bytes]) -> file.Header:
    """Without `namespace`, the backup keeps its name. The header that comes back has the new one."""
    engine, header = session.engine, file.verify(source, format_version())
    namespace = header.namespace if namespace is None else namespace
    admit(session, namespace)
    restoring.restore(engine.database, namespace, header, source)
    engine.meanings.note(namespace)
    return header._replace(namespace=namespace)
