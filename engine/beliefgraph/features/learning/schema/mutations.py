"""Setting trust, and calibrating."""

from typing import Annotated

import strawberry

from beliefgraph.api.deltas import Delta, Written
from beliefgraph.api.fields import Info, about, resolver
from beliefgraph.api.inputs import How, Namespace, Why, options_of, scope_of, write
from beliefgraph.features.learning import calibrating as learning
from beliefgraph.features.learning.commands.trust import STATED_STRENGTH, ClearTrust, SetTrust
from beliefgraph.features.learning.schema.calibration import Calibration
from beliefgraph.truth import trust as kinds

TrustedSource = Annotated[str | None, about("The source's exact name. Give this or an agent.")]
TrustedAgent = Annotated[str | None, about("An agent, or the name of an AGENT key that is pinned to none.")]


@strawberry.type
class LearningMutations:
    @resolver("Sets how far to trust a source or an agent. It moves confidence, and never truth. OWNER.")
    def set_trust(
        self,
        info: Info,
        namespace: Namespace,
        confidence: Annotated[float, about("How often it is right, from 0 to 1.")],
        source: TrustedSource = None,
        agent: TrustedAgent = None,
        strength: Annotated[float, about("How many judged sightings this is worth.")] = STATED_STRENGTH,
        locked: Annotated[bool, about("Keep it so, whatever the outcomes.")] = False,
        reason: Why = None,
        options: How = None,
    ) -> Delta:
        command = SetTrust.parse(
            source=source, agent=agent, confidence=confidence, strength=strength, locked=locked, reason=reason
        )
        return Delta.of(info, write(info, namespace, command, options))

    @resolver("Takes back what setTrust set, and leaves what was learned. OWNER.")
    def clear_trust(
        self,
        info: Info,
        namespace: Namespace,
        source: TrustedSource = None,
        agent: TrustedAgent = None,
        reason: Why = None,
        options: How = None,
    ) -> Delta:
        command = ClearTrust.parse(source=source, agent=agent, reason=reason)
        return Delta.of(info, write(info, namespace, command, options))

    @resolver("Learns trust, scores and regions from outcomes, and updates confidence and the gate. OWNER.")
    def calibrate(self, info: Info, namespace: Namespace, options: How = None) -> Calibration:
        receipt = learning.calibrate(info.context, scope_of(namespace), options_of(info, options))
        return Written(info, receipt).subject(Calibration, kinds.Calibration)
