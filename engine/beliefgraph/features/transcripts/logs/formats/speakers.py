"""Harnesses put their own words, and other agents', where the user's go. Those are not the user's leave."""

import re

from beliefgraph.features.transcripts.records import EventKind

SENT_BACK = "The last message says that the work is done, but it is not validated."
"""Opens our answer to a false "done", which some agents are then given as a prompt."""

_OTHERS = re.compile(
    r"\s*(?:Another Claude session sent a message|\[Cross-session "
    r"|(?:[^\n<]{0,200}:\s*\n)?<(?:agent-message|teammate-message|cross-session-message|channel|task-notification"
    r"|codex_internal_context|hook_prompt|subagent_notification|session_context|state_snapshot)[\s>]"
    rf"|{re.escape(SENT_BACK)})"
)


def speaker(text: str) -> EventKind:
    return EventKind.NOTICE if _OTHERS.match(text) else EventKind.USER_MESSAGE
