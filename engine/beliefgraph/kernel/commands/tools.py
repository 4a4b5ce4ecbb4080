"""What a namespace says about its tools: their least reversibility, and policies that tighten the gate."""

from typing import Any, ClassVar

from beliefgraph.base.identity import EVERY_TOOL, tool_id
from beliefgraph.base.inputs import Fraction, Name
from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.base.vocabulary import (
    ActionStatus,
    BlastRadius,
    Reversibility,
    Role,
    Sensitivity,
    Verdict,
    highest,
)
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Action, Tool


class ToolCommand(Command):
    ANY_SIZE: ClassVar[bool] = True

    tool: Name

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([tool_id(self.tool), tool_id(EVERY_TOOL)])


def _tool(draft: Draft, name: str) -> Tool:
    id = tool_id(name)
    return draft.get(id, Tool) or draft.add(Tool(id=id, name=name, sensitivity=Sensitivity.PUBLIC), SPACE)


def _set(draft: Draft, tool: Tool, event: str, **state: Any) -> None:
    if any(getattr(tool, name) != value for name, value in state.items()):
        draft.update(tool, Why(event), **state)
        waiting = draft.find(Action, "status", [ActionStatus.PROPOSED, ActionStatus.APPROVED])
        draft.stir((action.id for action in waiting if tool.name in (EVERY_TOOL, action.tool)), tool.id)


class DeclareTool(ToolCommand):
    """The tool `*` stands for undeclared ones, which are at least COMPENSABLE once any is declared."""

    ROLE = Role.HARNESS
    DEED = "declare a tool"

    reversibility: Reversibility

    def apply(self, draft: Draft) -> Result:
        tool, others = _tool(draft, self.tool), _tool(draft, EVERY_TOOL)
        least = self.reversibility if tool is others else others.reversibility or Reversibility.COMPENSABLE
        _set(draft, others, "declared", reversibility=highest(least, Reversibility.COMPENSABLE))
        if tool is not others:
            _set(draft, tool, "declared", reversibility=self.reversibility)
        return Result(record=tool.id)


class SetPolicy(ToolCommand):
    """Replaces the policy of one tool or, for `*`, the one that binds all tools."""

    ROLE = Role.OWNER
    DEED = "set a policy"

    least_verdict: Verdict = Verdict.ALLOW
    supported_only: bool = False
    min_confidence: Fraction | None = None
    max_blast_radius: BlastRadius | None = None

    def apply(self, draft: Draft) -> Result:
        tool = _tool(draft, self.tool)
        _set(draft, tool, "policy set", **self.model_dump(exclude={"tool"}))
        return Result(record=tool.id)
