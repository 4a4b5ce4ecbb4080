// What is typed in the console. It outlasts a reload, and an example sets it aside without losing it.

import { h } from "../dom.js";

const NAME = "beliefgraph.console";

/** `fields` are the controls to keep. */
export function draft(fields) {
  const kept = JSON.parse(sessionStorage.getItem(NAME)) ?? { shelf: [], typed: false };
  const values = () => fields.map((field) => field.value);
  const back = h("button", { onclick: () => show(kept.shelf.pop(), true) }, "Back to my query");

  function show(given, typed) {
    fields.forEach((field, at) => (field.value = given[at]));
    save(typed);
  }

  function save(typed) {
    Object.assign(kept, { typed, values: values() });
    back.hidden = !kept.shelf.length;
    sessionStorage.setItem(NAME, JSON.stringify(kept));
  }

  function replace(given) {
    if (kept.typed) kept.shelf.push(values());
    show(given, false);
  }

  for (const field of fields) field.addEventListener("input", () => save(true));
  show(kept.values ?? values(), kept.typed);
  return { back, replace };
}
