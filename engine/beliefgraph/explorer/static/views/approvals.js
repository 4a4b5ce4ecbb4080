// Actions that the gate holds until a person approves or rejects them.

import { request } from "../api.js";
import { fill, h } from "../dom.js";
import { paged } from "../pages.js";
import {
  badge,
  beliefRow,
  empty,
  facts,
  failure,
  heading,
  link,
  meta,
  rest,
  when,
  writeButton,
} from "../parts.js";
import { ACTION, BELIEF, DECISION, HERE, LAYER, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { capital, layerName, plain, standings } from "../words.js";
import { review } from "../writes.js";
import { DISPUTES, disputeCards } from "./disputes.js";

export const REVIEWED = `${ACTION} ${LAYER} recordedAt actor blastRadius deadline reasons arguments seenSeq
  disputes { text }`;
const VERDICT = "status verdict result reasons";
const NOW = `query($scope: Scope!, $id: ID!) { action(scope: $scope, id: $id) { ${VERDICT} } }`;
const LIST = `query(${PLACE}, ${PAGING}) {
  page: pendingApprovals(${HERE}, ${PAGED}) {
    ${PAGE}
    nodes {
      ${REVIEWED} ${DISPUTES}
      preconditions { ${BELIEF} }
      decision { ${DECISION} reliesOn { ${BELIEF} } }
    }
  }
}`;

export const asker = (place, { scope, actor }) =>
  [layerName(scope), `key “${place.keyName(actor)}”`].filter(Boolean).join(" · ");

const inFull = (place, action) =>
  facts({
    Action: h("bdi.intent", action.intent),
    "Asked by": asker(place, action),
    Tool: action.tool && h("code", action.tool),
    Arguments: argumentsOf(action),
    Risk: [plain(action.reversibility), action.blastRadius && `, with a ${plain(action.blastRadius)} reach`],
    Due: action.deadline && when(action.deadline),
    "The gate says": gateReasons(action),
    Disputes: action.disputes.length > 0 && action.disputes.map(({ text }) => h("p", h("bdi", text))),
  });

const verdictOf = (action) =>
  `The action is ${plain(standings.action(action))}. ${action.reasons.map(capital).join(" ")}`;

export function reviewButtons(place, action) {
  const { id, scope, verdict, seenSeq } = action;
  async function outrun() {
    const { action: now } = await request(NOW, { scope, id });
    const advice = now.verdict === "HOLD" ? " Close this, and review it as it stands now." : "";
    return failure({ code: "Nothing was written", message: verdictOf(now) + advice });
  }
  function button(label, field, told, look, more) {
    const write = { field, given: { scope, id, ...more }, label, selection: VERDICT, told, outrun };
    const ask = () => review(`${label} this action?`, inFull(place, action), write);
    return writeButton(place, label, ask, { look, role: "APPROVER" });
  }
  const approved = (now) => (now.verdict === "ALLOW" ? "Approved. It may start." : verdictOf(now));
  return [
    button("Reject", "rejectAction", () => "Rejected."),
    verdict === "HOLD" && button("Approve", "approveAction", approved, ".primary", { seenSeq }),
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
    { "data-id": action.id },
    h(
      "header.card-head",
      h(
        "div",
        h("h2.subject", link(action.id, action.intent), badge(action.reversibility)),
        meta(
          action.tool && h("code", action.tool),
          argumentsOf(action),
          action.blastRadius && `blast radius: ${plain(action.blastRadius)}`,
          `asked by ${asker(place, action)}`,
          when(action.recordedAt),
          action.deadline && h("span", "due ", when(action.deadline)),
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
  const element = h("div.stack");

  async function load(place) {
    const page = await paged(place, LIST, {}, 20);
    fill(
      element,
      heading(
        "Pending approvals",
        "From every layer. An approval covers the grounds shown, and never overrides a denial.",
      ),
      page.nodes.map((action) => card(place, action)),
      !page.totalCount &&
        h(
          "div.card",
          empty(
            "Nothing is waiting",
            "An action waits here when it can't be undone, or rests on something unverified, stale, disputed or suspicious.",
          ),
        ),
      rest(page),
    );
  }

  return { element, load };
}
