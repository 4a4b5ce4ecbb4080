"""Saying which sources and sightings are one voice."""

from typing import Annotated

import strawberry

from beliefgraph.api.deltas import Delta
from beliefgraph.api.fields import Info, about, resolver
from beliefgraph.api.inputs import How, Namespace, SourceName, Where, Why, write
from beliefgraph.kernel.commands.copies import DeclareCopy, SetGroup, WithdrawCopy


@strawberry.type
class CopyMutations:
    @resolver(
        "Makes a source one voice with its original, and takes it along when that is recalled. HARNESS."
    )
    def declare_copy(
        self,
        info: Info,
        namespace: Namespace,
        source: SourceName,
        of: Annotated[str, about("The original's exact name.")],
        reason: Why = None,
        options: How = None,
    ) -> Delta:
        command = DeclareCopy.parse(source=source, of=of, reason=reason)
        return Delta.of(info, write(info, namespace, command, options))

    @resolver("Undoes declareCopy. HARNESS, or OWNER while the original is in quarantine.")
    def withdraw_copy(
        self, info: Info, namespace: Namespace, source: SourceName, reason: Why = None, options: How = None
    ) -> Delta:
        return Delta.of(
            info, write(info, namespace, WithdrawCopy.parse(source=source, reason=reason), options)
        )

    @resolver("Moves a sighting, with the rest of its group's on that claim, to a group. HARNESS.")
    def set_group(
        self,
        info: Info,
        scope: Where,
        id: Annotated[strawberry.ID, about("The evidence's id.")],
        group: Annotated[str, about("Sources in one group count once.")],
        reason: Why = None,
        options: How = None,
    ) -> Delta:
        return Delta.of(info, write(info, scope, SetGroup.parse(id=id, group=group, reason=reason), options))
