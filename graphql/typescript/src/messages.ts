// Reads a conversation as the AI SDK, OpenAI's APIs and Anthropic's hold it.
import { BeliefGraphError } from "./connection.js";
import type { Quality } from "./generated.js";

/** The class of each tool's results, or null to store none. `*` stands for the tools that aren't named. */
export type Classes = Record<string, Quality | null>;

/** `name` is the speaker's or the tool's. A result's `id` is that of its call. */
export interface Message {
  kind: "person" | "reply" | "result";
  text: string;
  name?: string;
  id?: string;
  at?: string;
  failed?: boolean;
}

const TEXTS = ["text", "input_text", "output_text"];
const CALLS = ["tool-call", "tool_use", "function_call", "custom_tool_call"];
const RESULTS = ["tool-result", "tool_result", "function_call_output", "custom_tool_call_output"];

export function classOf(tool: string | undefined, classes: Classes): Quality | null {
  const given = new Map(Object.entries(classes));
  // Its call was cut off the list, so it may be any of those that aren't trusted.
  if (tool === undefined && given.size)
    return [...given.values()].includes(null) ? null : "EXTERNAL_DOCUMENT";
  const name = [tool ?? "*", "*"].find((each) => given.get(each) !== undefined);
  return name ? (given.get(name) ?? null) : "TOOL_RESULT";
}

export const asText = (value: unknown): string =>
  typeof value === "string"
    ? value
    : value == null
      ? ""
      : JSON.stringify(value, (_, v) => (typeof v === "bigint" ? String(v) : v));

const textOf = (content: any): string =>
  Array.isArray(content)
    ? content.flatMap((part) => (TEXTS.includes(part?.type) && part.text ? [part.text] : [])).join("\n")
    : asText(content);

/** Without system prompts. A reply that only calls tools has no text. */
export function readMessages(messages: readonly unknown[]): Message[] {
  if (!Array.isArray(messages)) {
    throw new BeliefGraphError(
      "BAD_INPUT",
      "ingest takes a list of messages. For one person's words, use heard.",
    );
  }
  const tools = new Map<string, string>();
  return messages.flatMap((message: any, index): Message[] => {
    const refuse = (why: string) =>
      new BeliefGraphError("BAD_INPUT", `Message ${index + 1} can't be read, so nothing was stored: ${why}.`);
    const { role, type, content = message?.parts } = message ?? {};
    const isItem =
      role === undefined && type && (type === "reasoning" || (content == null && !TEXTS.includes(type)));
    if (!isItem && !["user", "assistant", "tool", "function", "system", "developer"].includes(role)) {
      throw refuse("it needs the role user, assistant, tool, system or developer");
    }
    if (message.at != null && Number.isNaN(+new Date(message.at))) throw refuse("its `at` must be a time");
    const at = message.at instanceof Date ? message.at.toISOString() : (message.at ?? undefined);
    const parts: any[] = [message, ...(Array.isArray(content) ? content.filter(Boolean) : [])];
    for (const call of [
      ...parts.filter((part) => CALLS.includes(part.type)),
      ...(message.tool_calls ?? []),
    ]) {
      tools.set(
        call.toolCallId ?? call.call_id ?? call.id,
        call.toolName ?? (call.function ?? call.custom ?? call).name,
      );
    }
    const result = (part: any): Message => {
      const id = part.toolCallId ?? part.tool_call_id ?? part.tool_use_id ?? part.call_id;
      const { type: form, value } =
        part.type === "tool-result" ? part.output : { type: "", value: part.content ?? part.output };
      const hasParts = form !== "json" && Array.isArray(value) && value.every((each) => each?.type);
      const failed = Boolean(part.is_error) || /^(error|execution-denied)/.test(form);
      const name = part.toolName ?? part.name ?? tools.get(id);
      return { kind: "result", text: hasParts ? textOf(value) : asText(value), name, id, at, failed };
    };
    // What a provider ran itself comes inside a reply, and is no word of the caller's tools.
    const results =
      role === "assistant" ? [] : parts.filter((part) => RESULTS.includes(part.type)).map(result);
    if (role === "function" || (role === "tool" && !parts.some((part) => part.type?.startsWith("tool-")))) {
      return [result(message)];
    }
    if (role !== "user" && role !== "assistant") return results;
    if (content != null && typeof content !== "string" && !Array.isArray(content)) {
      throw refuse("its content must be a string, a list of parts or null");
    }
    const text = textOf(content);
    const kind = role === "user" ? "person" : "reply";
    const said: Message = { kind, text, name: message.name ?? undefined, id: message.id?.toString(), at };
    return kind === "reply" || text.trim() ? [...results, said] : results;
  });
}
