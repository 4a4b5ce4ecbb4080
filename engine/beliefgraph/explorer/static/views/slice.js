// The slice that a planner gets, with its controls, and why the listed beliefs that it lacks are left out.

import { debounced, fill, h, reflect } from "../dom.js";
import { empty, link, meter } from "../parts.js";
import { adjust } from "../route.js";
import { HERE, PLACE } from "../selections.js";
import { count, number } from "../words.js";

const DECLARED = `${PLACE}, $query: String, $budget: Int!, $supportedOnly: Boolean!`;
const ASKED = `${HERE}, query: $query, budget: $budget, supportedOnly: $supportedOnly`;
const SLICE = `query(${DECLARED}) { slice(${ASKED}) { text tokens omitted } }`;
const OMISSIONS = `query(${DECLARED}, $ids: [ID!]!) { omissions(${ASKED}, ids: $ids) { reason text belief { id text } } }`;
const USUAL_BUDGET = 250;
const IDS_A_REQUEST = 1000;

export const LEFT_OUT = {
  NOT_HELD: "doesn't hold",
  NOT_CLEAN: "suspicious",
  DUPLICATE: "repeats another",
  IRRELEVANT: "off the query",
  BUDGET: "over budget",
};

/** A slice's text, exactly, with its types picked out. */
export function sliceText(text) {
  const lines = text.split("\n").map((line) => {
    const [type] = line.split(" :: ", 1);
    return h(
      type === "warning" ? "p.warning" : "p",
      h("span.type", `${type} ::`),
      h("bdi", line.slice(type.length + 3)),
    );
  });
  return text
    ? h("div.slice-text", { tabindex: 0 }, lines)
    : empty("The slice is empty", "Nothing that holds fits the query and the budget.");
}

export function slicePanel() {
  const apply = debounced(200, () =>
    adjust({
      task: query.value,
      budget: budget.value === String(USUAL_BUDGET) ? null : budget.value,
      supported: supported.checked ? "only" : null,
    }),
  );
  const mirror = ({ target }) => {
    range.value = budget.value = target.value;
    if (budget.checkValidity()) apply();
  };
  const query = h("input", {
    type: "text",
    placeholder: "What is the planner working on?",
    "aria-label": "Slice query",
    oninput: apply,
  });
  const range = h("input", {
    type: "range",
    min: 0,
    max: 2000,
    step: 10,
    "aria-label": "Budget",
    oninput: mirror,
  });
  const budget = h("input", {
    type: "number",
    min: 0,
    max: 100000,
    required: true,
    "aria-label": "Budget in tokens",
    oninput: mirror,
  });
  const supported = h("input", { type: "checkbox", onchange: apply });
  const result = h("div");
  const element = h(
    "section.card.slice",
    h("h2", "What the planner sees"),
    h(
      "div.slice-controls",
      query,
      h("div.budget", h("span.muted", "Budget"), range, budget, h("label", supported, "Supported only")),
    ),
    result,
  );

  function reasons(omissions) {
    const open = new Set([...result.querySelectorAll("details[open]")].map((group) => group.dataset.reason));
    return [...Map.groupBy(omissions, ({ reason }) => reason)].map(([reason, group]) =>
      h(
        "details",
        { "data-reason": reason, open: open.has(reason) },
        h("summary", h("span.total", number(group.length)), group[0].text),
        h(
          "ul.plain-list",
          group.map(({ belief }) => h("li", link(belief.id, belief.text))),
        ),
      ),
    );
  }

  /** Gives the omissions among `listed`, by id. */
  async function load({ params, ask, layers }, listed) {
    const asked = {
      query: params.task,
      budget: /^\d+$/.test(params.budget ?? "") ? Number(params.budget) : USUAL_BUDGET,
      supportedOnly: params.supported === "only",
    };
    reflect(query, asked.query);
    if (![range, budget].includes(document.activeElement)) range.value = budget.value = asked.budget;
    supported.checked = asked.supportedOnly;

    const ids = listed.map(({ id }) => id);
    const requests = [];
    while (ids.length) requests.push(ask(OMISSIONS, { ...asked, ids: ids.splice(0, IDS_A_REQUEST) }));
    const [{ slice }, ...replies] = await Promise.all([ask(SLICE, asked), ...requests]);
    const omissions = replies.flatMap((reply) => reply.omissions);
    const used = `${number(slice.tokens)} of ${count(asked.budget, "token")}`;
    const mixed = layers && listed.some(({ scope }) => scope.agent || scope.user || scope.thread);
    fill(
      result,
      sliceText(slice.text),
      h(
        "p.note.usage",
        meter(slice.tokens / (asked.budget || 1), used),
        `${used} · ${count(slice.omitted, "eligible belief")} left out`,
      ),
      mixed && h("p.note", "This mixes all layers. Pick a layer at the top to see one planner's slice."),
      omissions.length > 0 && [h("h2", "Why listed beliefs are left out"), reasons(omissions)],
    );
    return new Map(omissions.map((omission) => [omission.belief.id, omission]));
  }

  return { element, load };
}
