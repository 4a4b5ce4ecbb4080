// Actions that the gate holds until a person approves or rejects them.

import { fill, h } from "../dom.js";
import { Pages } from "../pages.js";
import { badge, beliefRow, empty, heading, link, meta, stored, when, writeButton } from "../parts.js";
import { ACTION, BELIEF, DECISION, HERE, LAYER, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { capital, layerName, plain } from "../words.js";
import { review } from "../writes.js";
import { DISPUTES, disputeCards } from "./disputes.js";

const LIST = `query(${PLACE}, ${PAGING}) {
  page: pendingApprovals(${HERE}, ${PAGED}) {
    ${PAGE}
    nodes {
      ${ACTION} ${LAYER} recordedAt actor blastRadius deadline reasons arguments seenSeq ${DISPUTES}
      preconditions { ${BELIEF} }
      decision { ${DECISION} reliesOn { ${BELIEF} } }
    }
  }
}`;

export function reviewButtons(place, { id, scope, intent, verdict, seenSeq }) {
  const button = (label, field, done, look, more) =>
    writeButton(
      place,
      label,
      () =>
        review(`${label} this action?`, stored(intent), { field, given: { scope, id, ...more }, label, done }),
      { look, role: "APPROVER" },
    );
  return [
    button("Reject", "rejectAction", "Rejected."),
    verdict === "HOLD" && button("Approve", "approveAction", "Approved.", ".primary", { seenSeq }),
  ];
}

export const argumentsOf = (action) =>
  action.arguments !== null && h("code", h("bdi", JSON.stringify(action.arguments)));

export const gateReasons = ({ reasons }) =>
  h(
    "ul.plain-list",
    reasons.map((reason) => h("li", h("bdi", capital(reason)))),
  );

function card(place, action) {
  const { decision } = action;
  const grounds = new Map(
    [...(decision?.reliesOn ?? []), ...action.preconditions].map((belief) => [belief.id, belief]),
  );
  return h(
    "article.card",
    h(
      "header.card-head",
      h(
        "div",
        h("h2.subject", link(action.id, action.intent), badge(action.reversibility)),
        meta(
          action.tool && h("code", action.tool),
          argumentsOf(action),
          action.blastRadius && `blast radius: ${plain(action.blastRadius)}`,
          `proposed by ${action.actor}`,
          when(action.recordedAt),
          action.deadline && h("span", "due ", when(action.deadline)),
          layerName(action.scope),
        ),
      ),
      h("div.controls", reviewButtons(place, action)),
    ),
    h(
      "div.sides",
      h(
        "div",
        h("h2", "Why it is held"),
        gateReasons(action),
        decision && [h("h2", "For the decision"), h("p.text", link(decision.id, decision.choice))],
      ),
      h(
        "div",
        h("h2", "What it rests on"),
        grounds.size
          ? h(
              "ul.rows",
              [...grounds.values()].map((belief) => beliefRow(belief)),
            )
          : h("p.note", "No belief at all."),
      ),
    ),
    disputeCards(place, action),
  );
}

export function approvals() {
  const pages = new Pages(20);
  const element = h("div.stack");

  async function load(place) {
    const { page } = await pages.read(place, LIST);
    fill(
      element,
      heading("Pending approvals", "An approval covers the grounds shown, and never overrides a denial."),
      page.nodes.map((action) => card(place, action)),
      !page.totalCount &&
        h(
          "div.card",
          empty(
            "Nothing is waiting",
            "An action waits here when it can't be undone, or rests on something unverified, stale, disputed or suspicious.",
          ),
        ),
      pages.more(page),
    );
  }

  return { element, load };
}
