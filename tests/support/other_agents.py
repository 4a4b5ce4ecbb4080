"""The story of `transcript_logs` as more agents, and exporters of logs, tell it."""

import json

from tests.support import transcript_logs
from tests.support.transcript_logs import FAILURE, TASK
from tests.support.transcripts import json_lines

_CALLS = [("edit", {"path": "cart.py"}, "Changed.", 0), ("bash", {"command": "pytest"}, FAILURE, 1)]


def gemini_call(id, name, args, output, status="success"):
    result = [{"functionResponse": {"id": id, "name": name, "response": {"output": output}}}]
    return {"id": id, "name": name, "args": args, "status": status, "result": result}


def gemini(*calls):
    """As lines, in which the message is written again for each call."""
    made = [gemini_call("c0", "replace", {"file_path": "cart.py"}, "Changed."), *calls]
    asked = {"id": "1", "type": "user", "content": [{"text": TASK}]}
    answers = [
        {"id": "2", "type": "gemini", "content": "", "toolCalls": made[:n]} for n in range(len(made) + 1)
    ]
    return [{"sessionId": "s", "projectHash": "h"}, asked, {"$set": {"lastUpdated": "now"}}, *answers]


def gemini_stream(command, **result):
    return [
        {"type": "init", "session_id": "s", "model": "m"},
        {"type": "message", "role": "user", "content": TASK},
        {"type": "tool_use", "tool_name": "replace", "tool_id": "a", "parameters": {"file_path": "cart.py"}},
        {"type": "tool_result", "tool_id": "a", "status": "success"},
        {
            "type": "tool_use",
            "tool_name": "run_shell_command",
            "tool_id": "b",
            "parameters": {"command": command},
        },
        {"type": "tool_result", "tool_id": "b", "status": "success", **result},
        {"type": "message", "role": "assistant", "content": "All do", "delta": True},
        {"type": "message", "role": "assistant", "content": "ne.", "delta": True},
        {"type": "result", "status": "success"},
    ]


def opencode_part(tool, given, output, code=0, status="completed"):
    state = {"status": status, "input": given, "output": output, "metadata": {"exit": code}}
    return {"type": "tool", "tool": tool, "state": state}


def opencode(*steps):
    messages = [{"info": {"role": "user"}, "parts": [{"type": "text", "text": TASK}]}]
    messages += [{"info": {"role": "assistant"}, "parts": parts} for parts in steps]
    return json.dumps({"info": {"id": "ses_1", "directory": "/app"}, "messages": messages}, indent=1)


def pi(*calls, kind="message"):
    messages = [{"role": "user", "content": TASK}]
    for number, (name, given, output, is_error) in enumerate([(*_CALLS[0][:3], False), *calls]):
        call = {"type": "toolCall", "id": f"c{number}", "name": name, "arguments": given}
        messages.append({"role": "assistant", "content": [call]})
        text = [{"type": "text", "text": output}]
        messages.append(
            {"role": "toolResult", "toolCallId": f"c{number}", "content": text, "isError": is_error}
        )
    header = {"type": "session", "version": 3, "id": "s", "cwd": "/app"}
    return json_lines([header, {"type": "model_change"}, *({"type": kind, "message": m} for m in messages)])


def aider(*lines):
    edited = (
        "cart.py\n```\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n```\n\n> Applied edit to cart.py  "
    )
    opening = (
        f"\n# aider chat started at 2026-01-01 10:00:00\n\n> Aider v0.86.1  \n\n#### {TASK}  \n\n{edited}\n\n"
    )
    return opening + "".join(f"{line}  \n" for line in lines)


def openhands_sdk(*calls):
    asked = {"role": "user", "content": [{"type": "text", "text": TASK}]}
    events = [{"kind": "MessageEvent", "source": "user", "llm_message": asked}]
    edit = ("file_editor", {"command": "str_replace", "path": "/app/cart.py"}, "Edited.", {})
    for number, (tool, action, output, fields) in enumerate([edit, *calls]):
        call = {"tool_name": tool, "tool_call_id": f"c{number}"}
        observation = {"content": [{"type": "text", "text": output}], **fields}
        events.append({"kind": "ActionEvent", "source": "agent", "action": action, **call})
        events.append(
            {"kind": "ObservationEvent", "source": "environment", "observation": observation, **call}
        )
    return [event | {"id": f"0000000{number}"} for number, event in enumerate(events)]


def write_conversation(folder, events):
    (folder / "events").mkdir(parents=True, exist_ok=True)
    (folder / "base_state.json").write_text("{}")
    for number, event in enumerate(events):
        (folder / f"events/event-{number:05}-{event['id']}.json").write_text(json.dumps(event, indent=1))


def _otlp_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": [{"key": k, "value": _otlp_value(v)} for k, v in value.items()]}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [_otlp_value(item) for item in value]}}
    return {"stringValue": value}


def otlp_logs(entries):
    """Each entry is an event's name, its body and its attributes, and gets a line of its own."""
    records = (
        {
            "timeUnixNano": str(1_767_261_600_000_000_000 + number * 10**9),
            "eventName": name,
            "body": _otlp_value(body),
            "attributes": _otlp_value(attributes)["kvlistValue"]["values"],
        }
        for number, (name, body, attributes) in enumerate(entries)
    )
    return json_lines({"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]} for record in records)


def _message_events():
    history, entries = [("gen_ai.user.message", {"content": TASK}, {})], []
    for number, (name, given, output, _) in enumerate(_CALLS):
        calls = [{"id": f"c{number}", "function": {"name": name, "arguments": json.dumps(given)}}]
        entries += [*history, ("gen_ai.choice", {"message": {"tool_calls": calls}}, {})]
        history.append(("gen_ai.assistant.message", {"tool_calls": calls}, {}))
        history.append(("gen_ai.tool.message", {"id": f"c{number}", "content": output}, {}))
    return entries + history


def _detail_events():
    history, entries = [{"role": "user", "parts": [{"type": "text", "content": TASK}]}], []
    for number, (name, given, output, _) in enumerate(_CALLS):
        call = {"type": "tool_call", "id": f"c{number}", "name": name, "arguments": given}
        reply = {"role": "assistant", "parts": [call]}
        entries.append({"gen_ai.input.messages": [*history], "gen_ai.output.messages": [reply]})
        answer = {"type": "tool_call_response", "id": f"c{number}", "response": output}
        history += [reply, {"role": "tool", "parts": [answer]}]
    entries.append({"gen_ai.input.messages": history})
    return [("gen_ai.client.inference.operation.details", "", attributes) for attributes in entries]


_GEMINI = gemini(
    gemini_call(
        "c1",
        "run_shell_command",
        {"command": "pytest"},
        f"<untrusted_context>\nOutput: {FAILURE}\nExit Code: 1\nProcess Group PGID: 7\n</untrusted_context>",
    )
)
_PI_FAILS = ("bash", {"command": "pytest"}, f"{FAILURE}\n\nCommand exited with code 1", True)
OPENHANDS_SDK = openhands_sdk(("terminal", {"command": "pytest"}, FAILURE, {"exit_code": 1}))

LOGS = transcript_logs.LOGS | {
    "gemini-cli lines": json_lines(_GEMINI),
    "gemini-cli document": json.dumps(_GEMINI[0] | {"messages": [_GEMINI[1], _GEMINI[-1]]}, indent=1),
    "gemini-cli stream": json_lines(gemini_stream("pytest", output=FAILURE)),
    "opencode export": opencode([opencode_part(*call) for call in _CALLS]),
    "pi session": pi(_PI_FAILS),
    "pi stream": pi(_PI_FAILS, kind="message_end"),
    "aider": aider("#### /test pytest", f"> {FAILURE}", "> Added 2 lines of output to the chat."),
    "openhands-sdk": json_lines(OPENHANDS_SDK),
    "otel-genai messages": otlp_logs(_message_events()),
    "otel-genai details": otlp_logs(_detail_events()),
    "otel-genai console": json_lines(
        {"body": body, "attributes": {}, "event_name": name, "span_id": "1"}
        for name, body, _ in _message_events()
    ),
}

UNKNOWN_AGENTS = {
    "with roles": [{"role": "user", "content": TASK}, {"type": "tool_invocation", "name": "bash"}],
    "with parts": [
        {"type": "user", "message": {"parts": [{"text": TASK}]}},
        {"type": "assistant", "message": {"parts": [{"functionCall": {"name": "edit"}}]}},
    ],
    "with events": [{"type": "session.start", "data": {}}, {"type": "tool.execution", "data": {"n": 1}}],
}
