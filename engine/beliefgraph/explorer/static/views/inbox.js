// What waits for a person, in every layer that the key may see, with the most at stake first.

import { fill, h } from "../dom.js";
import { paged } from "../pages.js";
import { badge, empty, heading, link, meta, rest, sourceLink, stored, when, writeButton } from "../parts.js";
import { recordHref } from "../route.js";
import { DECISION, HERE, LAYER, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { capital, CONFLICT_TITLES, count, layerName, standings } from "../words.js";
import { review } from "../writes.js";
import { asker, REVIEWED, reviewButtons } from "./approvals.js";
import { acknowledgeButton } from "./details-acts.js";

const LIST = `query(${PLACE}, ${PAGING}) {
  page: inbox(${HERE}, ${PAGED}) {
    ${PAGE}
    nodes {
      actionsTaken stake { conclusions decisions heldActions }
      action { ${REVIEWED} }
      conflict { id kind recordedAt ${LAYER} sides { stance sources belief { id text } } }
      decision { ${DECISION} ${LAYER} recordedAt reliesOn { id text holds } }
      observation { id source problem recordedAt ${LAYER} }
    }
  }
}`;

const entry = ({ id, recordedAt }, word, body, where, controls) =>
  h(
    "li.row.waiting",
    { "data-id": id },
    h("span.standing", badge(word)),
    h("div.body", body, meta(where, when(recordedAt))),
    h("div.controls", controls),
  );

const line = (...content) => h("p.reason", content);

function held(place, { action }) {
  const body = [
    h("strong", link(action.id, action.intent)),
    badge(action.reversibility),
    action.reasons.map((reason) => line(stored(capital(reason)))),
  ];
  const where = [asker(place, action), action.deadline && h("span", "due ", when(action.deadline))];
  return entry(action, "HELD", body, where, reviewButtons(place, action));
}

function dispute(_, { conflict, stake }) {
  const side = ({ stance, sources, belief }) =>
    line(
      stance === "CONTRADICTS" ? "Denied" : link(belief.id, belief.text),
      sources.length > 0 && [stance === "CONTRADICTS" ? " by " : " — ", stored(sources.join(", "))],
    );
  const resting = [
    stake.heldActions && `holds ${count(stake.heldActions, "action")}`,
    stake.decisions && `under ${count(stake.decisions, "decision")}`,
    stake.conclusions && `under ${count(stake.conclusions, "conclusion")}`,
  ];
  return entry(
    conflict,
    "DISPUTED",
    [h("strong", link(conflict.id, CONFLICT_TITLES[conflict.kind])), conflict.sides.map(side)],
    [...resting, layerName(conflict.scope)],
    h("a.button", { href: recordHref(conflict.id) }, "Rule on it"),
  );
}

function undermined(place, { decision, actionsTaken }) {
  const fallen = decision.reliesOn.filter(({ holds }) => !holds);
  return entry(
    decision,
    standings.decision(decision),
    [
      h("strong", link(decision.id, decision.choice)),
      fallen.map(({ id, text }) => line("No longer holds: ", link(id, text))),
    ],
    [actionsTaken && `${count(actionsTaken, "action")} already taken`, layerName(decision.scope)],
    acknowledgeButton(place, decision),
  );
}

function unread(place, { observation: { id, scope, source, problem, recordedAt } }) {
  const retry = () =>
    review("Read this text again?", ["From ", stored(source)], {
      field: "retryExtraction",
      given: { scope, id },
      label: "Retry",
      reasoned: false,
      selection: "observation { status problem }",
      told: ({ observation }) =>
        observation.status === "FAILED" ? `It failed again: ${observation.problem}` : "It was read.",
    });
  return entry(
    { id, recordedAt },
    "FAILED",
    [h("strong", link(id, "A text could not be read")), problem && line(stored(problem))],
    [sourceLink(source), layerName(scope)],
    writeButton(place, "Retry", retry, { role: "HARNESS" }),
  );
}

const KINDS = { action: held, conflict: dispute, decision: undermined, observation: unread };

export function inbox() {
  const element = h("div.stack.narrow");

  async function load(place) {
    const page = await paged(place, LIST, {}, 20);
    const rows = page.nodes.map((item) => KINDS[Object.keys(KINDS).find((kind) => item[kind])](place, item));
    const nothing = empty(
      "Nothing needs you",
      "Held actions, open disputes, undermined decisions and failed extractions appear here as they arise.",
    );
    fill(
      element,
      heading("Inbox", "What needs a person, in every layer. The most at stake comes first."),
      h("section.card", rows.length ? h("ul.rows", rows) : nothing, rest(page)),
    );
  }

  return { element, load };
}
