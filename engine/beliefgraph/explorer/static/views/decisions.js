// What agents decided, and what they then did.

import { fill, h } from "../dom.js";
import { paged } from "../pages.js";
import { actionRow, empty, heading, link, meta, rest, row, segments, stored, when } from "../parts.js";
import { changed, recordHref } from "../route.js";
import { ACTION, DECISION, HERE, LAYER, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { count, layerName, standings } from "../words.js";

const LIST = `query(${PLACE}, ${PAGING}, $undermined: Boolean) {
  page: decisions(${HERE}, ${PAGED}, filter: { undermined: $undermined }, newestFirst: true) {
    ${PAGE}
    nodes { ${DECISION} ${LAYER} recordedAt reliesOn { id } actions(first: 10) { totalCount nodes { ${ACTION} } } }
  }
}`;

function decisionLine(decision) {
  const { actions } = decision;
  const line = row(
    standings.decision(decision),
    link(decision.id, decision.choice),
    meta(stored(decision.question)),
    meta(
      when(decision.recordedAt),
      `relied on ${count(decision.reliesOn.length, "belief")}`,
      layerName(decision.scope),
    ),
  );
  line.append(
    h(
      "div.beside",
      actions.totalCount
        ? [h("ul.rows", actions.nodes.map(actionRow)), rest(actions, recordHref(decision.id))]
        : h("span.muted", "No action"),
    ),
  );
  return line;
}

const columns = () =>
  h(
    "li.row.columns",
    { "aria-hidden": "true" },
    h("span.body", "What was decided"),
    h("span.beside", "What was done"),
  );

export function decisions() {
  const element = h("div.stack");

  async function load(place) {
    const only = place.params.show === "undermined";
    const page = await paged(place, LIST, { undermined: only || null });
    const nothing = only
      ? empty("No decision is undermined", "Everything that decisions relied on still holds.")
      : empty(
          "No decisions yet",
          "An agent records one with ",
          h("code", "decide"),
          ", naming the beliefs that it relies on.",
        );
    fill(
      element,
      heading(
        "Decisions and actions",
        "Open one to see why it was taken.",
        segments([
          ["All", changed({ show: null }), !only],
          ["Undermined", changed({ show: "undermined" }), only],
        ]),
      ),
      h(
        "section.card",
        page.totalCount ? h("ul.rows.decisions", columns(), page.nodes.map(decisionLine)) : nothing,
        rest(page),
      ),
    );
  }

  return { element, load };
}
