"""Quarantine and erasure. All of them work at any size."""

from typing import Annotated

import strawberry

from beliefgraph.api.deltas import Delta
from beliefgraph.api.fields import Info, about, resolver
from beliefgraph.api.inputs import How, Namespace, Scope, SourceName, Where, Why, scope_of, write
from beliefgraph.base.scope import SPACE
from beliefgraph.kernel.commands.erasure import (
    Erase,
    EraseLayer,
    EraseNamespace,
    EraseSource,
    EraseSubject,
    EraseUser,
)
from beliefgraph.kernel.commands.retraction import RecallAgent
from beliefgraph.kernel.commands.sources import QuarantineSource, ReleaseSource


@strawberry.type
class RecallMutations:
    @resolver("Stops everything from a source counting, what comes later too. HARNESS.")
    def quarantine_source(
        self, info: Info, namespace: Namespace, source: SourceName, reason: Why = None, options: How = None
    ) -> Delta:
        return Delta.of(
            info, write(info, namespace, QuarantineSource.parse(source=source, reason=reason), options)
        )

    @resolver("Ends a source's quarantine. OWNER.")
    def release_source(
        self, info: Info, namespace: Namespace, source: SourceName, reason: Why = None, options: How = None
    ) -> Delta:
        return Delta.of(
            info, write(info, namespace, ReleaseSource.parse(source=source, reason=reason), options)
        )

    @resolver("Withdraws all the evidence, warrants and conflicts that an agent answers for. OWNER.")
    def recall_agent(
        self,
        info: Info,
        namespace: Namespace,
        agent: Annotated[str, about("The name that its records bear as their author.")],
        reason: Why = None,
        options: How = None,
    ) -> Delta:
        return Delta.of(info, write(info, namespace, RecallAgent.parse(agent=agent, reason=reason), options))

    @resolver("Erases what a source said, and the claims that have no other source. OWNER.")
    def erase_source(
        self, info: Info, namespace: Namespace, source: SourceName, options: How = None
    ) -> Delta:
        return Delta.of(info, write(info, namespace, EraseSource.parse(source=source), options))

    @resolver(
        "Erases claims and the observations that state them, or the echoes that an erasure listed. OWNER."
    )
    def erase(
        self,
        info: Info,
        scope: Where,
        ids: Annotated[
            list[strawberry.ID], about("Records of the scope's layer, its user's, or one inside it.")
        ],
        options: How = None,
        observations_of: Annotated[
            str | None,
            about(
                "Also the observations about this subject or by this person, here and in the user's layer."
            ),
        ] = None,
    ) -> Delta:
        command = Erase.parse(ids=ids, observations_of=observations_of)
        return Delta.of(info, write(info, scope, command, options))

    @resolver(
        "Erases every claim about a subject, all that came from the source `person:SUBJECT`, and the "
        "conclusions, decisions, actions and reasons that may echo them. OWNER."
    )
    def erase_subject(
        self,
        info: Info,
        namespace: Namespace,
        subject: Annotated[str, about("The exact subject.")],
        options: How = None,
    ) -> Delta:
        return Delta.of(info, write(info, namespace, EraseSubject.parse(subject=subject), options))

    @resolver("Erases everything in a thread. OWNER.")
    def erase_thread(
        self,
        info: Info,
        namespace: Namespace,
        thread: Annotated[str, about("The thread.")],
        agent: Annotated[str | None, about("The thread's agent, if it has one.")] = None,
        options: How = None,
        user: Annotated[str | None, about("The thread's user, if it has one.")] = None,
    ) -> Delta:
        scope = Scope(namespace=namespace, agent=agent, user=user, thread=thread)
        return Delta.of(info, write(info, scope, EraseLayer(), options))

    @resolver("Erases a user's layer under every agent, with their threads. OWNER.")
    def erase_user(
        self, info: Info, namespace: Namespace, user: Annotated[str, about("The user.")], options: How = None
    ) -> Delta:
        return Delta.of(info, write(info, Scope(namespace=namespace, user=user), EraseUser(), options))

    @resolver("Erases the scope's layer. OWNER.")
    def erase_layer(
        self,
        info: Info,
        scope: Where,
        recursive: Annotated[
            bool, about("The layers inside it too. Otherwise it is BAD_INPUT if they hold anything.")
        ] = False,
        options: How = None,
    ) -> Delta:
        kind = EraseNamespace if scope_of(scope).layer == SPACE else EraseLayer
        return Delta.of(info, write(info, scope, kind(recursive=recursive), options))

    @resolver("Erases everything in an agent's layer, with its users and threads. OWNER.")
    def erase_agent(
        self,
        info: Info,
        namespace: Namespace,
        agent: Annotated[str, about("The agent.")],
        options: How = None,
    ) -> Delta:
        return Delta.of(info, write(info, Scope(namespace=namespace, agent=agent), EraseLayer(), options))

    @resolver("Erases everything in a namespace. Its ids and its chain stay until `purge`. OWNER.")
    def erase_namespace(self, info: Info, namespace: Namespace, options: How = None) -> Delta:
        return Delta.of(info, write(info, namespace, EraseNamespace(), options))
