// The difference between two moments: an earlier commit, and the one that the time slider is at.

import { debounced, fill, h, reflect } from "../dom.js";
import { paged } from "../pages.js";
import { badge, empty, heading, link, meta, rest, section, when } from "../parts.js";
import { adjust, replace } from "../route.js";
import { HERE, NODE, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { CONFLICT_TITLES, kindName, number, standing } from "../words.js";

const LIST = `query($scope: Scope!, $layers: [LayerChoice!], ${PAGING}, $from: Int!, $to: Int!) {
  page: differences(scope: $scope, layers: $layers, ${PAGED}, fromSeq: $from, toSeq: $to) {
    ${PAGE} nodes { fields before { ...node } after { ...node } }
  }
} fragment node on GraphNode { ${NODE} }`;
const TIMES = `query($namespace: String!, $seqs: [Int!]!) {
  commitTimes(namespace: $namespace, seqs: $seqs) { seq recordedAt }
}`;
const LATEST = `query(${PLACE}) { revisions(${HERE}, first: 500, newestFirst: true) { nodes { seq before after } } }`;
// The standing doesn't show these.
const BESIDE_STANDING = ["freshness", "security", "retrieval", "disputed", "closed"];

function otherChange(field, before, after) {
  const [was, now] = [before, after].map((node) => node.belief[field]);
  if (typeof now === "boolean") return `${now ? "now" : "no longer"} ${field}`;
  return h("span.shift", badge(was), h("span.arrow", "→"), badge(now));
}

function differenceRow({ fields, before, after }) {
  const [was, now] = [before, after].map((node) => node && (standing(node) ?? "IN_USE"));
  const others = fields.filter((field) => BESIDE_STANDING.includes(field));
  return h(
    "li.row",
    h("span.shift", before && was !== now && [badge(was), h("span.arrow", "→")], badge(now)),
    h(
      "div.body",
      link(after.id, CONFLICT_TITLES[after.conflict?.kind] ?? after.label),
      others.length > 0 && meta(others.map((field) => otherChange(field, before, after))),
    ),
    h("span.fate", kindName(after.kind)),
  );
}

/** Just before a belief last changed. From any earlier, that change could hide among what was new. */
async function usualStart(place) {
  const { nodes } = (await place.ask(LATEST)).revisions;
  const change = nodes.find(({ before, after }) => before && before !== after) ?? nodes[0];
  return change ? change.seq - 1 : 0;
}

export function changes() {
  const commitInput = (label, param) => {
    const input = h("input", {
      type: "number",
      min: 0,
      oninput: debounced(300, () => input.value && adjust({ [param]: input.value })),
    });
    const time = h("span.muted");
    return { input, time, element: h("label.moment", h("span", label), input, time) };
  };
  const [start, end] = [commitInput("From commit", "from"), commitInput("To commit", "at")];
  const list = h("div.stack");
  const head = heading(
    "Changes",
    "What stands differently at two moments. The time slider moves the second.",
  );
  const element = h("div.stack", head, h("div.card.filters", start.element, end.element), list);

  async function load(place) {
    const given = /^\d+$/.test(place.params.from ?? "") ? Number(place.params.from) : await usualStart(place);
    // Kept in the address, so that it stays put when the slider moves.
    replace({ from: given });
    const chosen = [Math.min(given, place.head), place.seq];
    const [from, to] = chosen.toSorted((a, b) => a - b);
    const [page, { commitTimes }] = await Promise.all([
      paged(place, LIST, { from, to }, 100),
      place.ask(TIMES, { seqs: chosen }),
    ]);
    [start, end].forEach(({ input, time }, at) => {
      input.max = place.head;
      reflect(input, chosen[at]);
      const found = commitTimes.find(({ seq }) => seq === chosen[at]);
      fill(time, found ? when(found.recordedAt) : "the empty namespace");
    });
    const group = (title, rows, total) =>
      rows.length > 0 && section(title, total, h("ul.rows", rows.map(differenceRow)));
    const [changed, added] = [true, false].map((old) =>
      page.nodes.filter(({ before }) => Boolean(before) === old),
    );
    fill(
      list,
      chosen[0] > chosen[1] &&
        h("p.muted", `Shown forward in time, from commit ${number(from)} to ${number(to)}.`),
      group("Changed", changed, added.length || !page.pageInfo.hasNextPage ? changed.length : null),
      group("New", added, page.totalCount - changed.length),
      !page.totalCount &&
        h(
          "div.card",
          empty("No difference", "Everything stands the same at both commits. Try an earlier first one."),
        ),
      rest(page),
    );
  }

  return { element, load };
}
