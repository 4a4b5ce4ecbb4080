// Beliefs, searched and filtered, beside the slice that a planner gets.

import { fill, h, reflect } from "../dom.js";
import { paged } from "../pages.js";
import { badge, empty, link, meta, meter, rest, said, searchBox } from "../parts.js";
import { adjust, changed } from "../route.js";
import { BELIEF, HERE, LAYER, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { AXES, capital, count, layerName, marks, number, percent, plain } from "../words.js";
import { LEFT_OUT, slicePanel } from "./slice.js";

const listing = (order) => `query(${PLACE}, ${PAGING}, $filter: BeliefFilter) {
  page: beliefs(${HERE}, ${PAGED}, filter: $filter, ${order}) {
    ${PAGE} nodes { ${BELIEF} ${LAYER} type name confidence evidenceCount }
  }
}`;
const [NEWEST, RANKED] = [listing("newestFirst: true"), listing("")];

function beliefLine(belief, omission) {
  const sureness = `Confidence ${percent(belief.confidence)}, with evidence from ${count(belief.evidenceCount, "independent group")}`;
  return h(
    "li.row",
    h("span.standing", badge(belief.truth), belief.holds && meter(belief.confidence, sureness)),
    h(
      "div.body",
      link(belief.id, belief.text),
      marks(belief).map(badge),
      meta(
        h("code", belief.name ?? belief.id),
        said(belief),
        belief.type !== "claim" && belief.type,
        layerName(belief.scope),
      ),
    ),
    omission
      ? h(
          "span.fate",
          { title: `Left out of the slice. ${omission.text}` },
          LEFT_OUT[omission.reason] ?? plain(omission.reason),
        )
      : h("span.fate.in", "in slice"),
  );
}

export function beliefs() {
  const slice = slicePanel();
  const search = searchBox("Search beliefs");
  const filters = Object.entries(AXES).map(([name, values]) =>
    h(
      "select",
      { name, "aria-label": capital(name), onchange: ({ target }) => adjust({ [name]: target.value }) },
      h("option", { value: "" }, `Any ${name}`),
      values.map((value) => h("option", { value }, capital(plain(value)))),
    ),
  );
  const total = h("span.total");
  const list = h("div");
  const element = h(
    "div.split",
    h("section.card", h("h1.title", "Beliefs", total), h("div.filters", search, filters), list),
    slice.element,
  );

  function nothing(filtered, past) {
    const cleared = changed(Object.fromEntries(["q", ...Object.keys(AXES)].map((name) => [name, null])));
    if (filtered)
      return empty("No belief matches", h("a", { href: cleared }, "Clear the search and the filters"));
    if (past) return empty("Nothing was believed yet", "Move the time slider to the right.");
    return empty(
      "No beliefs here yet",
      "Connect an agent, or run ",
      h("code", "beliefgraph import FILE"),
      ". They appear as they arrive.",
    );
  }

  async function load(place) {
    const { params } = place;
    const text = params.q?.trim();
    const filter = {};
    reflect(search, params.q);
    for (const select of filters) {
      select.value = params[select.name] ?? "";
      select.classList.toggle("set", Boolean(select.value));
      if (select.value) filter[select.name] = [select.value];
    }
    // A search by words and meaning misses ids and parts of words, so literal matches come first.
    const [page, ranked] = await Promise.all([
      paged(place, NEWEST, { filter: { ...filter, containing: text } }),
      text && paged(place, RANKED, { filter: { ...filter, text } }),
    ]);
    const listed = new Set(page.nodes.map(({ id }) => id));
    const near = ranked ? ranked.nodes.filter(({ id }) => !listed.has(id)) : [];
    const omissions = await slice.load(place, [...page.nodes, ...near]);
    const rows = (beliefs) =>
      h(
        "ul.rows",
        beliefs.map((belief) => beliefLine(belief, omissions.get(belief.id))),
      );
    fill(
      total,
      text ? page.totalCount > 0 && `${number(page.totalCount)} with this text` : number(page.totalCount),
    );
    fill(
      list,
      rows(page.nodes),
      rest(page),
      near.length > 0 && h("section", h("h2", "Related in words or meaning"), rows(near), rest(ranked)),
      !listed.size && !near.length && nothing(text || Object.keys(filter).length, place.past),
    );
  }

  return { element, load };
}
