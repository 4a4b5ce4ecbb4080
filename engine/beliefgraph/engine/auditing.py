"""The audit of a namespace, told within what a key may see."""

from functools import partial
from typing import NamedTuple

from beliefgraph.base import calls
from beliefgraph.base.scope import SPACE
from beliefgraph.engine.session import Session
from beliefgraph.kernel.audit import Problem, Whole, audit
from beliefgraph.kernel.authority import Sight
from beliefgraph.store.locked import Locked
from beliefgraph.store.snapshot import read_head
from beliefgraph.store.stages import finish_staged
from beliefgraph.store.whole import read_whole

_MOST_PROBLEMS = 1_000


class AuditReport(NamedTuple):
    seq: int
    head: str
    problems: list[str]


@calls.unhurried()
def audit_namespace(session: Session, namespace: str, expected_head: str | None) -> AuditReport:
    session.key.require_read(namespace, SPACE)
    database = session.engine.database
    whole = read_whole(partial(database.run, namespace=namespace), namespace, session.head(namespace))
    problems = audit(whole, expected_head)
    if problems and (whole.head.staging or read_head(database, namespace) != whole.head):
        # They may only be a later commit showing through. Writers wait just for this second look.
        whole = database.retrying(partial(_locked_whole, session, namespace))
        problems = audit(whole, expected_head)
    messages = dict.fromkeys(_disclosed(session, problem, whole) for problem in problems)
    return AuditReport(whole.head.seq, whole.head.hash, list(messages)[:_MOST_PROBLEMS])


def _locked_whole(session: Session, namespace: str) -> Whole:
    while True:
        finish_staged(session.engine.database, namespace)
        with session.engine.database.transaction(namespace) as transaction:
            locked = Locked(transaction, namespace)
            if not locked.head.staging:
                return read_whole(locked.run, namespace, locked.head)


def _disclosed(session: Session, problem: Problem, whole: Whole) -> str:
    sight, record = Sight(session.key), whole.records.get(problem.about or "")
    if problem.about is None or sight.sees_all or (record is not None and sight.sees(record)):
        return problem.message
    return "A record is damaged. An owner with full clearance can see which."
