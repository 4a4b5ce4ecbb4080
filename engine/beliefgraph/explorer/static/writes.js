// Every write that a person can make here. One that moves beliefs is first shown as a dry run.

import { idempotencyKey, Refusal, write as send } from "./api.js";
import { openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import {
  actionRow,
  announce,
  badge,
  decisionRow,
  empty,
  failure,
  link,
  listed,
  writeButton,
} from "./parts.js";
import { refresh } from "./route.js";
import { ACTION, DECISION } from "./selections.js";
import { count, number } from "./words.js";

const [FIRST_ROWS, MOST_ROWS] = [100, 1000];
const CHANGES = "totalCount nodes { before after belief { id text } }";
const ACTIONS = ["actionsTaken", "actionsDenied", "actionsHeld", "actionsArmed"];
const effectsUpTo = (first) => `preview warnings
  fell: changes(fell: true, first: ${first}) { ${CHANGES} }
  moved: changes(fell: false, first: ${first}) { ${CHANGES} }
  undermined(first: ${first}) { totalCount nodes { ${DECISION} } }
  echoes(first: ${first}) { totalCount nodes { id label } }
  ${ACTIONS.map((name) => `${name}(first: ${first}) { totalCount nodes { ${ACTION} } }`)}`;
const TYPES = {
  scope: "Scope!",
  id: "ID!",
  ids: "[ID!]!",
  loser: "ID!",
  namespace: "String!",
  source: "String!",
  user: "String!",
  subject: "String!",
  observation: "ObservationInput!",
  laterWins: "Boolean!",
  seenSeq: "Int",
  reason: "String",
  options: "WriteOptions",
};
// These answer with a conflict and a delta, and the rest with a delta.
const ABOUT_A_CONFLICT = ["resolveConflict", "confirmConflict", "dismissConflict"];

async function mutate(field, given, selection, once) {
  const names = Object.keys(given);
  const declared = names.map((name) => `$${name}: ${TYPES[name]}`);
  const passed = names.map((name) => `${name}: $${name}`);
  const nested = ABOUT_A_CONFLICT.includes(field);
  const query = `mutation(${declared}) { ${field}(${passed}) { ${nested ? `delta { ${selection} }` : selection} } }`;
  const result = (await send(query, given, once))[field];
  return nested ? result.delta : result;
}

/** The reason for a write, and the making of it. Confirming again after no reply repeats the same request. */
function confirmation({ field, given, reasoned = true }) {
  let once = idempotencyKey();
  const placeholder = "Reason (optional)";
  const reason = h("input", { type: "text", "aria-label": "Reason", placeholder, hidden: !reasoned });
  async function commit(selection, options) {
    try {
      return await mutate(
        field,
        { ...given, options, ...(reason.value && { reason: reason.value }) },
        selection,
        once,
      );
    } catch (error) {
      reason.readOnly = error.code === "UNAVAILABLE";
      if (reason.readOnly) {
        const message = "It may have been written. Confirm again to find out: it is never written twice.";
        throw new Refusal(message, "NO_REPLY");
      }
      once = idempotencyKey();
      throw error;
    }
  }
  return { reason, commit };
}

const changeRow = ({ before, after, belief }) =>
  h(
    "li.row",
    h("span.shift", badge(before ?? "NEW"), h("span.arrow", "→"), badge(after)),
    h("div.body", link(belief.id, belief.text)),
  );

function effects(delta, grow) {
  const { fell, moved, undermined, actionsTaken } = delta;
  const list = (title, page, draw) => listed(title, { ...page, grow }, draw);
  const figure = ({ totalCount }, one, many) =>
    h(
      `div.figure${totalCount ? ".hit" : ""}`,
      h("strong", number(totalCount)),
      " ",
      totalCount === 1 ? one : many,
    );
  return [
    h(
      "div.figures",
      figure(fell, "belief would fall", "beliefs would fall"),
      figure(undermined, "decision undermined", "decisions undermined"),
      figure(actionsTaken, "action already taken", "actions already taken"),
    ),
    delta.warnings.map((warning) => h("p.callout", h("bdi", warning))),
    list("Actions already taken on them", actionsTaken, actionRow),
    list("Waiting actions that would be denied", delta.actionsDenied, actionRow),
    list("Waiting actions that would be held", delta.actionsHeld, actionRow),
    list("Waiting actions that could then start", delta.actionsArmed, actionRow),
    list("Decisions that would be undermined", undermined, decisionRow),
    list("Beliefs that would fall", fell, changeRow),
    list(`${fell.totalCount ? "Other beliefs" : "Beliefs"} that would change`, moved, changeRow),
    list("These stay, and may echo it", delta.echoes, ({ id, label }) => h("li.row", link(id, label))),
    fell.totalCount + moved.totalCount === 0 && empty("No belief would change its truth"),
  ];
}

/**
 * Shows what `write`, a `{ field, given, label, role }`, would do, and makes it once confirmed. The write is
 * tied to what the preview showed, so nobody confirms effects that they haven't seen. `write.remark(delta)` may
 * warn of something in it.
 */
export function proposal(place, write, onDone, onCancel) {
  let expectedPreview;
  const problem = h("div");
  const outcome = h("div.stack", h("p.note", "Working out what would change…"));
  const { reason, commit } = confirmation(write);
  const button = writeButton(place, write.label, confirm, { role: write.role, look: ".danger" });
  const permitted = !button.disabled;
  const element = h(
    "div.proposal",
    problem,
    outcome,
    h("div.confirm", reason, h("button", { onclick: onCancel }, "Cancel"), button),
  );

  async function preview(rows = FIRST_ROWS) {
    button.disabled = true;
    try {
      const delta = await mutate(
        write.field,
        { ...write.given, options: { dryRun: true } },
        effectsUpTo(rows),
      );
      const remark = write.remark?.(delta);
      expectedPreview = delta.preview;
      fill(
        outcome,
        remark && h("p.callout", remark),
        effects(delta, rows < MOST_ROWS && (() => preview(MOST_ROWS))),
      );
      button.disabled = !permitted;
    } catch (error) {
      fill(outcome, failure(error));
    }
  }

  async function confirm() {
    button.disabled = true;
    try {
      const { changes } = await commit("changes(first: 0) { totalCount }", { expectedPreview });
      announce(`Done. ${count(changes.totalCount, "belief")} changed.`);
      onDone();
    } catch (error) {
      const message = "Nothing was written. Here is what would happen now: check it, and confirm again.";
      const outrun = error.code === "CONFLICT";
      fill(problem, failure(outrun ? { code: "The preview has changed", message } : error));
      problem.scrollIntoView({ block: "nearest" });
      if (outrun) await preview();
      else button.disabled = false;
    }
  }

  preview();
  return element;
}

export function propose(place, title, about, write) {
  const close = () => dialog.close();
  const done = () => (close(), refresh());
  const dialog = openDialog(title, h("p.about", about), proposal(place, write, done, close));
}

/**
 * Asks before a write that moves no belief, such as an approval. `told` words its result, and `outrun` says how
 * things stand if they changed since the reader saw them.
 */
export function review(title, about, write) {
  const problem = h("div");
  const { reason, commit } = confirmation(write);
  const button = h("button.primary", write.label);
  async function onsubmit(event) {
    event.preventDefault();
    button.disabled = true;
    try {
      announce(write.told(await commit(write.selection ?? "id")));
      dialog.close();
    } catch (error) {
      const outrun = error.code === "CONFLICT" && (await write.outrun?.().catch(() => null));
      fill(problem, outrun || failure(error));
      problem.scrollIntoView({ block: "nearest" });
      button.disabled = Boolean(outrun);
      cancel.focus();
    }
    refresh();
  }
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = openDialog(
    title,
    h("div.about", about),
    problem,
    h("form.confirm", { onsubmit }, reason, cancel, button),
  );
  (reason.hidden ? button : reason).focus({ preventScroll: true });
}
