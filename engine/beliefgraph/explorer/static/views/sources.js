// Sources with their trust, beside the reliability of confidence as a whole.

import { write } from "../api.js";
import { fill, h, reflect } from "../dom.js";
import { paged } from "../pages.js";
import {
  announce,
  badge,
  empty,
  facts,
  listed,
  rest,
  searchBox,
  segments,
  sourceLink,
  stored,
  when,
  writeButton,
} from "../parts.js";
import { changed, refresh } from "../route.js";
import { HERE, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { number, standings } from "../words.js";
import { reliabilityPlot, TRUST, trustLine } from "./trust.js";

const LIST = `query(${PLACE}, ${PAGING}, $text: String) {
  page: sources(${HERE}, ${PAGED}, containing: $text) {
    ${PAGE} nodes { name quarantined erased trusts { ${TRUST} } }
  }
}`;
const ranking = (
  agents,
) => `query($namespace: String!, $asOf: AsOf, ${PAGING}, $text: String, $lowest: Boolean!) {
  page: trusts(namespace: $namespace, asOf: $asOf, ${PAGED}, agents: ${agents}, containing: $text, lowestFirst: $lowest) {
    ${PAGE} nodes { ${TRUST} }
  }
}`;
const [BY_TRUST, AGENTS] = [ranking(false), ranking(true)];
const ORDERS = { "": "All", lowest: "Least trusted", highest: "Most trusted" };
const CALIBRATION = `query($namespace: String!, $asOf: AsOf) {
  calibration(namespace: $namespace, asOf: $asOf) {
    ranAt
    scores(label: BELIEF, by: ALL) { nodes { count brier baseBrier ece reliability { count forecast observed } } }
  }
}`;
const CALIBRATE = "mutation($namespace: String!) { calibrate(namespace: $namespace) { ranAt } }";

const sourceRow = (source) =>
  h(
    "li.row",
    h("div.body", sourceLink(source.name), badge(standings.source(source))),
    h(
      "div.trusts",
      source.trusts.length ? source.trusts.map(trustLine) : h("span.trust.muted", "no record yet"),
    ),
  );

const trustRow = (trust) =>
  h(
    "li.row",
    h("div.body", trust.source ? sourceLink(trust.source) : stored(trust.agent)),
    h("div.trusts", trustLine(trust)),
  );

function reliability(place, calibration) {
  const [score] = calibration?.scores.nodes ?? [];
  async function calibrate({ target }) {
    target.disabled = true;
    await write(CALIBRATE, { namespace: place.scope.namespace }).catch((error) => announce(error.message));
    refresh();
  }
  return [
    h("h2", "Does confidence match outcomes?"),
    score
      ? [
          reliabilityPlot(score.reliability),
          h(
            "p.note",
            "On the dashed line, confidence was right. Below it, it was too high. A larger dot is more beliefs.",
          ),
          facts({
            "Beliefs scored": number(score.count),
            "Brier score": `${score.brier.toFixed(3)}, against ${score.baseBrier.toFixed(3)} for the base rate`,
            "Calibration error": score.ece.toFixed(3),
            "Last run": when(calibration.ranAt),
          }),
        ]
      : empty(
          calibration ? "Nothing to score yet" : "Not calibrated yet",
          "Calibration compares the confidence that beliefs had with how they were settled later.",
        ),
    h("div.more", writeButton(place, "Calibrate now", calibrate)),
  ];
}

export function sources() {
  const search = searchBox("Search sources");
  const [total, order, list, agents, plot] = [
    h("span.total"),
    h("div"),
    h("div"),
    h("div"),
    h("section.card"),
  ];
  const element = h(
    "div.split",
    h(
      "div.stack",
      h("section.card", h("h1.title", "Sources", total), h("div.filters", search, order), list),
      agents,
    ),
    plot,
  );

  async function load(place) {
    const { q, sort = "" } = place.params;
    const asked = { text: q?.trim(), lowest: sort !== "highest" };
    reflect(search, q);
    const [page, trusted, { calibration }] = await Promise.all([
      paged(place, sort ? BY_TRUST : LIST, asked),
      paged(place, AGENTS, asked),
      place.ask(CALIBRATION),
    ]);
    const nothing = asked.text
      ? empty("No source has that in its name")
      : sort
        ? empty("No trust is set or learned yet", "Calibration learns it from outcomes.")
        : empty("No sources yet", "Each piece of evidence names one.");
    fill(total, number(page.totalCount));
    fill(
      order,
      segments(Object.entries(ORDERS).map(([to, label]) => [label, changed({ sort: to }), to === sort])),
    );
    fill(
      list,
      page.totalCount ? h("ul.rows", page.nodes.map(sort ? trustRow : sourceRow)) : nothing,
      rest(page),
    );
    fill(agents, listed("Agents", trusted, trustRow));
    fill(plot, reliability(place, calibration));
  }

  return { element, load };
}
