// Several assumptions at once, against the real world or against a second set. It only reads, so any key may.
//
// The address holds each world as JSON, in `if` and `or`.

import { fill, h, reflect } from "../dom.js";
import { paged, together } from "../pages.js";
import {
  actionRow,
  badge,
  empty,
  heading,
  link,
  listed,
  rest,
  row,
  searchBox,
  section,
  sourceLink,
  stored,
} from "../parts.js";
import { changed, href } from "../route.js";
import { ACTION, BELIEF, DECISION, HERE, PAGE, PAGED, PAGING, PLACE } from "../selections.js";
import { count, marks, number, standings } from "../words.js";

const KINDS = { fails: "is false", holds: "holds", withoutSources: "is quarantined" };
const PREMISES = `query(${PLACE}, ${PAGING}, $text: String) {
  page: beliefs(${HERE}, ${PAGED}, filter: { containing: $text, erased: false }) {
    ${PAGE} nodes { id text truth dependants(first: 0) { totalCount } }
  }
}`;
const SOURCES = `query(${PLACE}, ${PAGING}, $text: String) {
  page: sources(${HERE}, ${PAGED}, containing: $text) { ${PAGE} nodes { name quarantined erased } }
}`;
const ASSUMED = `query(${PLACE}, $ids: [ID!]) {
  assumed: beliefs(${HERE}, filter: { ids: $ids }, first: 1000) { nodes { id text truth } }
}`;
const COMPARE = `query(${PLACE}, $a: Assuming, $b: Assuming, $first: Int!) {
  compare(${HERE}, a: $a, b: $b) {
    beliefs(first: $first) { totalCount nodes { a { ${BELIEF} } b { ${BELIEF} } } }
    decisions(first: $first) {
      totalCount nodes { a { ${DECISION} } b { ${DECISION} actions { nodes { ${ACTION} startedAt } } } }
    }
    actions(first: $first) { totalCount nodes { a { ${ACTION} } b { ${ACTION} reasons } } }
  }
}`;

export const supposeHref = (world) => href("what-if", { if: JSON.stringify(world) });

function parsed(text) {
  let given;
  try {
    given = JSON.parse(text);
  } catch {
    given = null;
  }
  const names = (kind) => (Array.isArray(given?.[kind]) ? given[kind].map(String) : []);
  return Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, names(kind)]));
}

const size = (world) => Object.values(world).flat().length;

/** The address at which a world has `name` under `kind` or, with `drop`, no longer has it. */
function amended(param, world, kind, name, drop = false) {
  const rivals = kind === "withoutSources" ? [kind] : ["fails", "holds"];
  const next = { ...world };
  for (const other of rivals) next[other] = world[other].filter((each) => each !== name);
  if (!drop) next[kind] = [...next[kind], name];
  return changed({ [param]: JSON.stringify(next) });
}

function worldCard(place, title, param, world, beliefs, ...controls) {
  const item = (kind, name) => {
    const isSource = kind === "withoutSources";
    const mayWrite = (isSource ? ["HARNESS", "OWNER"] : ["AGENT", "HARNESS", "OWNER"]).includes(
      place.me.role,
    );
    const write = href("what-if", isSource ? { name, do: "quarantine" } : { id: name, do: "retract" });
    return h(
      "li.row",
      h(
        "div.body",
        isSource ? sourceLink(name) : link(name, beliefs.get(name)?.text ?? name),
        " ",
        h("strong", KINDS[kind]),
      ),
      h(
        "div.controls",
        mayWrite &&
          kind !== "holds" &&
          !place.past &&
          h("a.button", { href: write }, isSource ? "Quarantine…" : "Retract…"),
        h("a.button", { href: amended(param, world, kind, name, true) }, "Remove"),
      ),
    );
  };
  const items = Object.keys(KINDS).flatMap((kind) => world[kind].map((name) => item(kind, name)));
  const none = h("p.note", "Nothing yet, so this is the real world. Add assumptions from the lists below.");
  return section(title, null, items.length ? h("ul.rows", items) : none, h("div.controls", controls));
}

const shiftRow = (before, after, ...body) =>
  h(
    "li.row",
    h("span.shift", before.map(badge), h("span.arrow", "→"), after.map(badge)),
    h("div.body", body),
  );

function differences({ beliefs, decisions, actions }, grow) {
  const figure = ({ totalCount }, one) =>
    h(
      `div.figure${totalCount ? ".hit" : ""}`,
      h("strong", number(totalCount)),
      totalCount === 1 ? ` ${one} differs` : ` ${one}s differ`,
    );
  const taken = decisions.nodes.flatMap(({ b }) => b.actions.nodes.filter((action) => action.startedAt));
  return [
    h(
      "div.figures",
      figure(beliefs, "belief"),
      figure(decisions, "decision"),
      figure(actions, "waiting action"),
    ),
    listed("Waiting actions", { ...actions, grow }, ({ a, b }) =>
      shiftRow(
        [standings.action(a)],
        [standings.action(b)],
        link(b.id, b.intent),
        b.reasons.map((reason) => h("p.reason", stored(reason))),
      ),
    ),
    listed("Decisions", { ...decisions, grow }, ({ a, b }) =>
      shiftRow([standings.decision(a)], [standings.decision(b)], link(b.id, b.choice)),
    ),
    listed("Actions already taken on them", { totalCount: taken.length, nodes: taken }, actionRow),
    listed("Beliefs", { ...beliefs, grow }, ({ a, b }) =>
      shiftRow([a.truth, ...marks(a)], [b.truth, ...marks(b)], link(b.id, b.text)),
    ),
  ];
}

function choices(beliefs, sources, param, world) {
  const choose = (kind, name, label) => h("a.button", { href: amended(param, world, kind, name) }, label);
  const dependants = (belief) => belief.dependants.totalCount;
  const premises = beliefs.nodes
    .toSorted((a, b) => dependants(b) - dependants(a))
    .map((belief) =>
      row(
        belief.truth,
        link(belief.id, belief.text),
        dependants(belief) > 0 && h("span.fate", count(dependants(belief), "dependant")),
        h("div.controls", choose("fails", belief.id, "If false"), choose("holds", belief.id, "If it holds")),
      ),
    );
  const origins = sources.nodes.map((source) =>
    h(
      "li.row",
      h("div.body", sourceLink(source.name), badge(standings.source(source))),
      !source.quarantined && choose("withoutSources", source.name, "Without it"),
    ),
  );
  const card = (title, page, rows) =>
    section(title, page.totalCount, rows.length ? h("ul.rows", rows) : empty("None found"), rest(page));
  return [card("Suppose about a belief", beliefs, premises), card("Leave out a source", sources, origins)];
}

export function supposing() {
  const search = searchBox("Find a premise or a source");
  const [worlds, outcome, lists] = [h("div"), h("div.stack"), h("div.split")];

  async function load(place) {
    const { params } = place;
    reflect(search, params.q);
    const [first, second] = [parsed(params.if), params.or && parsed(params.or)];
    const editing = second && params.edit !== "if" ? "or" : "if";
    const ids = [first, second].filter(Boolean).flatMap((world) => [...world.fails, ...world.holds]);
    const text = params.q?.trim();
    const [beliefs, sources, { assumed }] = await Promise.all([
      paged(place, PREMISES, { text }),
      paged(place, SOURCES, { text }),
      place.ask(ASSUMED, { ids }),
    ]);
    const named = new Map(assumed.nodes.map((belief) => [belief.id, belief]));
    const button = (label, change) => h("a.button", { href: changed(change) }, label);
    const edit = (param) =>
      editing === param
        ? h("span.note", "The lists below add to this one.")
        : button("Add to this", { edit: param });

    worlds.className = second ? "split even" : "";
    if (second) {
      const drop = button("Stop comparing", { or: null, edit: null });
      fill(
        worlds,
        worldCard(place, "One world", "if", first, named, edit("if")),
        worldCard(place, "The other world", "or", second, named, edit("or"), drop),
      );
    } else {
      const another = size(first) > 0 && button("Compare with another world", { or: "{}" });
      fill(worlds, worldCard(place, "Suppose that", "if", first, named, another));
    }
    fill(lists, choices(beliefs, sources, editing, editing === "or" ? second : first));
    // Emptied first if it fails, or the figures of other assumptions would stand under these.
    const [a, b] = second ? [first, second] : [null, first];
    try {
      const asked = size(first) + (second ? size(second) : 0) > 0;
      const { grow, ...length } = together(COMPARE, 125);
      fill(outcome, asked && differences((await place.ask(COMPARE, { a, b, ...length })).compare, grow));
    } catch (error) {
      if (error.code) fill(outcome);
      throw error;
    }
  }

  const head = heading(
    "What if?",
    "Combine assumptions, and see what would differ. Nothing is changed.",
    search,
  );
  return { element: h("div.stack", head, worlds, outcome, lists), load };
}
