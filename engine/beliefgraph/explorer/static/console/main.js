// A GraphQL console: an editor, the reply, and the schema's documentation.

import { idempotencyKey, post, subscribe } from "../api.js";
import { fill, h } from "../dom.js";
import { account, brand } from "../frame.js";
import { currentKey } from "../key.js";
import { href } from "../route.js";
import { signIn } from "../signin.js";
import { documentation } from "./documentation.js";
import { draft } from "./draft.js";

const EXAMPLE = `# Ctrl+Enter runs this. Pick a field in the schema to start from it.
query {
  me { name role }
  namespaces { name seq }
}
`;
const EVENTS_KEPT = 100;
const JSON_TOKEN = /("(?:[^"\\]|\\.)*":?)/;
// Colouring makes an element for each string, which a very large reply can't afford.
const LONGEST_COLOURED = 200_000;

function printed(reply) {
  const text = JSON.stringify(reply, null, 2);
  if (text.length > LONGEST_COLOURED) return text;
  return text
    .split(JSON_TOKEN)
    .map((part, at) => (at % 2 ? h(part.endsWith(":") ? "span.key" : "span.string", part) : part));
}

/** Whether the operation that will run, the named one or else the first, is a subscription. */
function subscribes(query, name) {
  const bare = query.replace(/"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|#.*/g, "");
  const operations = [...bare.matchAll(/(?:^|})\s*(query|mutation|subscription)\b\s*(\w*)/g)];
  return operations.find(([, , found]) => !name || found === name)?.[1] === "subscription";
}

function end(message) {
  stop?.();
  stop = null;
  fill(button, "Run");
  fill(status, message);
}

function listen(payload) {
  const events = [];
  fill(button, "Stop");
  stop = subscribe(payload, {
    onReady: () => fill(status, "Listening. The newest event is first."),
    onEnd: () => end("The subscription has ended."),
    onReply(reply) {
      events.unshift(h("div", printed(reply)));
      events.length = Math.min(events.length, EVENTS_KEPT);
      fill(output, events);
    },
  });
}

async function run() {
  if (running) return;
  if (stop) return end("Stopped.");
  const payload = { query: editor.value, operationName: operation.value.trim() || null };
  try {
    payload.variables = JSON.parse(variables.value.trim() || "{}");
  } catch (error) {
    return fill(status, `The variables are not valid JSON: ${error.message}`);
  }
  fill(output);
  if (subscribes(payload.query, payload.operationName)) return listen(payload);
  fill(status, "Running…");
  const started = performance.now();
  // Until a reply comes, running the same thing again is asking what became of it.
  const sent = JSON.stringify(payload);
  if (unanswered?.sent !== sent) unanswered = { sent, once: idempotencyKey() };
  running = true;
  try {
    const reply = await post("graphql", payload, currentKey(), unanswered.once);
    if (!reply.errors?.some(({ extensions }) => extensions?.code === "UNAVAILABLE")) unanswered = null;
    fill(output, printed(reply));
    fill(status, `${reply.errors ? "Refused" : "Done"} in ${Math.round(performance.now() - started)} ms`);
  } catch {
    fill(status, "No reply came. Run it again to see the result: no commit is made twice.");
  }
  running = false;
}

function start(example) {
  const given = Object.keys(example.variables).length ? JSON.stringify(example.variables, null, 2) : "";
  typed.replace([example.query, given, ""]);
  editor.setSelectionRange(0, 0);
  editor.focus();
  editor.scrollTop = 0;
}

const me = await signIn();
let stop, running, unanswered;
const field = { spellcheck: "false", autocapitalize: "off" };
const editor = h("textarea.editor", { ...field, "aria-label": "Operation" }, EXAMPLE);
const variables = h("textarea.variables", { ...field, "aria-label": "Variables", placeholder: "{}" });
const operation = h("input", {
  type: "text",
  "aria-label": "Operation name",
  placeholder: "Name, if there are several",
});
const typed = draft([editor, variables, operation]);
// The second click of a double click may come after a quick reply.
const button = h("button.primary", { onclick: ({ detail }) => detail < 2 && run() }, "Run");
const status = h("span.muted", { role: "status" });
const output = h("pre.output", { tabindex: 0, role: "region", "aria-label": "Reply" });

fill(
  document.body,
  h(
    "header.topbar",
    brand(),
    h(
      "nav",
      h("a", { href: `./${href("inbox")}` }, "Explorer"),
      h("a", { href: href("schema"), "aria-current": "page" }, "GraphQL console"),
    ),
    account(me),
  ),
  h(
    "main.console",
    h(
      "section.card",
      h("header", h("h2", "Operation"), operation, button),
      editor,
      h("header", h("h2", "Variables"), typed.back),
      variables,
    ),
    h("section.card", h("header", h("h2", "Reply"), status), output),
    documentation(start),
  ),
);
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.repeat && (event.ctrlKey || event.metaKey)) run();
});
