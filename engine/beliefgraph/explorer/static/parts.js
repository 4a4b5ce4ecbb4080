// Small pieces that many views show.

import { debounced, h } from "./dom.js";
import { adjust, href, recordHref } from "./route.js";
import { capital, clip, groundTone, marks, moment, number, plain, standings, tone } from "./words.js";

// A list shows this much of a text. The record's own page shows all of it.
const LISTED_CHARACTERS = 320;

export const badge = (word) => word && h(`span.badge.${tone(word)}`, plain(word));
export const when = (time) => h("time", { datetime: time }, moment(time));
export const stored = (text) => h("bdi", clip(text, LISTED_CHARACTERS));
export const link = (id, text) => h("a.record", { href: recordHref(id) }, stored(text));
export const sourceLink = (name) => h("a.source", { href: href("source", { name }) }, stored(name));
export const said = ({ speaker, saidAt }) =>
  speaker && h("span", "said by ", stored(speaker), saidAt && [", ", when(saidAt)]);
export const meta = (...items) =>
  h(
    "div.meta",
    items
      .flat()
      .filter(Boolean)
      .map((item) => h("span", item)),
  );

/** A row of a list: a standing on the left, and beside it the rest. */
export const row = (word, ...body) => h("li.row", h("span.standing", badge(word)), h("div.body", body));

export const beliefRow = (belief, ...more) =>
  row(belief.truth, link(belief.id, belief.text), marks(belief).map(badge), more);

export const decisionRow = (decision, ...more) =>
  row(
    standings.decision(decision),
    link(decision.id, decision.choice),
    meta(stored(decision.question)),
    more,
  );

export const actionRow = (action) =>
  row(
    standings.action(action),
    link(action.id, action.intent),
    meta(action.tool && h("code", action.tool), plain(action.reversibility)),
  );

function evidenceItem(piece, control) {
  const word = standings.evidence(piece);
  return h(
    `li.evidence.${groundTone(word, piece.quality)}`,
    { "data-id": piece.id },
    meta(
      sourceLink(piece.source),
      plain(piece.quality),
      when(piece.observedAt),
      word !== "SUPPORTS" && badge(word),
      piece.freshness !== "FRESH" && badge(piece.freshness),
    ),
    piece.excerpt && h("blockquote", stored(piece.excerpt)),
    control,
  );
}

export const evidenceList = (pieces, controlOf) =>
  h(
    "ul.evidences",
    pieces.map((piece) => evidenceItem(piece, controlOf?.(piece))),
  );

export const section = (title, total, ...body) =>
  h("section.card", h("h2", title, total != null && h("span.total", number(total))), body);

/** A card of one page's rows, or nothing if the list is empty. */
export const listed = (title, page, draw) =>
  page.totalCount > 0 &&
  section(
    title,
    page.totalCount,
    h(
      "ul.rows",
      page.nodes.map((node) => draw(node)),
    ),
    rest(page),
  );

/** The way on from a list that stops short: more of it if it can grow, or else the page that has it all. */
export function rest({ totalCount, nodes, grow }, address) {
  if (totalCount <= nodes.length) return false;
  const shown = h("span.muted", `${number(nodes.length)} of ${number(totalCount)}`);
  if (grow) return h("div.more", shown, h("button", { onclick: grow }, "Show more"));
  const text = `And ${number(totalCount - nodes.length)} more`;
  return h("p.note", address ? h("a", { href: address }, text) : `${text}.`);
}

/** A page of evidence in two columns, for and against. */
export function bothSides(evidence, controlOf, address) {
  const side = (title, stance) => {
    const pieces = evidence.nodes.filter((piece) => piece.stance === stance);
    return h(
      "div",
      h("h2", title, h("span.total", pieces.length)),
      pieces.length ? evidenceList(pieces, controlOf) : h("p.note", "None."),
    );
  };
  return [
    h("div.sides", side("Evidence for", "SUPPORTS"), side("Evidence against", "CONTRADICTS")),
    rest(evidence, address),
  ];
}

export const heading = (title, summary, ...controls) =>
  h(
    "header.heading",
    h("div", h("h1", title), summary && h("p.muted", summary)),
    h("div.controls", controls),
  );

/** A search that lives in the address, as `q`. */
export const searchBox = (label) =>
  h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    oninput: debounced(250, ({ target }) => adjust({ q: target.value })),
  });

export const empty = (title, ...advice) => h("div.empty", h("strong", title), h("p", advice));

export const facts = (entries) =>
  h(
    "dl.facts",
    Object.entries(entries)
      .filter(([, value]) => value || value === 0)
      .map(([name, value]) => [h("dt", name), h("dd", value)]),
  );

export function meter(share, label) {
  const bar = h("span.meter", { role: "img", "aria-label": label, title: label });
  bar.append(h("span", { style: { width: `${Math.min(share, 1) * 100}%` } }));
  return bar;
}

/** Links of which one is the current choice. `choices` are [label, address, chosen]. */
export const segments = (choices) =>
  h(
    "div.segments",
    choices.map(([label, address, chosen]) =>
      h("a", { href: address, "aria-current": chosen && "true" }, label),
    ),
  );

/** A button that writes. It says why when it can't. */
export function writeButton(place, label, onclick, { role = "OWNER", look = "" } = {}) {
  // An APPROVER is no AGENT or HARNESS.
  const roles = place.me.role === "APPROVER" ? ["READER", "APPROVER"] : ["READER", "AGENT", "HARNESS"];
  const included = roles.slice(0, roles.indexOf(place.me.role) + 1);
  const lacking =
    place.me.role !== "OWNER" && !included.includes(role) && `This takes a key with the role ${role}.`;
  const why = lacking || (place.past && "The past can't be changed. Return to now first.");
  return h(`button${look}`, { onclick, disabled: Boolean(why), title: why }, label);
}

export const failure = (error, ...remedies) =>
  h(
    "div.failure",
    { role: "alert" },
    h("div", h("strong", capital(plain(error.code ?? "The page met a bug"))), h("p", error.message)),
    remedies,
  );

export function announce(message) {
  const toast = h("div.toast", message);
  document.querySelector(".toasts").append(toast);
  setTimeout(() => toast.remove(), 5000);
}
