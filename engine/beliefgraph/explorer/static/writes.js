// Every write that a person can make here. One that moves beliefs is first shown as a dry run.

import { request } from "./api.js";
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

const CHANGES = "totalCount nodes { before after belief { id text } }";
const DELTA = `preview
  fell: changes(fell: true, first: 200) { ${CHANGES} }
  moved: changes(fell: false, first: 200) { ${CHANGES} }
  undermined { totalCount nodes { ${DECISION} } }
  actionsTaken { totalCount nodes { ${ACTION} } }
  actionsDenied { totalCount nodes { ${ACTION} } }
  actionsArmed { totalCount nodes { ${ACTION} } }`;
const TYPES = {
  scope: "Scope!",
  id: "ID!",
  loser: "ID!",
  namespace: "String!",
  source: "String!",
  laterWins: "Boolean!",
  seenSeq: "Int",
};
// These answer with a conflict and a delta, and the rest with a delta.
const ABOUT_A_CONFLICT = ["resolveConflict", "confirmConflict", "dismissConflict"];

async function mutate(field, given, selection, reason, options) {
  const names = Object.keys(given);
  const declared = names.map((name) => `$${name}: ${TYPES[name]}`);
  const passed = names.map((name) => `${name}: $${name}`);
  const query = `mutation(${declared}, $reason: String, $options: WriteOptions) {
    ${field}(${passed}, reason: $reason, options: $options) { ${selection} }
  }`;
  return (await request(query, { ...given, reason: reason || null, options }))[field];
}

async function delta({ field, given }, reason, options) {
  if (!ABOUT_A_CONFLICT.includes(field)) return mutate(field, given, DELTA, reason, options);
  return (await mutate(field, given, `delta { ${DELTA} }`, reason, options)).delta;
}

const changeRow = ({ before, after, belief }) =>
  h(
    "li.row",
    h("span.shift", badge(before), h("span.arrow", "→"), badge(after)),
    h("div.body", link(belief.id, belief.text)),
  );

function effects({ fell, moved, undermined, actionsTaken, actionsDenied, actionsArmed }) {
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
    listed("Actions already taken on them", actionsTaken, actionRow),
    listed("Waiting actions that would be denied", actionsDenied, actionRow),
    listed("Waiting actions that could then start", actionsArmed, actionRow),
    listed("Decisions that would be undermined", undermined, decisionRow),
    listed("Beliefs that would fall", fell, changeRow),
    listed(`${fell.totalCount ? "Other beliefs" : "Beliefs"} that would change`, moved, changeRow),
    fell.totalCount + moved.totalCount === 0 && empty("No belief would change its truth"),
  ];
}

const reasonInput = () =>
  h("input", { type: "text", "aria-label": "Reason", placeholder: "Reason, for the record (optional)" });

/**
 * Shows what `write`, a `{ field, given, label, role }`, would do, and makes it once confirmed. The write is
 * tied to what the preview showed, so nobody confirms effects that they haven't seen.
 */
export function proposal(place, write, onDone, onCancel) {
  let expectedPreview;
  const problem = h("div");
  const outcome = h("div.stack", h("p.note", "Working out what would change…"));
  const reason = reasonInput();
  const button = writeButton(place, write.label, confirm, { role: write.role, look: ".danger" });
  const permitted = !button.disabled;
  const element = h(
    "div.proposal",
    problem,
    outcome,
    h("div.confirm", reason, h("button", { onclick: onCancel }, "Cancel"), button),
  );

  async function preview() {
    button.disabled = true;
    try {
      const result = await delta(write, null, { dryRun: true });
      expectedPreview = result.preview;
      fill(outcome, effects(result));
      button.disabled = !permitted;
    } catch (error) {
      fill(outcome, failure(error));
    }
  }

  async function confirm() {
    button.disabled = true;
    try {
      const { fell, moved } = await delta(write, reason.value, { expectedPreview });
      announce(`Done. ${count(fell.totalCount + moved.totalCount, "belief")} changed.`);
      onDone();
    } catch (error) {
      const message = "Nothing was written. Here is what would happen now: check it, and confirm again.";
      fill(problem, failure(error.code === "CONFLICT" ? { code: "The graph has changed", message } : error));
      await preview();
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

/** Asks before a write that moves no belief, such as an approval. */
export function review(title, about, { field, given, label, done }) {
  const problem = h("div");
  const reason = reasonInput();
  const button = h("button.primary", label);
  async function onsubmit(event) {
    event.preventDefault();
    button.disabled = true;
    try {
      await mutate(field, given, "id", reason.value);
      announce(done);
      dialog.close();
      refresh();
    } catch (error) {
      fill(problem, failure(error));
      button.disabled = false;
    }
  }
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = openDialog(
    title,
    h("p.about", about),
    problem,
    h("form.confirm", { onsubmit }, reason, cancel, button),
  );
  reason.focus();
}
