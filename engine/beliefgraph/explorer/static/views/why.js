// Why a belief holds or doesn't, in words, down to the evidence or the root cause.

import { h } from "../dom.js";
import { badge, beliefRow, evidenceList, link, meta, rest, said } from "../parts.js";
import { recordHref } from "../route.js";
import { BELIEF, EVIDENCE, HERE, LINK, PLACE } from "../selections.js";
import { capital, clip, count, marks } from "../words.js";
import { EVENT, eventLink } from "./turns.js";
import { methodOf, withdrawLink } from "./warrants.js";

const STEP = `depth belief { ${BELIEF} }
  reasons { kind text warrant { ${LINK} } beliefs { id text holds } evidence { ${EVIDENCE} ${EVENT} } }`;
const EXPLAINED = 12;
const STEP_CHARACTERS = 200;
const [STEPS_AT_FIRST, ROOTS, EVIDENCE_A_STEP, DEEPEST_INDENT] = [8, 3, 3, 5];
// The server's wording names claims by id. Here they follow as links, or as the next steps.
const LEADS = {
  DERIVED: ({ length }) => `Follows from ${count(length, "premise")}`,
  PREMISE_FAILS: ({ length }) =>
    `Needs ${length === 1 ? "a premise that doesn't" : `${length} premises that don't`} hold`,
  SUPERSEDED: (_, { holds }) => (holds ? "It may be outdated by" : "A later value replaced it"),
  CONFLICT: () => "Can't hold together with",
  EXCEPTION_HOLDS: (exceptions) =>
    exceptions.some(({ holds }) => holds)
      ? "It is defeated, because its exception holds"
      : "Its exception is undecided",
};

function reasonItem(place, belief, { kind, text, warrant, beliefs, evidence }, following) {
  const ending =
    kind === "OUTVOTED" && evidence.find(({ stance, event }) => event && stance === "CONTRADICTS");
  const lead = ending
    ? ["It was ended in ", eventLink(ending.event)]
    : beliefs.length && LEADS[kind]?.(beliefs, belief);
  const named = beliefs.filter(({ id }) => !following.has(id));
  const nodes = evidence.slice(0, EVIDENCE_A_STEP);
  return [
    kind !== "EVIDENCE" &&
      h(
        "p.reason",
        { "data-id": warrant?.id },
        h("span", lead || h("bdi", `${capital(text)}.`)),
        warrant && [methodOf(warrant), withdrawLink(place, warrant)],
      ),
    named.length > 0 &&
      h(
        "ul.plain-list",
        named.map(({ id, text }) => h("li", link(id, text))),
      ),
    nodes.length > 0 && evidenceList(nodes),
    rest({ nodes, totalCount: evidence.length }, recordHref(belief.id)),
  ];
}

function stepItem(place, { depth, belief, reasons }, following = new Set()) {
  return h(
    "li.step-item",
    { style: { marginLeft: `${Math.min(depth, DEEPEST_INDENT) * 18}px` } },
    h(
      "p",
      badge(belief.truth),
      marks(belief).map(badge),
      " ",
      link(belief.id, clip(belief.text, STEP_CHARACTERS)),
    ),
    belief.speaker && meta(said(belief)),
    reasons.map((reason) => reasonItem(place, belief, reason, following)),
  );
}

/** The premises that come as steps under the step at `at`. */
function under(steps, at) {
  const end = steps.findIndex((step, place) => place > at && step.depth <= steps[at].depth);
  return new Set(steps.slice(at + 1, end < 0 ? undefined : end).map((step) => step.belief.id));
}

/** The first `shown` items, and the others behind a summary. */
function folded(items, shown, noun, name, unfolded) {
  const ontoggle = ({ target }) => (target.open ? unfolded.add(name) : unfolded.delete(name));
  return [
    h("ul", items.slice(0, shown)),
    items.length > shown &&
      h(
        "details",
        { open: unfolded.has(name), ontoggle },
        h("summary", count(items.length - shown, `more ${noun}`)),
        h("ul", items.slice(shown)),
      ),
  ];
}

function explanation(place, { steps, roots, truncated }, unfolded) {
  const [{ belief }] = steps;
  const items = steps.map((step, at) => stepItem(place, step, under(steps, at)));
  // The bottom comes first when it is a failure, or when the steps that lead to it are folded away.
  const causes = steps.length > (belief.holds ? STEPS_AT_FIRST : 1) ? roots : [];
  const title = belief.holds ? "At the bottom it rests on" : roots.length > 1 ? "Root causes" : "Root cause";
  return h(
    "div.explanation",
    causes.length > 0 &&
      h(
        belief.holds ? "div.causes.grounds" : "div.causes",
        h("h3", title, roots.length > ROOTS && h("span.total", roots.length)),
        folded(
          causes.map((root) => stepItem(place, { ...root, depth: 0 })),
          ROOTS,
          belief.holds ? "premise" : "cause",
          `roots ${belief.id}`,
          unfolded,
        ),
      ),
    folded(items, STEPS_AT_FIRST, "step", belief.id, unfolded),
    truncated && h("p.note", "It goes on. Open a belief further down to follow it."),
  );
}

/** Explains beliefs, those that fell first. `unfolded` remembers which long explanations the reader opened. */
export async function explain(place, beliefs, unfolded) {
  const ordered = beliefs.toSorted((a, b) => a.holds - b.holds);
  const ids = Object.fromEntries(ordered.slice(0, EXPLAINED).map(({ id }, at) => [`b${at}`, id]));
  const names = Object.keys(ids);
  if (!names.length) return h("p.note", "It rests on no belief.");
  const fields = names.map(
    (name) => `${name}: explain(${HERE}, id: $${name}) { truncated steps { ...step } roots { ...step } }`,
  );
  const query = `query(${PLACE}, ${names.map((name) => `$${name}: ID!`)}) { ${fields} } fragment step on ExplanationStep { ${STEP} }`;
  const found = await place.ask(query, ids);
  return [
    names.map((name) => explanation(place, found[name], unfolded)),
    h(
      "ul.rows",
      ordered.slice(EXPLAINED).map((belief) => beliefRow(belief)),
    ),
  ];
}
