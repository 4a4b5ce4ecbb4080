// One record's page: its graph, and under it what `details` has to say of its kind.

import { Refusal } from "../api.js";
import { fill, h } from "../dom.js";
import { graphPanel } from "../graph/panel.js";
import { badge, meta, segments, stored } from "../parts.js";
import { changed, refresh } from "../route.js";
import { HERE, NODE, PLACE } from "../selections.js";
import { kindName, standing } from "../words.js";
import { details } from "./details.js";
import { history } from "./history.js";
import { inside, namedLog, turnHref, turnOf } from "./turns.js";
import { withdrawLink } from "./warrants.js";

const SUBGRAPH = `truncated nodes { ${NODE} } edges { source target kind }`;
const DECLARED = `${PLACE}, $id: ID!, $depth: Int`;
const PROVENANCE = `query(${DECLARED}) { graph: provenance(${HERE}, id: $id, depth: $depth, revisions: false) { ${SUBGRAPH} } }`;
const IMPACT = `query(${DECLARED}) { graph: impact(${HERE}, id: $id, depth: $depth) { ${SUBGRAPH} } }`;
const SOURCE_ID = `query(${PLACE}, $name: String!) { source(${HERE}, name: $name) { id } }`;
const TABS = { DECISION: "decisions", ACTION: "decisions", CONFLICT: "conflicts", SOURCE: "sources" };
const FIRST_DEPTH = 32;
// The API gives no more nodes than this, however deep it is asked to go.
const MOST_NODES = 5000;
// Texts longer than this are set as a paragraph and not as a headline.
const LONGEST_HEADLINE = 160;
// Nothing is behind these, so their graph shows what came of them.
const ORIGINS = ["SOURCE", "OBSERVATION", "EVIDENCE"];

async function identify({ params, ask }) {
  if (!params.name) return params.id ?? "";
  const { source } = await ask(SOURCE_ID, { name: params.name });
  if (!source) throw new Refusal(`There is no source “${params.name}” here.`, "NOT_FOUND");
  return source.id;
}

/** A record that was opened from a transcript's turn is shown as it stood then. */
async function atTurn(place) {
  if (!place.params.log) return { then: place };
  const log = await namedLog(place);
  const turn = turnOf(place, log);
  const notice = h(
    "p.callout",
    h("span", `As it stood after turn ${turn} of `, stored(log.source), "."),
    h("a", { href: turnHref(log.id, turn) }, "Back to the turn"),
    h("a", { href: changed({ log: null, turn: null }) }, "See how it stands now"),
  );
  return { then: inside(place, log, turn), notice };
}

export function record() {
  let depth = FIRST_DEPTH;
  let origin = false;
  let kind;
  const unfolded = new Set();
  const [head, direction, body] = [h("header.heading.record-head"), h("div.controls"), h("div.split")];
  const graph = graphPanel(direction);
  const context = h("div.context");
  const element = h("div.stack", context, head, graph.element, body);
  graph.element.hidden = true;

  function deeper() {
    depth *= 4;
    refresh();
  }

  async function load(place) {
    const [id, { then, notice }] = await Promise.all([identify(place), atTurn(place)]);
    const forward = origin || Boolean(place.params.name) || place.params.show === "impact";
    const subgraph = (await then.ask(forward ? IMPACT : PROVENANCE, { id, depth })).graph;
    const [node] = subgraph.nodes;
    kind = node.kind;
    if (!origin && ORIGINS.includes(node.kind)) {
      origin = true;
      if (!forward) return load(place);
    }
    // On a first visit, the graph doesn't wait for the words.
    if (graph.element.hidden) draw(then, subgraph, forward, {});
    const [page, past] = await Promise.all([details(then, node, unfolded), history(place, node.id)]);
    fill(context, notice);
    draw(then, subgraph, forward, page);
    fill(body, h("div.stack", page.main), h("div.stack", page.aside, past));
  }

  function draw(place, subgraph, forward, page) {
    const [node] = subgraph.nodes;
    const title = page.title ?? node.label;
    document.title = `${node.label} · beliefgraph`;
    fill(
      head,
      h(
        "div",
        h("p.eyebrow", h("span", kindName(node.kind)), badge(standing(node)), page.marks?.map(badge)),
        h(
          title.length > LONGEST_HEADLINE ? "h1.long" : "h1",
          { tabindex: title.length > LONGEST_HEADLINE && 0 },
          h("bdi", title),
        ),
        page.summary ?? meta(h("code", node.id)),
      ),
      h("div.controls", page.controls),
    );
    fill(
      direction,
      origin
        ? h("h2", "What rests on it")
        : segments([
            ["What it rests on", changed({ show: null }), !forward],
            ["What rests on it", changed({ show: "impact" }), forward],
          ]),
      subgraph.truncated &&
        (subgraph.nodes.length < MOST_NODES && depth < MOST_NODES
          ? h("button", { onclick: deeper }, "Cut short: load deeper")
          : h("span.muted", "Cut short: open a node to go on")),
    );
    graph.element.hidden = false;
    graph.show(subgraph, forward, ({ warrant }) => warrant && withdrawLink(place, warrant));
  }

  return { element, load, tab: () => TABS[kind] ?? "beliefs" };
}
